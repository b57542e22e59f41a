#ifndef FEATSIFT_LINEAR_CHOLESKY_H
#define FEATSIFT_LINEAR_CHOLESKY_H

#include <cstddef>
#include <vector>

#include "base/parallel.h"
#include "linear/gram.h"
#include "linear/vectors.h"

namespace featsift {

// A pivot below this share of its column's sum of squares is rounding error.
constexpr double kPivotRounding = 1e-12;

// A lower triangle whose rows are kept as panels, and which turns into its own Cholesky factor.
// LAPACK's would fail at a column that earlier ones explain; here that column just adds nothing.
class PanelCholesky {
 public:
  explicit PanelCholesky(std::size_t side);

  // `column` is at most the last of `row`'s panel.
  double& operator()(std::size_t row, std::size_t column) {
    return panel(row / kPanel)[column * kPanel + row % kPanel];
  }

  // Adds `sign` times the cross_product() of some columns.
  void add_products(std::size_t rows, std::size_t columns, const ReadColumn& read, Workers& workers,
                    double sign = 1);

  void operator+=(const PanelCholesky& other) { add_scaled(other.values_, 1, values_); }

  // Factors the first `side` columns, a whole number of panels, and leaves further rows solved
  // against them. A column of which only rounding error is left becomes 0.
  void factor(std::size_t side, Workers& workers);

  // One step of forward substitution: solves elements [8 block, 8 block + 8) of a panel whose
  // earlier elements are solved.
  void solve(double* vectors, std::size_t block) const { eliminate(vectors, block, nullptr); }

  // Back substitution: turns loadings on the first `count` columns into their coefficients.
  void solve_back(double* values, std::size_t count);

  // Columns [8 index, 8 index + 8) of the factor's inverse, as a panel.
  std::vector<double> inverse_panel(std::size_t index) const;

 private:
  static std::size_t offset(std::size_t index) { return index * (index + 1) / 2 * kPanel * kPanel; }
  double* panel(std::size_t index) { return values_.data() + offset(index); }

  // With `pivots`, `vectors` is the block's own panel, and its inverse pivots are written there.
  void eliminate(double* vectors, std::size_t block, double* pivots) const;

  std::size_t panels_;
  std::vector<double> values_;
  std::vector<double> inverse_pivots_;
};

}  // namespace featsift

#endif
