#include "linear/level_means.h"

#include <algorithm>
#include <cstddef>

namespace featsift {
namespace {

// The variance within levels over that between them, by the method of moments. It is how many rows
// of 0 a random-effects model adds to each level.
double prior_rows(const std::vector<OutcomeSums>& levels) {
  // The estimate is noisy, so no level is trusted in full or ignored altogether.
  constexpr double kFewest = 0.01;
  constexpr double kMost = 100;
  double rows = 0;
  double squared_sizes = 0;
  double used = 0;
  double total = 0;
  double between = 0;
  for (const OutcomeSums& level : levels) {
    if (level.count == 0) continue;
    ++used;
    rows += level.count;
    squared_sizes += level.count * level.count;
    total += level.squares;
    between += level.sum * level.sum / level.count;
  }
  if (rows <= used) return kMost;
  const double within = (total - between) / (rows - used);
  const double excess = between - (used - 1) * within;
  if (excess <= 0) return kMost;
  return std::clamp(within * (rows - squared_sizes / rows) / excess, kFewest, kMost);
}

}  // namespace

LevelMeans::LevelMeans(const Column& factor, const Sample& sample)
    : by_row(factor.stored, kMissing) {
  const std::vector<OutcomeSums> levels = level_sums(factor, sample);
  const double prior = prior_rows(levels);
  for (const OutcomeSums& level : levels) by_level.push_back(level.sum / (level.count + prior));
  for (std::size_t row = 0; row < by_row.size(); ++row) {
    const int code = factor.integers[row];
    if (code < 1 || code > factor.levels) continue;
    const OutcomeSums& level = levels[static_cast<std::size_t>(code - 1)];
    const double own = sample.weights[row];
    by_row[row] = (level.sum - own * sample.outcome[row]) / (level.count - own + prior);
  }
  column.reals = by_row.data();
  column.stored = by_row.size();
}

}  // namespace featsift
