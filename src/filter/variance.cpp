#include "filter/variance.h"

#include <cmath>
#include <limits>

namespace featsift {

double variance_score(const Column& column, const Sample& sample) {
  if (column.levels > 0) {
    double count = 0;
    double unequal_pairs = 0;
    for (const OutcomeSums& level : level_sums(column, sample)) {
      unequal_pairs += count * level.count;
      count += level.count;
    }
    return count > 0 ? unequal_pairs / (count * count) : kMissing;
  }
  const Moments moments = column_moments(column, sample);
  if (!std::isfinite(moments.squares)) return std::numeric_limits<double>::infinity();
  return moments.present.count > 0 ? moments.squares / moments.present.count : kMissing;
}

}  // namespace featsift
