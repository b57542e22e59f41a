#include "model/ensemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/value_sort.h"

namespace featsift {
namespace {

constexpr std::uint32_t kDeepestTree = 2000;
constexpr std::size_t kMostSetWords = std::size_t{1} << 27U;
constexpr int kSumBits = 60;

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
  // Returns the node's height. A cycle shows as a tree that is too deep.
  std::uint32_t visit(int index, std::uint32_t depth) {
    require(index >= 0 && static_cast<std::size_t>(index) < heights.size(),
            "a tree has a child out of range");
    const auto local = static_cast<std::size_t>(index);
    require(depth + heights[local] <= kDeepestTree, "a tree has a cycle or over 2,000 levels");
    if (heights[local] > 0) return heights[local];
    const std::size_t node = start + local;
    if (arrays.left[node] <= 0) {
      visit_leaf(node);
      return heights[local] = 1;
    }
    const int column = arrays.column[node];
    require(column >= 0 && static_cast<std::size_t>(column) < column_count,
            "a tree tests a column that the data lack");
    TreeNode& split = nodes[node];
    split.left = static_cast<std::uint32_t>(arrays.left[node]);
    split.right = static_cast<std::uint32_t>(arrays.right[node]);
    split.column = static_cast<std::uint32_t>(column);
    split.missing_left = arrays.missing_left == nullptr || arrays.missing_left[node] != 0;
    splits.push_back(static_cast<std::uint32_t>(node));
    const std::uint32_t below = visit(arrays.left[node], depth + 1);
    return heights[local] = 1 + std::max(below, visit(arrays.right[node], depth + 1));
  }

  void visit_leaf(std::size_t node) {
    const int first = arrays.first_output == nullptr ? 0 : arrays.first_output[node];
    require(first >= 0 && static_cast<std::size_t>(first) + arrays.width <= arrays.outputs,
            "a leaf adds to an output that the model lacks");
    nodes[node].right = static_cast<std::uint32_t>(first);
    for (std::size_t part = 0; part < arrays.width; ++part) {
      const double value = arrays.value[node * arrays.width + part];
      require(std::isfinite(value), "a leaf is not finite");
      largest = std::max(largest, std::fabs(value));
    }
  }

  const TreeArrays& arrays;
  std::size_t column_count;
  std::size_t start;
  TreeNode* nodes;
  std::vector<std::uint32_t> heights;
  std::vector<std::uint32_t>& splits;
  double& largest;
};

// The nodes that test one column.
struct Ensemble::ColumnSplits {
  struct Set {
    std::uint32_t node;
    const int* first;
    const int* last;
  };
  std::vector<std::uint32_t> by_threshold;
  std::vector<Set> by_set;
};

Ensemble::Ensemble(TreeArrays arrays, const Table& design, Workers& workers)
    : arrays_(std::move(arrays)), starts_(1), columns_(design.columns.size()) {
  for (const int size : arrays_.sizes) {
    require(size > 0, "a tree is empty");
    starts_.push_back(starts_.back() + static_cast<std::size_t>(size));
  }
  require(starts_.back() == nodes() && nodes() < INT32_MAX, "the trees' sizes do not add up");
  nodes_.reserve(nodes());
  tree_columns_.resize(arrays_.sizes.size());
  std::vector<std::vector<std::uint32_t>> splits(trees());
  std::vector<double> largest(trees());
  std::vector<std::vector<std::size_t>> last_tree(workers.threads());
  workers.for_each(trees(), [&](std::size_t tree, std::size_t worker) {
    const std::size_t size = starts_[tree + 1] - starts_[tree];
    std::fill_n(nodes_.data() + starts_[tree], size, TreeNode{});
    splits[tree].reserve(size / 2);
    TreeCheck{arrays_,
              columns_.size(),
              starts_[tree],
              nodes_.data(),
              std::vector<std::uint32_t>(size),
              splits[tree],
              largest[tree]}
        .visit(0, 1);
    last_tree[worker].resize(columns_.size(), SIZE_MAX);
    for (const std::uint32_t node : splits[tree]) {
      const std::uint32_t column = nodes_[node].column;
      if (std::exchange(last_tree[worker][column], tree) != tree) {
        tree_columns_[tree].push_back(column);
      }
    }
  });

  const double bound = std::accumulate(largest.begin(), largest.end(), 1e-200);
  require(std::isfinite(bound), "the leaves are too large");
  units_per_one_ = std::ldexp(1.0, kSumBits - 1 - std::ilogb(bound));

  const std::vector<ColumnSplits> by_column = splits_by_column(splits);
  workers.for_each(columns_.size(), [&](std::size_t index, std::size_t /*worker*/) {
    if (by_column[index].by_threshold.empty() && by_column[index].by_set.empty()) return;
    columns_[index].source = design.columns[index];
    bin_column(design.rows, by_column[index], columns_[index], workers);
  });
}

std::vector<Ensemble::ColumnSplits> Ensemble::splits_by_column(
    const std::vector<std::vector<std::uint32_t>>& splits) {
  std::vector<ColumnSplits> by_column(columns_.size());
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
  for (const std::vector<std::uint32_t>& tree : splits) {
    for (const std::uint32_t node : tree) {
      if (nodes_[node].by_set == 0) by_column[nodes_[node].column].by_threshold.push_back(node);
    }
  }
  return by_column;
}

void Ensemble::bin_column(std::size_t rows, const ColumnSplits& splits, BinnedColumn& column,
                          Workers& workers) {
  const Column& source = column.source;
  std::vector<double> values(source.stored);
  Column stored = source;
  stored.sparse = false;
  stored.read(0, source.stored, values.data());
  if (source.stored < rows) values.push_back(source.absent);

  // Where sets are tested, each distinct value needs a bin of its own.
  const auto thresholds = static_cast<std::uint32_t>(splits.by_threshold.size());
  std::vector<TaggedValue> candidates(thresholds);
  for (std::uint32_t at = 0; at < thresholds; ++at) {
    candidates[at] = {arrays_.threshold[splits.by_threshold[at]], at, 1};
    require(!std::isnan(candidates[at].value), "a threshold is missing");
  }
  for (const double value : values) {
    if (!splits.by_set.empty() && !std::isnan(value)) candidates.push_back({value, thresholds, 1});
  }
  ValueSorter(workers).sort(candidates);
  candidates.push_back({HUGE_VAL, thresholds, 1});
  std::vector<double> cuts;
  std::vector<std::uint32_t> ranks(thresholds + 1);
  for (const TaggedValue& candidate : candidates) {
    if (cuts.empty() || cuts.back() < candidate.value) cuts.push_back(candidate.value);
    ranks[candidate.tag] = static_cast<std::uint32_t>(cuts.size());
  }

  // Slot k holds the values above cut k - 1 and up to cut k. Only slots with rows become bins.
  std::vector<std::uint32_t> bin_of_slot(cuts.size() + 1);
  column.bins.resize(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    column.bins[at] = std::isnan(values[at]) ? 0 : 1 + count_below(cuts, values[at]);
    bin_of_slot[column.bins[at]] = 1;
  }
  column.has_missing = std::exchange(bin_of_slot[0], 0) == 1;
  std::partial_sum(bin_of_slot.begin(), bin_of_slot.end(), bin_of_slot.begin());
  column.count = bin_of_slot.back() + 1;
  for (std::uint32_t& bin : column.bins) bin = bin_of_slot[bin];
  column.absent = column.bins.back();
  column.bins.resize(source.stored);
  for (std::size_t at = 0; at < splits.by_threshold.size(); ++at) {
    nodes_[splits.by_threshold[at]].cut = bin_of_slot[ranks[at]];
  }

  const std::size_t words = divide_up(column.count, 32);
  require(words * splits.by_set.size() < kMostSetWords, "a factor has too many levels");
  column.set_bits.resize(words * splits.by_set.size());
  for (std::size_t index = 0; index < splits.by_set.size(); ++index) {
    const ColumnSplits::Set& set = splits.by_set[index];
    std::uint32_t* bits = column.set_bits.data() + index * words;
    nodes_[set.node].cut = static_cast<std::uint32_t>(index * words);
    bits[0] = nodes_[set.node].missing_left;
    for (const int* member = set.first; member != set.last; ++member) {
      const std::uint32_t below = count_below(cuts, *member);
      const std::uint32_t bin = bin_of_slot[below + 1];
      if (cuts[below] == *member && bin != bin_of_slot[below]) bits[bin / 32] |= 1U << (bin % 32);
    }
  }
}

bool Ensemble::fits_16_bits() const {
  return std::all_of(columns_.begin(), columns_.end(),
                     [](const BinnedColumn& column) { return column.count < UINT16_MAX; });
}

}  // namespace featsift
