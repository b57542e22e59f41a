#include "permutation/joins.h"

#include <cstdint>

#include "base/checkpoint.h"
#include "permutation/linear_predictor.h"
#include "permutation/tree_predictor.h"

namespace featsift {
namespace {

constexpr std::size_t kWordBits = 64;
constexpr std::size_t kNoGroup = SIZE_MAX;

// For each group, one bit for each group of a word: whether the two are joined.
struct JoinWord {
  std::uint64_t bit_of(std::uint32_t column) const {
    const std::size_t group = group_of[column];
    return group != kNoGroup && group / kWordBits == word ? std::uint64_t{1} << (group % kWordBits)
                                                          : 0;
  }
  void join(std::uint32_t column, std::uint64_t others) {
    if (group_of[column] != kNoGroup) bits[group_of[column]] |= others;
  }

  const std::vector<std::size_t>& group_of;  // by design column
  std::size_t word;
  std::vector<std::uint64_t> bits;
};

// Joins each node's group to those below it. Nodes may share a child, so each is done only once.
void join_paths(const Ensemble& ensemble, JoinWord& joins) {
  std::vector<std::uint64_t> below;
  std::vector<std::uint8_t> is_done;
  std::vector<std::uint32_t> waiting;
  for (std::size_t tree = 0; tree < ensemble.trees(); ++tree) {
    const TreeNode* nodes = ensemble.tree(tree);
    below.assign(static_cast<std::size_t>(ensemble.tree(tree + 1) - nodes), 0);
    is_done.assign(below.size(), 0);
    const auto is_open = [&](std::uint32_t at) { return nodes[at].left != 0 && is_done[at] == 0; };
    if (is_open(0)) waiting.push_back(0);
    while (!waiting.empty()) {
      const std::uint32_t at = waiting.back();
      const TreeNode node = nodes[at];
      if (is_open(node.left) || is_open(node.right)) {
        waiting.push_back(is_open(node.left) ? node.left : node.right);
        continue;
      }
      joins.join(node.column, below[node.left] | below[node.right]);
      below[at] = below[node.left] | below[node.right] | joins.bit_of(node.column);
      is_done[at] = 1;
      waiting.pop_back();
    }
    checkpoint();
  }
}

void join_term(const ColumnSet& columns, JoinWord& joins) {
  std::uint64_t held = 0;
  for (const std::uint32_t column : columns) held |= joins.bit_of(column);
  for (const std::uint32_t column : columns) joins.join(column, held);
}

}  // namespace

std::vector<bool> joined_groups(const NativeModel& model, std::size_t count) {
  std::vector<std::size_t> group_of(model.design_columns, kNoGroup);
  ColumnSet used;
  for (std::size_t group = 0; group < count; ++group) {
    for (const std::uint32_t column : model.groups[group]) {
      group_of[column] = group;
      used.push_back(column);
    }
  }
  std::vector<bool> joined(count * count);
  for (std::size_t word = 0; word * kWordBits < count; ++word) {
    JoinWord joins{group_of, word, std::vector<std::uint64_t>(count)};
    if (const auto* trees = dynamic_cast<const TreePredictor*>(model.predictor.get())) {
      join_paths(trees->ensemble(), joins);
    } else if (const auto* linear = dynamic_cast<const LinearPredictor*>(model.predictor.get())) {
      for (std::size_t term = 0; term < linear->design().terms(); ++term) {
        join_term(linear->design().columns_of(term), joins);
      }
    } else {
      join_term(used, joins);
    }
    for (std::size_t group = 0; group < count; ++group) {
      for (std::size_t bit = 0; bit < kWordBits; ++bit) {
        if (((joins.bits[group] >> bit) & 1U) == 0) continue;
        const std::size_t other = word * kWordBits + bit;
        joined[group * count + other] = true;
        joined[other * count + group] = true;
      }
    }
  }
  return joined;
}

}  // namespace featsift
