#include "forest/out_of_bag.h"

#include <algorithm>
#include <numeric>

#include "base/checkpoint.h"

namespace featsift {
namespace {

// A block's rows all take one step before any takes the next. The steps are then independent and
// free of branches, so the processor overlaps them.
constexpr std::size_t kBlockRows = 256;
constexpr std::size_t kBlocksPerCheck = 64;

}  // namespace

OutOfBagScorer::OutOfBagScorer(std::size_t features, const ForestOutcome& outcome)
    : outcome_(outcome), changes_(features), own_nodes_(kBlockRows), own_losses_(kBlockRows) {}

std::vector<LossChange> OutOfBagScorer::score(const GrownTree& tree,
                                              const std::vector<std::uint32_t>& rows,
                                              RandomStream& random) {
  if (tree.splits.empty()) return {};
  donors_ = rows;
  random.shuffle(donors_.data(), donors_.size());
  // A row has at most one detour per split on its path, and per feature.
  const std::size_t most = kBlockRows * std::min<std::size_t>(tree.depth, changes_.size()) + 1;
  if (detours_.size() < most) {
    detours_.resize(most);
    walking_.resize(most);
  }
  for (std::size_t start = 0; start < rows.size(); start += kBlockRows) {
    const auto size = static_cast<std::uint32_t>(std::min(kBlockRows, rows.size() - start));
    const Block block = {&rows[start], &donors_[start], size};
    const std::size_t count = walk_rows(tree, block);
    walk_detours(tree, block, count);
    add_changes(tree, block, count);
    if ((start / kBlockRows + 1) % kBlocksPerCheck == 0) checkpoint();
  }

  double weight = 0;
  for (const std::uint32_t row : rows) weight += outcome_.weights[row];
  std::vector<LossChange> found;
  found.reserve(std::min(tree.splits.size(), changes_.size()));
  for (const TreeSplit& split : tree.splits) {
    double& change = changes_[split.feature];
    if (change != 0) found.push_back({split.feature, change / weight});
    change = 0;
  }
  return found;
}

// Takes each row to its own leaf, and returns the number of detours noted on the way.
std::size_t OutOfBagScorer::walk_rows(const GrownTree& tree, const Block& block) {
  const TreeSplit* splits = tree.splits.data();
  NodeId* nodes = own_nodes_.data();
  Detour* detours = detours_.data();
  std::uint32_t* walking = walking_.data();
  std::fill_n(nodes, block.size, 0);
  std::iota(walking, walking + block.size, 0U);
  std::size_t count = 0;
  for (std::size_t left = block.size; left > 0;) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < left; ++at) {
      const std::uint32_t member = walking[at];
      const TreeSplit& split = splits[nodes[member]];
      const std::uint8_t donated = split.codes[block.donors[member]];
      const auto own_side =
          static_cast<unsigned>(split.codes[block.rows[member]] > split.threshold);
      const auto donor_side = static_cast<unsigned>(donated > split.threshold);
      const auto donor_is_here = static_cast<unsigned>(donated >= split.lowest) &
                                 static_cast<unsigned>(donated <= split.highest);
      const NodeId next = split.children[own_side];
      detours[count] = {split.children[donor_side], split.feature, member};
      count += (own_side ^ donor_side) & donor_is_here;
      nodes[member] = next;
      walking[kept] = member;
      kept += static_cast<std::size_t>(next >= 0);
    }
    left = kept;
  }
  return count;
}

void OutOfBagScorer::walk_detours(const GrownTree& tree, const Block& block, std::size_t count) {
  const TreeSplit* splits = tree.splits.data();
  Detour* detours = detours_.data();
  std::uint32_t* walking = walking_.data();
  const std::uint32_t* const sources[2] = {block.rows, block.donors};
  std::iota(walking, walking + count, 0U);
  for (std::size_t left = count; left > 0;) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < left; ++at) {
      const std::uint32_t index = walking[at];
      walking[kept] = index;
      kept += static_cast<std::size_t>(detours[index].node >= 0);
    }
    left = kept;
    for (std::size_t at = 0; at < left; ++at) {
      Detour& detour = detours[walking[at]];
      const TreeSplit& split = splits[detour.node];
      const std::uint32_t row = sources[split.feature == detour.feature][detour.member];
      detour.node = split.children[split.codes[row] > split.threshold];
    }
  }
}

void OutOfBagScorer::add_changes(const GrownTree& tree, const Block& block, std::size_t count) {
  for (std::uint32_t member = 0; member < block.size; ++member) {
    own_losses_[member] = tree.loss(own_nodes_[member], outcome_, block.rows[member]);
  }
  for (std::size_t index = 0; index < count; ++index) {
    const Detour& detour = detours_[index];
    const std::uint32_t row = block.rows[detour.member];
    const double change = tree.loss(detour.node, outcome_, row) - own_losses_[detour.member];
    changes_[detour.feature] += outcome_.weights[row] * change;
  }
}

}  // namespace featsift
