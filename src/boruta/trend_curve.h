#ifndef FEATSIFT_BORUTA_TREND_CURVE_H
#define FEATSIFT_BORUTA_TREND_CURVE_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "forest/data.h"

namespace featsift {

// Centred numbers, with each row's `outputs` values together.
struct TrendTargets {
  std::vector<double> values;
  std::size_t outputs = 1;
  // Case weights with mean 1, in proportion to which the values were multiplied. Empty if equal.
  std::vector<double> weights;

  std::size_t rows() const { return values.size() / outputs; }
  // For each output, one over its mean square, or 0 if it is constant.
  std::vector<double> precisions() const;
};

// The least-squares curves of some targets along one column. A number's terms are, in this order,
// a line in its normal scores, a step for missing values, a parabola and a cubic. A factor's one
// term is a mean for each level.
class TrendCurve {
 public:
  struct Choice {
    double score = 0;  // on the scale of a chi-squared statistic with one degree of freedom
    std::size_t terms = 0;
  };

  // `feature`'s values must stay alive for as long as add_to() is used.
  void fit(const Feature& feature, const TrendTargets& targets);

  // How many terms best fit `count` outputs from `first` on, after a charge for each further term.
  Choice choose(const std::vector<double>& precisions, std::size_t first, std::size_t count) const;

  // Adds `factor` times the curve with that many terms to `targets`.
  void add_to(TrendTargets& targets, std::size_t terms, double factor) const;

 private:
  // Ranks are pooled into this many cells. One more holds the missing values.
  static constexpr std::size_t kCells = 32;
  static constexpr std::size_t kPowers = 4;
  struct Term {
    std::array<double, kPowers> polynomial;
    double if_missing;
  };

  std::size_t cell_of(std::size_t row) const;
  void find_terms();
  void find_coefficients();
  void sum_weights(const std::vector<double>& weights);
  void standardise_coefficients();
  double height_in(std::size_t cell, std::size_t term) const;
  double level_variance(std::size_t cell) const;
  Choice choose_levels(const std::vector<double>& precisions, std::size_t first,
                       std::size_t count) const;
  double value_in_cell(std::size_t cell, std::size_t terms, std::size_t output) const;
  double rows_in(std::size_t cell) const { return cells_[cell * (outputs_ + 1)]; }
  double sum_in(std::size_t cell, std::size_t output) const {
    return cells_[cell * (outputs_ + 1) + output + 1];
  }

  Feature feature_;
  std::size_t rows_ = 0;
  std::size_t outputs_ = 0;
  std::size_t cell_count_ = 0;
  std::uint32_t cell_scale_ = 0;
  int missing_code_ = -1;
  std::vector<double>
      cells_;  // for each cell, its rows' number or weight, and then each output's sum
  std::array<double, kCells> positions_ = {};
  std::vector<Term> terms_;           // centred and orthonormal over the rows
  std::vector<double> coefficients_;  // by term, then by output
  // The same, made so that for noise they are uncorrelated and vary as much as one target does.
  std::vector<double> standardised_;
  // With weights, each cell's share of their squares, times the number of all rows.
  std::vector<double> variances_;
};

}  // namespace featsift

#endif
