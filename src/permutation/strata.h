#ifndef FEATSIFT_PERMUTATION_STRATA_H
#define FEATSIFT_PERMUTATION_STRATA_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

// The sets of rows within which values are swapped, and how much each pair of rows counts.
//
// A pair of two different rows counts by the product of their weights, scaled so that a stratum's
// pairs together weigh as much as its rows. A row that is alone is paired with itself.
struct Strata {
  // `codes` is empty for one stratum, or each row's stratum from 0, with none unused. `row_weights`
  // is empty or positive. Two rows with the same code in `kin`, if it is not empty, are no pair.
  Strata(std::size_t row_count, const std::vector<int>& codes, std::vector<double> row_weights = {},
         std::vector<int> row_kin = {});

  std::size_t count() const { return starts.size() - 1; }
  std::size_t size(std::size_t stratum) const { return starts[stratum + 1] - starts[stratum]; }
  double weight(std::size_t row) const { return weights.empty() ? 1.0 : weights[row]; }
  bool are_pairs_even() const { return weights.empty() && kin.empty() && whitened.empty(); }

  // For neighbours that are not quite alike, and so tend to differ in their values as they do in
  // their predictions. A pair then also counts by the chance that its values would have come the
  // other way round, given normal errors. That makes a swap and its undoing equally likely, so a
  // redundant group gains nothing from it. `rows_whitened` has each row's values and then its
  // predictions, on scales on which the errors are standard normal. Not for exact importance.
  void weigh_by_odds(std::vector<float> rows_whitened);
  double chance_of_swap(std::size_t row, std::size_t donor) const;

  // The weight of a row in a shuffle that gives it this donor.
  double drawn_weight(std::size_t row, std::size_t donor) const {
    if (!kin.empty() && row != donor && kin[row] == kin[donor]) return 0;
    const std::size_t stratum = of_row[row];
    const auto others = static_cast<double>(std::max<std::size_t>(size(stratum) - 1, 1));
    const double even = weight(row) * weight(donor) * pair_scales[stratum] * others;
    return whitened.empty() || row == donor ? even : even * chance_of_swap(row, donor) * odds_scale;
  }

  std::vector<std::uint32_t> of_row;
  std::vector<std::uint32_t> rows;  // sorted by stratum
  std::vector<std::size_t> starts;  // into `rows`
  std::vector<double> weights;
  std::vector<int> kin;
  std::vector<double> totals;       // each stratum's weight
  std::vector<double> pair_scales;  // each stratum's factor on the product of two weights
  std::vector<float> whitened;
  double odds_scale = 1;  // keeps the total weight of all pairs
};

}  // namespace featsift

#endif
