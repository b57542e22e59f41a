#include "forest/grower.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/checkpoint.h"

namespace featsift {
namespace {

constexpr std::size_t kCellsPerCheck = 1U << 22U;
// With its rows this far apart on average, a node gains little from the cache in a column.
constexpr std::size_t kScatteredGap = 32;

}  // namespace

TreeGrower::TreeGrower(const std::vector<Feature>& features, const RowCopy& row_copy,
                       const ForestOutcome& outcome, const ForestSettings& settings)
    : outcome_(outcome),
      settings_(settings),
      columns_(features, row_copy, outcome),
      finder_(static_cast<std::size_t>(std::max(outcome.classes, 2))),
      right_rows_(outcome.rows()),
      row_weights_(outcome.rows()),
      row_values_(outcome.classes == 0 ? outcome.rows() : 0),
      feature_order_(features.size()),
      candidates_(settings.mtry + SplitFinder::kLanes) {
  target_.is_regression = outcome.classes == 0;
}

const GrownTree& TreeGrower::grow(const Bootstrap& sample, RandomStream& random) {
  tree_.splits.clear();
  tree_.leaves.clear();
  tree_.shares.clear();
  tree_.depth = 0;
  origins_.clear();
  columns_.reset();
  // A tree must not depend on which trees this grower made before.
  std::iota(feature_order_.begin(), feature_order_.end(), 0U);
  rows_ = sample.in_bag;
  open_.assign(1, {0, static_cast<std::uint32_t>(rows_.size()), 0, -1, 0});
  while (!open_.empty()) {
    const OpenNode node = open_.back();
    open_.pop_back();
    target_.rows = rows_.data() + node.begin;
    target_.size = node.end - node.begin;
    const NodeSummary summary =
        target_.is_regression ? gather_numbers(sample) : gather_classes(sample);
    const bool is_final =
        summary.is_pure || summary.draws <= settings_.min_n || node.depth >= settings_.depth;
    if (is_final || !try_split(node, sample, random)) add_leaf(node, summary.mean);
  }
  return tree_;
}

TreeGrower::NodeSummary TreeGrower::gather_classes(const Bootstrap& sample) {
  NodeSummary summary;
  target_.channels.clear();
  target_.weight = 0;
  for (std::uint32_t at = 0; at < target_.size;) {
    const std::uint32_t begin = at;
    const int label = outcome_.labels[target_.rows[at]];
    double total = 0;
    for (; at < target_.size && outcome_.labels[target_.rows[at]] == label; ++at) {
      const std::uint32_t row = target_.rows[at];
      summary.draws += sample.counts[row];
      row_weights_[at] = static_cast<float>(sample.counts[row]) * outcome_.weights[row];
      total += row_weights_[at];
    }
    target_.channels.push_back({row_weights_.data(), begin, at, static_cast<float>(total)});
    target_.weight += static_cast<float>(total);
  }
  summary.is_pure = target_.channels.size() == 1;
  return summary;
}

// Outcomes are centred and scaled in each node, so that single precision is enough to rank splits.
TreeGrower::NodeSummary TreeGrower::gather_numbers(const Bootstrap& sample) {
  NodeSummary summary;
  double weight = 0;
  double sum = 0;
  double lowest = outcome_.numbers[target_.rows[0]];
  double highest = lowest;
  for (std::uint32_t at = 0; at < target_.size; ++at) {
    const std::uint32_t row = target_.rows[at];
    const double number = outcome_.numbers[row];
    summary.draws += sample.counts[row];
    row_weights_[at] = static_cast<float>(sample.counts[row]) * outcome_.weights[row];
    weight += row_weights_[at];
    sum += row_weights_[at] * number;
    lowest = std::min(lowest, number);
    highest = std::max(highest, number);
  }
  summary.is_pure = lowest == highest;
  summary.mean = summary.is_pure ? lowest : sum / weight;
  if (summary.is_pure || summary.draws <= settings_.min_n) return summary;

  const double scale = 1 / (highest - lowest);
  for (std::uint32_t at = 0; at < target_.size; ++at) {
    const double centred = outcome_.numbers[target_.rows[at]] - summary.mean;
    row_values_[at] = row_weights_[at] * static_cast<float>(centred * scale);
  }
  target_.weight = static_cast<float>(weight);
  target_.channels = {{row_values_.data(), 0, target_.size, 0},
                      {row_weights_.data(), 0, target_.size, target_.weight}};
  return summary;
}

void TreeGrower::draw_candidates(const Bootstrap& sample, RandomStream& random) {
  const std::size_t mtry = settings_.mtry;
  const bool is_scattered = target_.size * kScatteredGap < outcome_.rows();
  for (std::size_t at = 0; at < mtry; ++at) {
    const std::size_t pick = at + random.below(static_cast<std::uint32_t>(columns_.size() - at));
    std::swap(feature_order_[at], feature_order_[pick]);
    candidates_[at] = columns_.get(feature_order_[at], sample, random);
    if (is_scattered) candidates_[at] = columns_.get_by_row(feature_order_[at]);
    unchecked_work_ += target_.size;
    if (unchecked_work_ > kCellsPerCheck) {
      unchecked_work_ = 0;
      checkpoint();
    }
  }
  std::fill_n(&candidates_[mtry], SplitFinder::kLanes, candidates_[mtry - 1]);
}

bool TreeGrower::try_split(const OpenNode& node, const Bootstrap& sample, RandomStream& random) {
  draw_candidates(sample, random);
  const Split best = finder_.find(target_, candidates_.data(), settings_.mtry);
  if (best.candidate < 0) return false;

  // A stable partition, which keeps each class's rows together.
  const auto winner = static_cast<std::size_t>(best.candidate);
  const CodedColumn codes = candidates_[winner];
  std::uint32_t* rows = rows_.data() + node.begin;
  std::uint32_t* right_rows = right_rows_.data();
  const std::uint32_t size = node.end - node.begin;
  std::uint32_t left = 0;
  // Unsigned, the distance above the threshold wraps round and is huge for rows that go left.
  std::uint32_t gap = UINT32_MAX;
  for (std::uint32_t at = 0; at < size; ++at) {
    const std::uint32_t row = rows[at];
    const int above = codes[row] - best.threshold - 1;
    rows[left] = right_rows[at - left] = row;
    left += static_cast<std::uint32_t>(above < 0);
    gap = std::min(gap, static_cast<std::uint32_t>(above));
  }
  std::copy_n(right_rows, size - left, rows + left);
  // Rounding of fractional weights can pass off the whole node as one side.
  if (left == 0 || left == size) return false;

  // The threshold goes halfway between the two sides, with a toss for a code in the very middle.
  const auto threshold = static_cast<std::uint8_t>(best.threshold + (gap + random.below(2)) / 2);
  const std::uint32_t feature = feature_order_[winner];
  TreeSplit split = {columns_.get_by_row(feature), {0, 0}, feature, threshold, 0, UINT8_MAX};
  bound_by_ancestors(node, split);
  const auto id = static_cast<NodeId>(tree_.splits.size());
  attach(node, id);
  tree_.splits.push_back(split);
  origins_.push_back(node);
  open_.push_back({node.begin + left, node.end, node.depth + 1, id, 1});
  open_.push_back({node.begin, node.begin + left, node.depth + 1, id, 0});
  return true;
}

void TreeGrower::bound_by_ancestors(const OpenNode& node, TreeSplit& split) const {
  for (const OpenNode* below = &node; below->parent >= 0;) {
    const auto parent = static_cast<std::size_t>(below->parent);
    const TreeSplit& above = tree_.splits[parent];
    if (above.feature == split.feature) {
      split.lowest = below->side == 0 ? above.lowest : above.threshold + 1;
      split.highest = below->side == 0 ? above.threshold : above.highest;
      return;
    }
    below = &origins_[parent];
  }
}

void TreeGrower::add_leaf(const OpenNode& node, double mean) {
  TreeLeaf leaf = {mean, static_cast<std::uint32_t>(tree_.shares.size()), 0};
  if (!target_.is_regression) {
    for (const Channel& channel : target_.channels) {
      const float share = channel.total / target_.weight;
      tree_.shares.push_back({outcome_.labels[target_.rows[channel.begin]], share});
      leaf.value += share * share;
    }
  }
  leaf.shares_end = static_cast<std::uint32_t>(tree_.shares.size());
  attach(node, ~static_cast<NodeId>(tree_.leaves.size()));
  tree_.leaves.push_back(leaf);
  tree_.depth = std::max(tree_.depth, node.depth);
}

void TreeGrower::attach(const OpenNode& node, NodeId id) {
  if (node.parent >= 0)
    tree_.splits[static_cast<std::size_t>(node.parent)].children[node.side] = id;
}

}  // namespace featsift
