#include "base/moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/columns.h"
#include "base/simd.h"

namespace featsift {
namespace {

constexpr std::size_t kLanes = 4;
constexpr std::size_t kBlock = 32;
using Block = std::array<double, kBlock>;
using Lanes = std::array<double, kLanes>;

double total(const Lanes& lanes) { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

// Sums of deviations from an origin. Each lane adds in a fixed order, with or without vector code.
struct LaneSums {
  Lanes count{}, sum{}, squares{}, spread{}, cross{}, outcome_sum{}, outcome_squares{};

  template <bool kWithOutcome>
  void add(const double* values, const double* weights, const double* outcome, double origin) {
    Block present;
    Block deviations;
    for (std::size_t at = 0; at < kBlock; ++at) {
      const double weight = weights[at];
      deviations[at] = values[at] - origin;
      present[at] = std::isnan(values[at]) ? 0 : weight;
    }
    for (std::size_t at = 0; at < kBlock; ++at) {
      const double deviation = deviations[at];
      deviations[at] = present[at] == 0 ? 0 : deviation;
    }
    for (std::size_t first = 0; first < kBlock; first += kLanes) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const std::size_t at = first + lane;
        const double weighted = present[at] * deviations[at];
        count[lane] += present[at];
        sum[lane] += weighted;
        squares[lane] += weighted * deviations[at];
        spread[lane] += std::fabs(weighted);
        if constexpr (kWithOutcome) {
          cross[lane] += weighted * outcome[at];
          outcome_sum[lane] += present[at] * outcome[at];
          outcome_squares[lane] += present[at] * outcome[at] * outcome[at];
        }
      }
    }
  }
};

std::size_t row_of(const Column& column, std::size_t at) {
  return column.sparse ? static_cast<std::size_t>(column.stored_rows[at]) : at;
}

// Adds the stored values, and returns the sums of the sample's rows that a sparse column omits.
template <bool kWithOutcome>
OutcomeSums add_stored(const Column& column, const Sample& sample, double origin, LaneSums& out) {
  LaneSums sums;
  Block values;
  Block weights;
  Block outcome;
  std::size_t first = 0;
  for (; !column.sparse && first + kBlock <= column.stored; first += kBlock) {
    if (column.reals == nullptr) {
      const int* integers = column.integers + first;
      for (std::size_t at = 0; at < kBlock; ++at) {
        values[at] = integers[at] + (integers[at] == kMissingInteger ? kMissing : 0);
      }
    }
    sums.add<kWithOutcome>(column.reals != nullptr ? column.reals + first : values.data(),
                           &sample.weights[first], kWithOutcome ? &sample.outcome[first] : nullptr,
                           origin);
  }
  OutcomeSums stored;
  for (; first < column.stored; first += kBlock) {
    values = weights = outcome = Block{};
    for (std::size_t at = 0; at < std::min(kBlock, column.stored - first); ++at) {
      const std::size_t row = row_of(column, first + at);
      values[at] = stored_value(column, first + at);
      weights[at] = sample.weights[row];
      if constexpr (kWithOutcome) outcome[at] = sample.outcome[row];
      stored.add(weights[at], outcome[at]);
    }
    sums.add<kWithOutcome>(values.data(), weights.data(), outcome.data(), origin);
  }
  out = sums;
  const OutcomeSums& all = sample.totals;
  if (!column.sparse || stored.count == all.count) return {};
  return {all.count - stored.count, all.sum - stored.sum, all.squares - stored.squares};
}

Moments moments_around(const Column& column, const Sample& sample, double origin) {
  LaneSums lanes;
  OutcomeSums zeros;
  run_vectorised([&] {
    zeros = sample.outcome.empty() ? add_stored<false>(column, sample, origin, lanes)
                                   : add_stored<true>(column, sample, origin, lanes);
  });
  Moments moments;
  moments.present = {total(lanes.count) + zeros.count, total(lanes.outcome_sum) + zeros.sum,
                     total(lanes.outcome_squares) + zeros.squares};
  if (moments.present.count == 0) return moments;
  const double zero_sum = -origin * zeros.count;
  const double sum = total(lanes.sum) + zero_sum;
  const double shift = sum / moments.present.count;
  moments.mean = origin + shift;
  moments.squares = total(lanes.squares) - zero_sum * origin - sum * shift;
  moments.cross = total(lanes.cross) - origin * zeros.sum - shift * moments.present.sum;
  // Tiny differences vanish when squared, but the column is still no constant.
  if (moments.squares <= 0 && (total(lanes.spread) != 0 || zero_sum != 0)) {
    moments.squares = std::numeric_limits<double>::min();
  }
  return moments;
}

double first_present(const Column& column, const Sample& sample) {
  for (std::size_t at = 0; at < column.stored; ++at) {
    const double value = stored_value(column, at);
    if (sample.weights[row_of(column, at)] > 0 && !std::isnan(value)) return value;
  }
  return 0;
}

double explained_share(double explained, const OutcomeSums& outcome) {
  constexpr double kRounding = 1e-12;
  const double squares = outcome.squares - outcome.sum * outcome.sum / outcome.count;
  return squares > kRounding * outcome.squares ? std::clamp(explained / squares, 0.0, 1.0)
                                               : kMissing;
}

Association associate_factor(const Column& column, const Sample& sample) {
  OutcomeSums all;
  double explained = 0;
  double degrees = -1;
  for (const OutcomeSums& level : level_sums(column, sample)) {
    if (level.count == 0) continue;
    all = {all.count + level.count, all.sum + level.sum, all.squares + level.squares};
    explained += level.sum * level.sum / level.count;
    ++degrees;
  }
  if (degrees < 1) return {};
  return {explained_share(explained - all.sum * all.sum / all.count, all), all.count, degrees};
}

}  // namespace

Sample::Sample(std::vector<double> row_weights, std::vector<double> row_outcome)
    : weights(std::move(row_weights)), outcome(std::move(row_outcome)) {
  for (std::size_t row = 0; row < weights.size(); ++row) {
    totals.add(weights[row], outcome.empty() ? 0 : outcome[row]);
  }
}

std::vector<double> count_rows(const std::vector<std::uint32_t>& rows, std::size_t table_rows) {
  std::vector<double> counts(table_rows);
  for (const std::uint32_t row : rows) ++counts[row];
  return counts;
}

// Deviations from one of the column's own values are exactly 0 for a constant, and shed a large
// offset. Only where that value lies far out are they taken again, from the mean.
Moments column_moments(const Column& column, const Sample& sample) {
  constexpr double kFarOut = 16;
  const double origin = first_present(column, sample);
  const Moments moments = moments_around(column, sample, origin);
  const double shift = moments.mean - origin;
  const bool is_far = shift * shift * moments.present.count > kFarOut * moments.squares;
  return is_far ? moments_around(column, sample, moments.mean) : moments;
}

std::vector<OutcomeSums> level_sums(const Column& column, const Sample& sample) {
  std::vector<OutcomeSums> sums(static_cast<std::size_t>(column.levels));
  for (std::size_t row = 0; row < column.stored; ++row) {
    const int level = column.integers[row];
    if (level < 1 || level > column.levels) continue;
    sums[static_cast<std::size_t>(level - 1)].add(sample.weights[row],
                                                  sample.outcome.empty() ? 0 : sample.outcome[row]);
  }
  return sums;
}

Association associate(const Column& column, const Sample& sample) {
  if (column.levels > 0) return associate_factor(column, sample);
  const Moments moments = column_moments(column, sample);
  if (!std::isfinite(moments.squares)) return {std::numeric_limits<double>::infinity()};
  if (moments.squares == 0) return {};
  return {explained_share(moments.cross / moments.squares * moments.cross, moments.present),
          moments.present.count};
}

}  // namespace featsift
