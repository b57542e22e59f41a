#include "forest/bins.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/normal_score.h"
#include "base/table.h"
#include "base/value_sort.h"

namespace featsift {
namespace {

constexpr int kValueBins = kMostBins - 1;  // one code is kept for NA
constexpr double kTailShare = 0.25;        // of the bins, spaced evenly in log-odds of the rank

// Each value is tagged with its row.
std::vector<TaggedValue> sort_present_values(const std::vector<double>& values) {
  std::vector<TaggedValue> entries;
  entries.reserve(values.size());
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) entries.push_back({values[row], row, 1});
  }
  ValueSorter().sort(entries);
  return entries;
}

// Where each run of equal values starts, and then the end of the last.
std::vector<std::uint32_t> find_runs(const std::vector<TaggedValue>& sorted) {
  std::vector<std::uint32_t> starts;
  for (std::uint32_t at = 0; at < sorted.size(); ++at) {
    if (at == 0 || sorted[at].value != sorted[at - 1].value) starts.push_back(at);
  }
  starts.push_back(static_cast<std::uint32_t>(sorted.size()));
  return starts;
}

// A run's position is half by rows and half by distinct values: a common value, such as zero, then
// gets a bin to itself without using up the bins of the others.
int bin_of_run(const std::vector<std::uint32_t>& starts, std::size_t run, double most_log_odds) {
  const double by_rows = 0.5 * (starts[run] + starts[run + 1]) / starts.back();
  const double by_runs = (static_cast<double>(run) + 0.5) / static_cast<double>(starts.size() - 1);
  const double position = (by_rows + by_runs) / 2;
  const double by_odds = 0.5 + 0.5 * std::log(position / (1 - position)) / most_log_odds;
  const double share = (1 - kTailShare) * position + kTailShare * by_odds;
  return std::clamp(static_cast<int>(share * kValueBins), 0, kValueBins - 1);
}

}  // namespace

Feature bin_column(const std::vector<double>& values, std::uint8_t* codes) {
  const std::size_t rows = values.size();
  const std::vector<TaggedValue> sorted = sort_present_values(values);
  const std::vector<std::uint32_t> starts = find_runs(sorted);
  const std::size_t runs = starts.size() - 1;
  const double most_log_odds = std::log(2.0 * static_cast<double>(rows));

  Feature feature;
  feature.codes = codes;
  int last_bin = -1;
  for (std::size_t run = 0; run < runs; ++run) {
    const int bin =
        runs <= kValueBins ? static_cast<int>(run) : bin_of_run(starts, run, most_log_odds);
    if (bin > last_bin) {
      last_bin = bin;
      ++feature.values;
    }
    for (std::uint32_t at = starts[run]; at < starts[run + 1]; ++at) {
      codes[sorted[at].tag] = static_cast<std::uint8_t>(feature.values - 1);
    }
  }
  feature.has_missing = sorted.size() < rows;
  if (feature.has_missing) {
    for (std::size_t row = 0; row < rows; ++row) {
      if (std::isnan(values[row])) codes[row] = static_cast<std::uint8_t>(feature.values);
    }
    ++feature.values;
  }
  return feature;
}

Feature bin_evenly(const std::vector<double>& values, std::uint8_t* codes) {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const double value : values) {
    lowest = value < lowest ? value : lowest;
    highest = value > highest ? value : highest;
  }
  const int bins = highest > lowest ? kValueBins : 1;
  const double scale = highest > lowest ? (bins - 0.5) / (highest - lowest) : 0;
  bool has_missing = false;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const bool is_missing = std::isnan(values[row]);
    codes[row] = static_cast<std::uint8_t>(is_missing ? bins : (values[row] - lowest) * scale);
    has_missing = has_missing || is_missing;
  }
  return {codes, nullptr, bins + static_cast<int>(has_missing), has_missing, true};
}

void write_normal_scores(const Feature& feature, std::size_t rows, double* out) {
  std::vector<double> scores(static_cast<std::size_t>(feature.values));
  for (std::size_t row = 0; row < rows; ++row) scores[feature.codes[row]] += 1;
  double present = static_cast<double>(rows);
  if (feature.has_missing) present -= scores.back();
  double below = 0;
  for (std::size_t code = 0; code + (feature.has_missing ? 1U : 0U) < scores.size(); ++code) {
    const double count = scores[code];
    scores[code] = spread_tails((below + count / 2) / present);
    below += count;
  }
  if (feature.has_missing) scores.back() = kMissing;
  for (std::size_t row = 0; row < rows; ++row) out[row] = scores[feature.codes[row]];
}

}  // namespace featsift
