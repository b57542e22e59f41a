#include "forest/split.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/simd.h"

namespace featsift {
namespace {

using Cell = SplitFinder::Cell;
constexpr std::size_t kLanes = SplitFinder::kLanes;
// Vectors go by reference: by value, their calling convention would depend on the instruction set.
using Floats = float __attribute__((vector_size(sizeof(Cell))));
using Integers = std::int32_t __attribute__((vector_size(sizeof(Cell))));

// The spare cells keep the channels' histograms from sharing cache sets.
constexpr std::size_t kHistogramCells = kMostBins + 6;
constexpr std::size_t kMostPairedRows = 64;
constexpr std::size_t kMostUncheckedRows = 10000;
constexpr std::size_t kThresholdsPerPass = 4;

enum class Task { kRegression, kTwoClasses, kManyClasses };

inline void load(const Cell& cell, Floats& vector) { std::memcpy(&vector, &cell, sizeof(Cell)); }
inline void store(const Floats& vector, Cell& cell) { std::memcpy(&cell, &vector, sizeof(Cell)); }

// The best threshold so far of each of eight features.
template <Task kTask>
struct Leaders {
  explicit Leaders(const SplitTarget& target)
      : channels(target.channels.data()),
        count(kTask == Task::kManyClasses ? target.channels.size() : 2),
        weight(target.weight),
        first_total(channels[0].total) {}

  // With W the node's weight, L the left side's, and T and S a channel's total and left sum, the
  // fall in impurity is proportional to the sum over channels of (S W - T L)^2 / (L (W - L)).
  void offer(const Floats& squares, const Floats& left_weight, const Floats& threshold) {
    const Floats balance = left_weight * (weight - left_weight);
    // An empty side gives 0 / 0, which loses every comparison.
    const Floats gain = (balance > 0.0F ? squares : 0.0F) / (balance > 0.0F ? balance : 0.0F);
    thresholds = gain > gains ? threshold : thresholds;
    gains = gains < gain ? gain : gains;
  }

  // Of two channels, the second adds nothing to the ranking.
  void offer_two(const Floats& first, const Floats& second, const Floats& threshold) {
    const Floats left_weight = kTask == Task::kRegression ? second : first + second;
    const Floats excess = first * weight - first_total * left_weight;
    offer(excess * excess, left_weight, threshold);
  }

  void offer_many(const Cell* sums, const Floats& left_weight, const Floats& threshold) {
    Floats squares = {};
    for (std::size_t channel = 0; channel < count; ++channel) {
      Floats sum;
      load(sums[channel], sum);
      const Floats excess = sum * weight - channels[channel].total * left_weight;
      squares += excess * excess;
    }
    offer(squares, left_weight, threshold);
  }

  const Channel* channels;
  std::size_t count;
  float weight;
  float first_total;
  Floats gains = Floats{} - 1.0F;
  Floats thresholds = {};
};

// Calls `step` with each index as a constant, which unrolls the loop at any optimisation level.
template <typename Step, std::size_t... kIndices>
inline void unroll(std::index_sequence<kIndices...> /*indices*/, const Step& step) {
  (step(std::integral_constant<std::size_t, kIndices>()), ...);
}

// Adds a channel's rows to the first `kUsed` histograms. Regression fills both channels at once.
template <Task kTask, std::size_t kUsed>
void fill_histograms(const SplitTarget& target, std::size_t channel, const CodedColumn* columns,
                     Cell* histogram) {
  constexpr std::make_index_sequence<kUsed> kEachLane;
  CodedColumn codes[kUsed];
  unroll(kEachLane, [&](auto lane) { codes[lane] = columns[lane]; });
  const Channel source = target.channels[channel];
  const float* weights = target.channels.back().values;
  const std::uint32_t* rows = target.rows;
  for (std::size_t at = source.begin; at < source.end; ++at) {
    const std::size_t row = rows[at];
    const float value = source.values[at];
    const float weight = weights[at];
    // All codes are read first: bytes may alias the histograms, so the compiler can't reorder them.
    std::size_t bins[kUsed];
    unroll(kEachLane, [&](auto lane) { bins[lane] = codes[lane][row]; });
    unroll(kEachLane, [&](auto lane) {
      Cell* cell = histogram + bins[lane];
      cell->lanes[lane] += value;
      if (kTask == Task::kRegression) cell[kHistogramCells].lanes[lane] += weight;
    });
  }
}

// Tries every bin as the threshold, and leaves the histograms at zero.
template <Task kTask>
void scan_histograms(Cell* histograms, int bins, Cell* left_sums, Leaders<kTask>& leaders) {
  const auto take = [](Cell& cell, Floats& taken) {
    load(cell, taken);
    store(Floats{}, cell);
  };
  Floats threshold = {};
  Floats first = {};
  Floats second = {};
  Floats taken;
  if (kTask == Task::kManyClasses) std::fill_n(left_sums, leaders.count, Cell{});
  for (Cell* cell = histograms; cell < histograms + bins; ++cell, threshold += 1.0F) {
    if constexpr (kTask == Task::kManyClasses) {
      Floats left_weight = {};
      for (std::size_t channel = 0; channel < leaders.count; ++channel) {
        take(cell[channel * kHistogramCells], taken);
        load(left_sums[channel], first);
        first += taken;
        store(first, left_sums[channel]);
        left_weight += first;
      }
      leaders.offer_many(left_sums, left_weight, threshold);
    } else {
      take(cell[0], taken);
      first += taken;
      take(cell[kHistogramCells], taken);
      second += taken;
      leaders.offer_two(first, second, threshold);
    }
  }
}

// A channel's left sums for four thresholds, written `stride` cells apart.
inline void sum_left_of(const Channel& channel, const Cell* codes, const Cell* thresholds,
                        Cell* sums, std::size_t stride) {
  Floats limits[kThresholdsPerPass];
  Floats totals[kThresholdsPerPass] = {};
  constexpr std::make_index_sequence<kThresholdsPerPass> kEachThreshold;
  unroll(kEachThreshold, [&](std::size_t at) { load(thresholds[at], limits[at]); });
  for (std::size_t row = channel.begin; row < channel.end; ++row) {
    Floats code;
    load(codes[row], code);
    const Floats value = channel.values[row] - Floats{};
    unroll(kEachThreshold,
           [&](std::size_t at) { totals[at] += code <= limits[at] ? value : 0.0F; });
  }
  unroll(kEachThreshold, [&](std::size_t at) { store(totals[at], sums[at * stride]); });
}

// In a small node, comparing every row with every other costs less than visiting every bin.
template <Task kTask>
void compare_pairs(const SplitTarget& target, const CodedColumn* columns, Cell* left_sums,
                   Leaders<kTask>& leaders) {
  Cell codes[kMostPairedRows + kThresholdsPerPass];
  const std::size_t size = target.size;
  for (std::size_t at = 0; at < size; ++at) {
    const std::size_t row = target.rows[at];
    const Integers code = {columns[0][row], columns[1][row], columns[2][row], columns[3][row],
                           columns[4][row], columns[5][row], columns[6][row], columns[7][row]};
    store(__builtin_convertvector(code, Floats), codes[at]);
  }
  for (std::size_t spare = 0; spare < kThresholdsPerPass; ++spare) codes[size + spare] = codes[0];

  const std::size_t count = kTask == Task::kManyClasses ? leaders.count : 2;
  for (std::size_t start = 0; start < size; start += kThresholdsPerPass) {
    for (std::size_t channel = 0; channel < count; ++channel) {
      sum_left_of(leaders.channels[channel], codes, codes + start, left_sums + channel, count);
    }
    for (std::size_t at = 0; at < kThresholdsPerPass; ++at) {
      const Cell* sums = left_sums + at * count;
      Floats threshold;
      Floats first;
      Floats other;
      load(codes[start + at], threshold);
      load(sums[0], first);
      if constexpr (kTask == Task::kManyClasses) {
        for (std::size_t channel = 1; channel < count; ++channel) {
          load(sums[channel], other);
          first += other;
        }
        leaders.offer_many(sums, first, threshold);
      } else {
        load(sums[1], other);
        leaders.offer_two(first, other, threshold);
      }
    }
  }
}

// Costs are in units of one pair of rows.
template <Task kTask>
bool pairs_are_cheaper(const SplitTarget& target, int bins) {
  const std::size_t size = target.size;
  const std::size_t per_threshold = 2 * target.channels.size() + 2;
  const std::size_t pairs = size * (kTask == Task::kRegression ? 2 * size : size);
  return size <= kMostPairedRows &&
         pairs + size * per_threshold < static_cast<std::size_t>(bins) * per_threshold + 4 * size;
}

template <Task kTask>
Split find_split(const SplitTarget& target, const CodedColumn* candidates, std::size_t count,
                 Cell* histograms, Cell* left_sums, Workers& workers) {
  Split best;
  float best_gain = -1;
  for (std::size_t start = 0; start < count; start += kLanes) {
    const CodedColumn* columns = candidates + start;
    const std::size_t lanes = std::min(kLanes, count - start);
    int bins = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) bins = std::max(bins, columns[lane].bins);

    if (target.size > kMostUncheckedRows) workers.checkpoint();
    Leaders<kTask> leaders(target);
    if (pairs_are_cheaper<kTask>(target, bins)) {
      compare_pairs(target, columns, left_sums, leaders);
    } else {
      const std::size_t passes = kTask == Task::kRegression ? 1 : leaders.count;
      for (std::size_t channel = 0; channel < passes; ++channel) {
        Cell* histogram = histograms + channel * kHistogramCells;
        if (lanes <= kLanes / 2) {
          fill_histograms<kTask, kLanes / 2>(target, channel, columns, histogram);
        } else {
          fill_histograms<kTask, kLanes>(target, channel, columns, histogram);
        }
      }
      scan_histograms(histograms, bins, left_sums, leaders);
    }

    Cell gains;
    Cell thresholds;
    store(leaders.gains, gains);
    store(leaders.thresholds, thresholds);
    std::size_t winner = kLanes;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      winner = gains.lanes[lane] > best_gain ? lane : winner;
      best_gain = std::max(best_gain, gains.lanes[lane]);
    }
    if (winner < kLanes) {
      best = {static_cast<int>(start + winner), static_cast<int>(thresholds.lanes[winner])};
    }
  }
  return best;
}

}  // namespace

SplitFinder::SplitFinder(std::size_t most_channels, Workers& workers)
    : workers_(workers),
      histograms_(most_channels * kHistogramCells),
      left_sums_(most_channels * kThresholdsPerPass) {}

Split SplitFinder::find(const SplitTarget& target, const CodedColumn* candidates,
                        std::size_t count) {
  Split split;
  Cell* histograms = histograms_.data();
  Cell* sums = left_sums_.data();
  run_vectorised([&] {
    if (target.is_regression) {
      split = find_split<Task::kRegression>(target, candidates, count, histograms, sums, workers_);
    } else if (target.channels.size() == 2) {
      split = find_split<Task::kTwoClasses>(target, candidates, count, histograms, sums, workers_);
    } else {
      split = find_split<Task::kManyClasses>(target, candidates, count, histograms, sums, workers_);
    }
  });
  return split;
}

}  // namespace featsift
