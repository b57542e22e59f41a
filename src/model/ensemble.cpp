#include "model/ensemble.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/value_sort.h"

namespace featsift {
namespace {

constexpr std::uint32_t kDeepestTree = 2000;
constexpr std::size_t kMostSetWords = std::size_t{1} << 27U;
constexpr int kSumBits = 60;
constexpr std::uint32_t kNoNode = UINT32_MAX;

// What one thread has seen of a column.
struct ColumnUse {
  std::uint32_t last_tree = UINT32_MAX;
  std::uint32_t splits = 0;
};

void require(bool condition, const char* reason) {
  if (!condition) throw std::invalid_argument(reason);
}

// std::lower_bound without the branch, which is never predictable here.
std::uint32_t count_below(const std::vector<double>& sorted, double value) {
  const double* first = sorted.data();
  for (std::size_t size = sorted.size(); size > 1; size -= size / 2) {
    first += first[size / 2 - 1] < value ? size / 2 : 0;
  }
  return static_cast<std::uint32_t>(first - sorted.data()) + (*first < value ? 1U : 0U);
}

}  // namespace

// Copies the nodes that one tree's root reaches, and checks each.
struct Ensemble::TreeCheck {
  // Children come after their parents, so one pass reaches all nodes and there can be no cycle.
  void visit_all() {
    depths[0] = 1;
    for (std::uint32_t node = 0; node < tree.size; ++node) {
      if (depths[node] == 0) {
        nodes[node] = {};
      } else if (tree.left[node] <= 0) {
        visit_leaf(node);
      } else {
        visit_split(node);
      }
    }
  }

  std::uint32_t reach(int index, std::uint32_t parent) {
    const auto child = static_cast<std::uint32_t>(index);
    require(child > parent && child < tree.size, "a tree has a cycle or a child out of range");
    require(depths[parent] < kDeepestTree, "a tree has over 2,000 levels");
    depths[child] = std::max(depths[child], depths[parent] + 1);
    return child;
  }

  void visit_split(std::uint32_t node) {
    const int column = tree.column[node];
    require(column >= 0 && static_cast<std::size_t>(column) < column_count,
            "a tree tests a column that the data lack");
    const bool missing_left = tree.missing_left == nullptr || tree.missing_left[node] != 0;
    nodes[node] = {reach(tree.left[node], node),
                   reach(tree.right[node], node),
                   static_cast<std::uint32_t>(column),
                   0,
                   missing_left,
                   false};
    splits.push_back(node);
  }

  void visit_leaf(std::size_t node) {
    const int first = tree.first_output == nullptr ? 0 : tree.first_output[node];
    require(first >= 0 && static_cast<std::size_t>(first) + arrays.width <= arrays.outputs,
            "a leaf adds to an output that the model lacks");
    nodes[node] = {0, static_cast<std::uint32_t>(first), 0, 0, false, false};
    for (std::size_t part = 0; part < arrays.width; ++part) {
      const double value = tree.value[node * arrays.width + part];
      require(std::isfinite(value), "a leaf is not finite");
      largest = std::max(largest, std::fabs(value));
    }
  }

  const TreeArrays& arrays;
  const TreeView& tree;
  std::size_t column_count;
  TreeNode* nodes;
  std::vector<std::uint32_t> depths = std::vector<std::uint32_t>(tree.size);  // 0 until reached
  std::vector<std::uint32_t> splits{};
  double largest = 0;
};

// The nodes that test one column.
struct Ensemble::ColumnSplits {
  struct Set {
    std::uint32_t node;
    const int* first;
    const int* last;
  };
  std::vector<TaggedValue> by_threshold;  // tagged by node
  std::vector<Set> by_set;
};

Ensemble::Ensemble(TreeArrays arrays, const Table& design, Workers& workers)
    : arrays_(std::move(arrays)), starts_(1), columns_(design.columns.size()) {
  for (const TreeView& tree : arrays_.trees) starts_.push_back(starts_.back() + tree.size);
  require(nodes() < INT32_MAX, "the trees have too many nodes");
  nodes_.reserve(nodes());
  tree_columns_.resize(arrays_.trees.size());
  std::vector<std::vector<std::uint32_t>> splits(trees());
  std::vector<double> largest(trees());
  std::vector<std::vector<ColumnUse>> uses(workers.threads());
  workers.for_each(trees(), [&](std::size_t tree, std::size_t worker) {
    TreeCheck check{arrays_, arrays_.trees[tree], columns_.size(), nodes_.data() + starts_[tree]};
    check.splits.reserve(check.tree.size / 2);
    check.visit_all();
    largest[tree] = check.largest;
    splits[tree] = std::move(check.splits);
    uses[worker].resize(columns_.size());
    for (const std::uint32_t node : splits[tree]) {
      const std::uint32_t column = check.nodes[node].column;
      ColumnUse& use = uses[worker][column];
      ++use.splits;
      if (std::exchange(use.last_tree, static_cast<std::uint32_t>(tree)) != tree)
        tree_columns_[tree].push_back(column);
    }
  });

  const double bound = std::accumulate(largest.begin(), largest.end(), 1e-200);
  require(std::isfinite(bound), "the leaves are too large");
  units_per_one_ = std::ldexp(1.0, kSumBits - 1 - std::ilogb(bound));

  std::vector<ColumnSplits> by_column(columns_.size());
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    std::size_t count = 0;
    for (const std::vector<ColumnUse>& seen : uses) count += seen.empty() ? 0 : seen[index].splits;
    // With room for the cut that bin_column() adds.
    if (count > 0) by_column[index].by_threshold.reserve(count + 1);
  }
  sort_splits(splits, by_column);
  workers.for_each(columns_.size(), [&](std::size_t index, std::size_t /*worker*/) {
    if (by_column[index].by_threshold.empty() && by_column[index].by_set.empty()) return;
    columns_[index].source = design.columns[index];
    bin_column(design.rows, std::move(by_column[index]), columns_[index]);
  });
}

void Ensemble::sort_splits(const std::vector<std::vector<std::uint32_t>>& splits,
                           std::vector<ColumnSplits>& by_column) {
  require(arrays_.set_nodes.size() == arrays_.set_sizes.size(), "the category sets are damaged");
  std::size_t first = 0;
  for (std::size_t set = 0; set < arrays_.set_nodes.size(); ++set) {
    const auto node = static_cast<std::uint32_t>(arrays_.set_nodes[set]);
    const std::size_t last = first + static_cast<std::uint32_t>(arrays_.set_sizes[set]);
    require(node < nodes() && last <= arrays_.set_members.size(), "the category sets are damaged");
    if (nodes_[node].left != 0) {
      nodes_[node].by_set = 1;
      const int* members = arrays_.set_members.data();
      by_column[nodes_[node].column].by_set.push_back({node, members + first, members + last});
    }
    first = last;
  }
  for (std::size_t tree = 0; tree < trees(); ++tree) {
    checkpoint();
    for (const std::uint32_t local : splits[tree]) {
      const auto node = static_cast<std::uint32_t>(starts_[tree] + local);
      if (nodes_[node].by_set != 0) continue;
      const double threshold = arrays_.trees[tree].threshold[local];
      require(!std::isnan(threshold), "a threshold is missing");
      by_column[nodes_[node].column].by_threshold.push_back({threshold, node, 1});
    }
  }
}

void Ensemble::bin_column(std::size_t rows, ColumnSplits splits, BinnedColumn& column) {
  const Column& source = column.source;
  std::vector<double> values(source.stored);
  Column stored = source;
  stored.sparse = false;
  stored.read(0, source.stored, values.data());
  if (source.stored < rows) values.push_back(source.absent);

  // Where sets are tested, each distinct value needs a bin of its own.
  std::vector<TaggedValue>& candidates = splits.by_threshold;
  for (const double value : values) {
    if (!splits.by_set.empty() && !std::isnan(value)) candidates.push_back({value, kNoNode, 1});
  }
  ValueSorter().sort(candidates);
  candidates.push_back({HUGE_VAL, kNoNode, 1});
  // Each candidate's `count` becomes that of the cuts up to its own.
  std::vector<double> cuts;
  for (TaggedValue& candidate : candidates) {
    if (cuts.empty() || cuts.back() < candidate.value) cuts.push_back(candidate.value);
    candidate.count = static_cast<std::uint32_t>(cuts.size());
  }

  // Slot k holds the values above cut k - 1 and up to cut k. Only slots with rows become bins.
  std::vector<std::uint32_t> bin_of_slot(cuts.size() + 1);
  column.bins.resize(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    checkpoint_at(at);
    column.bins[at] = std::isnan(values[at]) ? 0 : 1 + count_below(cuts, values[at]);
    bin_of_slot[column.bins[at]] = 1;
  }
  column.has_missing = std::exchange(bin_of_slot[0], 0) == 1;
  std::partial_sum(bin_of_slot.begin(), bin_of_slot.end(), bin_of_slot.begin());
  column.count = bin_of_slot.back() + 1;
  for (std::uint32_t& bin : column.bins) bin = bin_of_slot[bin];
  column.absent = column.bins.back();
  column.bins.resize(source.stored);
  for (const TaggedValue& candidate : candidates) {
    if (candidate.tag != kNoNode) nodes_[candidate.tag].cut = bin_of_slot[candidate.count];
  }

  const std::size_t words = divide_up(column.count, 32);
  require(words * splits.by_set.size() < kMostSetWords, "a factor has too many levels");
  column.set_bits.resize(words * splits.by_set.size());
  for (std::size_t index = 0; index < splits.by_set.size(); ++index) {
    const ColumnSplits::Set& set = splits.by_set[index];
    std::uint32_t* bits = column.set_bits.data() + index * words;
    nodes_[set.node].cut = static_cast<std::uint32_t>(index * words);
    for (const int* member = set.first; member != set.last; ++member) {
      const std::uint32_t below = count_below(cuts, *member);
      const std::uint32_t bin = bin_of_slot[below + 1];
      if (cuts[below] == *member && bin != bin_of_slot[below]) bits[bin / 32] |= 1U << (bin % 32);
    }
    if (arrays_.sets_go_right) std::transform(bits, bits + words, bits, std::bit_not<>());
    bits[0] = (bits[0] & ~1U) | nodes_[set.node].missing_left;
  }
}

bool Ensemble::fits_16_bits() const {
  return std::all_of(columns_.begin(), columns_.end(),
                     [](const BinnedColumn& column) { return column.count < UINT16_MAX; });
}

}  // namespace featsift
