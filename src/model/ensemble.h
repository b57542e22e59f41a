#ifndef FEATSIFT_MODEL_ENSEMBLE_H
#define FEATSIFT_MODEL_ENSEMBLE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Whole numbers, which some models store as doubles. Anything else reads as -1.
struct Indices {
  const int* integers = nullptr;
  const double* reals = nullptr;

  int operator[](std::size_t at) const {
    if (integers != nullptr) return integers[at];
    return reals[at] >= 0 && reals[at] <= INT32_MAX ? static_cast<int>(reals[at]) : -1;
  }
};

// A view of one tree in the neutral format: see native_trees() in R.
struct TreeView {
  std::size_t size = 0;
  Indices left;
  Indices right;
  Indices column;
  const double* threshold = nullptr;
  const double* value = nullptr;
  const int* missing_left = nullptr;  // may be null
  const int* first_output = nullptr;  // may be null
};

struct TreeArrays {
  std::vector<TreeView> trees;
  std::size_t width = 1;
  std::size_t outputs = 1;
  std::vector<int> set_nodes;
  std::vector<int> set_sizes;
  std::vector<int> set_members;
  bool sets_go_right = false;
};

// A column as the bins that the model's splits cut it into. Bin 0 is NA; every other bin has rows.
struct BinnedColumn {
  Column source;
  std::vector<std::uint32_t> bins;  // one per stored value
  std::uint32_t absent = 0;
  std::uint32_t count = 0;  // 0 if no tree tests the column
  bool has_missing = false;
  std::vector<std::uint32_t> set_bits;  // the bins that go left, for each split by set

  std::uint32_t operator[](std::size_t row) const {
    if (!source.sparse) return bins[row];
    const std::size_t at = source.first_stored(row);
    const bool found = at < bins.size() && static_cast<std::size_t>(source.stored_rows[at]) == row;
    return found ? bins[at] : absent;
  }

  // Writes the bins of rows[begin, end), or of those rows themselves if `rows` is null.
  template <typename Bin>
  void read(const std::uint32_t* rows, std::size_t begin, std::size_t end, Bin* out,
            std::size_t step) const {
    const auto fill = [&](const auto& bin_at) {
      for (std::size_t at = begin; at < end; ++at)
        out[(at - begin) * step] = static_cast<Bin>(bin_at(at));
    };
    const std::uint32_t* stored = bins.data();
    if (!source.sparse && rows == nullptr) return fill([=](std::size_t at) { return stored[at]; });
    if (!source.sparse) return fill([=](std::size_t at) { return stored[rows[at]]; });
    if (rows != nullptr) return fill([&](std::size_t at) { return (*this)[rows[at]]; });
    fill([this](std::size_t /*at*/) { return absent; });
    const std::size_t last = source.first_stored(end);
    for (std::size_t at = source.first_stored(begin); at < last; ++at) {
      const auto row = static_cast<std::size_t>(source.stored_rows[at]);
      out[(row - begin) * step] = static_cast<Bin>(bins[at]);
    }
  }
};

struct TreeNode {
  std::uint32_t left;   // within the tree; 0 in a leaf
  std::uint32_t right;  // in a leaf, the first output that it adds to
  std::uint32_t column;
  // Bins from 1 to `cut` go left. In a split by set, where its words start in `set_bits`.
  std::uint32_t cut : 30;
  std::uint32_t missing_left : 1;
  std::uint32_t by_set : 1;
};

// Trees and the rows that they are run on, both in terms of bins. Leaves are added as integers, so
// a sum is the same in any order and a change that cancels is exactly 0.
class Ensemble {
 public:
  // Throws std::invalid_argument, with a reason, unless the arrays are sound trees.
  Ensemble(TreeArrays arrays, const Table& design, Workers& workers);

  std::size_t trees() const { return tree_columns_.size(); }
  std::size_t nodes() const { return starts_.back(); }
  std::size_t width() const { return arrays_.width; }
  std::size_t outputs() const { return arrays_.outputs; }
  const TreeNode* tree(std::size_t index) const { return nodes_.data() + starts_[index]; }
  const std::vector<std::uint32_t>& columns_of(std::size_t tree) const {
    return tree_columns_[tree];
  }
  const std::vector<BinnedColumn>& columns() const { return columns_; }
  bool fits_16_bits() const;

  std::int64_t leaf_value(std::size_t tree, std::size_t node, std::size_t part) const {
    return static_cast<std::int64_t>(arrays_.trees[tree].value[node * width() + part] *
                                     units_per_one_);
  }
  void prefetch(std::size_t tree, std::size_t node) const {
    __builtin_prefetch(nodes_.data() + starts_[tree] + node);
    __builtin_prefetch(arrays_.trees[tree].value + node * width());
  }
  // What 1 in a sum of leaf_value()s stands for.
  double unit() const { return 1 / units_per_one_; }

 private:
  struct TreeCheck;
  struct ColumnSplits;

  void sort_splits(const std::vector<std::vector<std::uint32_t>>& splits,
                   std::vector<ColumnSplits>& by_column);
  void bin_column(std::size_t rows, ColumnSplits splits, BinnedColumn& column);

  TreeArrays arrays_;
  std::vector<std::size_t> starts_;
  Buffer<TreeNode> nodes_;
  std::vector<std::vector<std::uint32_t>> tree_columns_;
  std::vector<BinnedColumn> columns_;
  double units_per_one_ = 1;
};

}  // namespace featsift

#endif
