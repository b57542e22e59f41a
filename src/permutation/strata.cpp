#include "permutation/strata.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace featsift {

Strata::Strata(std::size_t row_count, const std::vector<int>& codes,
               std::vector<double> row_weights, std::size_t first_donor_row)
    : of_row(codes.begin(), codes.end()),
      rows(row_count),
      weights(std::move(row_weights)),
      first_donor(first_donor_row) {
  of_row.resize(row_count);
  starts.resize(*std::max_element(of_row.begin(), of_row.end()) + std::size_t{2});
  for (const std::uint32_t stratum : of_row) ++starts[stratum + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> next = starts;
  for (std::uint32_t row = 0; row < row_count; ++row) rows[next[of_row[row]]++] = row;

  for (std::size_t stratum = 0; stratum < count(); ++stratum) {
    double total = 0;
    double pairs = 0;
    double donors = 0;
    for (std::size_t at = starts[stratum]; at < starts[stratum + 1]; ++at) {
      const double own = weight(rows[at]);
      pairs += 2 * own * total;
      total += own;
      donors += own > 0 ? 1 : 0;
    }
    const bool skips_self = first_donor == 0 && pairs > 0;
    choices.push_back(skips_self ? donors - 1 : donors);
    pair_scales.push_back(skips_self ? total / pairs : 1 / total);
  }
}

}  // namespace featsift
