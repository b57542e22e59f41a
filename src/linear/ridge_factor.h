#ifndef FEATSIFT_LINEAR_RIDGE_FACTOR_H
#define FEATSIFT_LINEAR_RIDGE_FACTOR_H

#include <cstddef>
#include <vector>

#include "base/parallel.h"
#include "linear/gram_tile.h"

namespace featsift {

// A pivot below this share of its column's sum of squares is rounding error.
constexpr double kPivotRounding = 1e-13;

// A lower triangle whose rows are kept as panels, and which turns into its own Cholesky factor.
// LAPACK's would fail at a column that earlier ones explain; here that column just adds nothing.
class PanelCholesky {
 public:
  explicit PanelCholesky(std::size_t side);

  // `column` is at most the last of `row`'s panel.
  double& operator()(std::size_t row, std::size_t column) {
    return panel(row / kPanel)[column * kPanel + row % kPanel];
  }

  // Adds `sign` times a tile of cross_product().
  void add(std::size_t left, std::size_t right, const Tile& tile, double sign);

  void operator+=(const PanelCholesky& other);

  // Factors the first `floors.size()` columns, a whole number of panels, and leaves further rows
  // solved against them. A column whose pivot is not above its floor becomes 0.
  void factor(const std::vector<double>& floors, Workers& workers);
  // The same on this thread, which may be one of several, and with no interrupt: for small sides.
  void factor(const std::vector<double>& floors);

  // One step of forward substitution: solves elements [8 block, 8 block + 8) of a panel whose
  // earlier elements are solved.
  void solve(double* vectors, std::size_t block) const { eliminate(vectors, block, nullptr); }

  // Columns [8 index, 8 index + 8) of the factor's inverse, as a panel.
  std::vector<double> inverse_panel(std::size_t index) const;

 private:
  static std::size_t offset(std::size_t index) { return index * (index + 1) / 2 * kPanel * kPanel; }
  double* panel(std::size_t index) { return values_.data() + offset(index); }

  // With `pivots`, `vectors` is the block's own panel: each floor is replaced by an inverse pivot.
  void eliminate(double* vectors, std::size_t block, double* pivots) const;

  std::size_t panels_;
  std::vector<double> values_;
  std::vector<double> inverse_pivots_;
};

}  // namespace featsift

#endif
