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
  bool are_pairs_even() const { return weights.empty(); }

  // The factor on a row's weight in a shuffle that gives it this donor.
  double donor_factor(std::size_t row, std::size_t donor) const {
    const std::size_t stratum = of_row[row];
    return weight(donor) * pair_scales[stratum] * choices[stratum];
  }

  std::vector<std::uint32_t> of_row;
  std::vector<std::uint32_t> rows;  // sorted by stratum, and ascending within each
  std::vector<std::size_t> starts;  // into `rows`
  std::vector<double> weights;
  std::size_t first_donor;
  std::vector<double> choices;      // each stratum's number of donors for one row
  std::vector<double> pair_scales;  // each stratum's factor on the product of two weights
};

}  // namespace featsift

#endif
