#include "forest/split.h"

#include <algorithm>
#include <type_traits>

#include "base/simd.h"
#include "forest/split_kernels.h"

namespace featsift {
namespace {

using namespace split_kernels;

constexpr std::size_t kMostUncheckedRows = 10000;

// Costs are in units of one pair of rows.
template <Task kTask>
bool pairs_are_cheaper(const SplitTarget& target, int bins) {
  const std::size_t size = target.size;
  const std::size_t per_threshold = 2 * target.channels.size() + 2;
  const std::size_t pairs = size * (kTask == Task::kRegression ? 2 * size : size);
  return size <= kMostPairedRows &&
         pairs + size * per_threshold < static_cast<std::size_t>(bins) * per_threshold + 4 * size;
}

template <Task kTask, typename Floats>
__attribute__((flatten)) Split find_split(const SplitTarget& target, const CodedColumn* candidates,
                                          std::size_t count, Cell* histograms, Cell* left_sums,
                                          Workers& workers) {
  Split best;
  float best_gain = -1;
  for (std::size_t start = 0; start < count; start += kWidth<Floats>) {
    const CodedColumn* columns = candidates + start;
    const std::size_t lanes = std::min(kWidth<Floats>, count - start);
    // Taken over all eight, so that the method and its rounding are the same at either width.
    const CodedColumn* group = columns - start % kLanes;
    int bins = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) bins = std::max(bins, group[lane].bins);

    if (target.size > kMostUncheckedRows) workers.checkpoint();
    Leaders<kTask, Floats> leaders(target);
    if (pairs_are_cheaper<kTask>(target, bins)) {
      compare_pairs(target, columns, left_sums, leaders);
    } else {
      const std::size_t passes = kTask == Task::kRegression ? 1 : leaders.count;
      for (std::size_t channel = 0; channel < passes; ++channel) {
        Cell* histogram = histograms + channel * kHistogramCells;
        if (lanes <= kLanes / 2) {
          fill_histograms<kTask, kLanes / 2>(target, channel, columns, histogram);
        } else {
          fill_histograms<kTask, kWidth<Floats>>(target, channel, columns, histogram);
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
  const auto find_with = [&](const auto& zeros) {
    using Floats = std::decay_t<decltype(zeros)>;
    const auto find_for = [&](auto task) {
      split = find_split<decltype(task)::value, Floats>(
          target, candidates, count, histograms_.data(), left_sums_.data(), workers_);
    };
    if (target.is_regression) {
      find_for(std::integral_constant<Task, Task::kRegression>());
    } else if (target.channels.size() == 2) {
      find_for(std::integral_constant<Task, Task::kTwoClasses>());
    } else {
      find_for(std::integral_constant<Task, Task::kManyClasses>());
    }
  };
#if FEATSIFT_HAS_AVX2
  if (cpu_has_avx2()) {
    run_with_avx2([&] { find_with(EightFloats{}); });
    return split;
  }
#endif
  find_with(FourFloats{});
  return split;
}

}  // namespace featsift
