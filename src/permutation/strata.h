#ifndef FEATSIFT_PERMUTATION_STRATA_H
#define FEATSIFT_PERMUTATION_STRATA_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

// The sets of a table's rows within which values are given, and how much each donor counts.
//
// Either all rows donate, and a row takes values from the others of its stratum, or from itself if
// it is alone. Or the rows before `first_donor` take values from those that follow. A pair counts
// by the product of two weights, scaled so that a stratum's pairs together weigh as much as its
// rows.
struct Strata {
  // `codes` is empty for one stratum, or each row's stratum from 0; each has a donor. `row_weights`
  // is empty or positive.
  Strata(std::size_t row_count, const std::vector<int>& codes, std::vector<double> row_weights = {},
         std::size_t first_donor_row = 0);

  std::size_t count() const { return starts.size() - 1; }
  std::size_t size(std::size_t stratum) const { return starts[stratum + 1] - starts[stratum]; }
  // A row's weight as a donor.
  double weight(std::size_t row) const {
    return row < first_donor ? 0.0 : weights.empty() ? 1.0 : weights[row];
  }
  bool are_pairs_even() const { return weights.empty() && whitened.empty(); }

  // For neighbours that are not quite alike, and so tend to differ in their values as they do in
  // their predictions. A pair then also counts by the chance that its values would have come the
  // other way round, given normal errors. That makes a swap and its undoing equally likely, so a
  // redundant group gains nothing from it. `rows_whitened` has each row's values and then its
  // predictions, on scales on which the errors are standard normal. Not for exact importance.
  void weigh_by_odds(std::vector<float> rows_whitened);
  double chance_of_swap(std::size_t row, std::size_t donor) const;

  // The factor on a row's weight in a shuffle that gives it this donor.
  double donor_factor(std::size_t row, std::size_t donor) const {
    const std::size_t stratum = of_row[row];
    const double even = weight(donor) * pair_scales[stratum] * choices[stratum];
    return whitened.empty() || row == donor ? even : even * chance_of_swap(row, donor) * odds_scale;
  }

  std::vector<std::uint32_t> of_row;
  std::vector<std::uint32_t> rows;  // sorted by stratum, and ascending within each
  std::vector<std::size_t> starts;  // into `rows`
  std::vector<double> weights;
  std::size_t first_donor;
  std::vector<double> choices;      // each stratum's number of donors for one row
  std::vector<double> pair_scales;  // each stratum's factor on the product of two weights
  std::vector<float> whitened;
  double odds_scale = 1;  // keeps the total weight of all pairs
};

}  // namespace featsift

#endif
