#include "permutation/strata.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/checkpoint.h"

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

void Strata::weigh_by_odds(std::vector<float> rows_whitened) {
  whitened = std::move(rows_whitened);
  double even = 0;
  double weighted = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (at % 1024 == 0) checkpoint();
    const std::size_t stratum = of_row[rows[at]];
    for (std::size_t other = starts[stratum]; other < at; ++other) {
      const double pair = weight(rows[at]) * weight(rows[other]) * pair_scales[stratum];
      even += pair;
      weighted += pair * chance_of_swap(rows[at], rows[other]);
    }
  }
  odds_scale = weighted > 0 ? even / weighted : 1;
}

double Strata::chance_of_swap(std::size_t row, std::size_t donor) const {
  constexpr double kMostLogOdds = 30;
  const std::size_t width = whitened.size() / rows.size() / 2;
  const float* own = &whitened[2 * width * row];
  const float* other = &whitened[2 * width * donor];
  double log_odds = 0;
  for (std::size_t at = 0; at < width; ++at) {
    log_odds += static_cast<double>(own[at] - other[at]) * (own[width + at] - other[width + at]);
  }
  return 1 / (1 + std::exp(std::min(log_odds, kMostLogOdds)));
}

}  // namespace featsift
