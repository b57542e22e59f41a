#include "forest/tree_columns.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace featsift {
namespace {

// With this many levels or fewer, random orders bring up every useful split often enough.
constexpr int kFewLevels = 4;
// How many standard deviations above its mean under noise the F statistic has to be.
constexpr double kClearDependence = 3;

// NA, and any code outside the levels, is level 0.
std::size_t level_of(const Feature& feature, std::size_t row) {
  const auto level = static_cast<std::uint32_t>(feature.levels[row]);
  return level <= static_cast<std::uint32_t>(feature.values) ? level : 0;
}

}  // namespace

TreeColumns::TreeColumns(const std::vector<Feature>& features, const RowCopy& row_copy,
                         const ForestOutcome& outcome)
    : features_(features),
      row_copy_(row_copy),
      outcome_(outcome),
      columns_(features.size()),
      class_scores_(static_cast<std::size_t>(outcome.classes)) {
  for (std::size_t index = 0; index < features.size(); ++index) {
    const Feature& feature = features[index];
    if (!feature.has_missing) columns_[index] = {feature.codes, feature.values};
  }
}

void TreeColumns::reset() {
  for (const std::uint32_t feature : recoded_) columns_[feature] = {};
  recoded_.clear();
  buffers_taken_ = 0;
}

void TreeColumns::recode(std::uint32_t feature, const Bootstrap& sample, RandomStream& random) {
  const Feature& source = features_[feature];
  columns_[feature] = source.levels == nullptr ? place_missing(source, random)
                                               : order_levels(source, sample, random);
  recoded_.push_back(feature);
}

std::uint8_t* TreeColumns::take_buffer() {
  if (buffers_taken_ == buffers_.size()) buffers_.emplace_back(outcome_.rows());
  return buffers_[buffers_taken_++].data();
}

CodedColumn TreeColumns::place_missing(const Feature& feature, RandomStream& random) {
  if (random.below(2) == 0) return {feature.codes, feature.values};
  std::uint8_t* codes = take_buffer();
  const int missing = feature.values - 1;
  std::transform(feature.codes, feature.codes + outcome_.rows(), codes, [missing](int code) {
    return static_cast<std::uint8_t>(code == missing ? 0 : code + 1);
  });
  return {codes, feature.values};
}

// Ordering by the outcome always would let a noise factor with many levels win most nodes.
CodedColumn TreeColumns::order_levels(const Feature& feature, const Bootstrap& sample,
                                      RandomStream& random) {
  const std::size_t count = static_cast<std::size_t>(feature.values) + 1;
  level_order_.resize(count);
  std::iota(level_order_.begin(), level_order_.end(), 0U);
  random.shuffle(level_order_.data(), count);
  if (feature.values > kFewLevels && outcome_follows_levels(feature, sample, random)) {
    // The extra row draws rare levels to the middle, where unseen ones are.
    const auto score = [this](std::uint32_t at) {
      return levels_[at].sum / (levels_[at].rows + 1);
    };
    std::stable_sort(level_order_.begin(), level_order_.end(),
                     [&](std::uint32_t one, std::uint32_t two) { return score(one) < score(two); });
  }
  const std::size_t bins = std::min<std::size_t>(count, kMostBins);
  level_codes_.resize(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    level_codes_[level_order_[rank]] =
        static_cast<std::uint8_t>(bins == count ? rank : rank * bins / count);
  }
  std::uint8_t* codes = take_buffer();
  const std::uint8_t* level_codes = level_codes_.data();
  const Feature factor = feature;  // a local copy, which writing bytes cannot alias
  for (std::size_t row = 0, rows = outcome_.rows(); row < rows; ++row) {
    codes[row] = level_codes[level_of(factor, row)];
  }
  return {codes, static_cast<int>(bins)};
}

// A one-way analysis of variance on the distinct in-bag rows, which leaves each level's centred sum
// in `levels_`. Classes are scored in a random order.
bool TreeColumns::outcome_follows_levels(const Feature& feature, const Bootstrap& sample,
                                         RandomStream& random) {
  std::iota(class_scores_.begin(), class_scores_.end(), 0.0);
  random.shuffle(class_scores_.data(), class_scores_.size());
  levels_.assign(static_cast<std::size_t>(feature.values) + 1, Level());
  double sum = 0;
  double squares = 0;
  for (const std::uint32_t row : sample.in_bag) {
    const double value = outcome_.classes > 0
                             ? class_scores_[static_cast<std::size_t>(outcome_.labels[row])]
                             : outcome_.numbers[row];
    Level& level = levels_[level_of(feature, row)];
    level.rows += 1;
    level.sum += value;
    sum += value;
    squares += value * value;
  }
  const auto rows = static_cast<double>(sample.in_bag.size());
  double seen = 0;
  double between = 0;
  for (Level& level : levels_) {
    if (level.rows == 0) continue;
    level.sum -= level.rows * sum / rows;
    between += level.sum * level.sum / level.rows;
    seen += 1;
  }
  if (seen < 2 || seen == rows) return false;
  const double within = squares - sum * sum / rows - between;
  const double critical = 1 + kClearDependence * std::sqrt(2 / (seen - 1) + 2 / (rows - seen));
  return between / (seen - 1) > critical * within / (rows - seen);
}

}  // namespace featsift
