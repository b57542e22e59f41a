#ifndef FEATSIFT_PERMUTATION_TREE_BOXES_H
#define FEATSIFT_PERMUTATION_TREE_BOXES_H

// Small trees as a sum of boxes. Each split has a side that most rows take, and following those
// sides from a node ends in that node's usual leaf. A tree's value is its root's usual leaf, plus a
// term for each rarer side that the row takes: that side's usual leaf less the other side's. The
// rows that take a side lie in a box, which has a range of bins in each column tested on the way.
// Boosted trees are lopsided, so a row lies in few boxes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/ensemble.h"

namespace featsift {

constexpr std::size_t kDeepestBox = 64;

// One side of a box: the rows that are in a set, or those that are not.
struct Bound {
  std::uint32_t column;
  std::uint32_t set : 31;  // see Boxes::set_above()
  std::uint32_t is_inverted : 1;
};

struct Box {
  std::int64_t value;
  std::uint32_t output;
  std::uint32_t first_bound;
  std::uint32_t last_bound;
};

// As a column's bin rises above `bin`, the rows within a box's other bounds enter it or leave it.
struct Jump {
  std::uint32_t box;
  std::uint32_t bin : 31;
  std::uint32_t enters : 1;
};

class Boxes {
 public:
  // Nothing if the trees are too large or the rows too few for boxes to pay, or if a tree splits by
  // sets or adds to several outputs.
  static std::optional<Boxes> of(const Ensemble& ensemble, std::size_t rows);

  // Each output's sum for a row that is in no box.
  const std::vector<std::int64_t>& usual_sums() const { return usual_sums_; }
  const std::vector<Box>& all() const { return boxes_; }
  const Bound* bounds() const { return bounds_.data(); }
  // Sorted by output, and then by bin.
  const std::vector<Jump>& jumps(std::size_t column) const { return jumps_[column]; }

  // The number of the set of rows whose bin is above `bin`. Only a column that has missing values
  // has the sets that include them.
  std::uint32_t set_above(std::size_t column, std::uint32_t bin, bool with_missing) const {
    const BinnedColumn& binned = (*columns_)[column];
    return first_set_[column] + bin + (with_missing && binned.has_missing ? binned.count : 0);
  }
  std::size_t sets() const { return first_set_.back(); }
  // How many splits a row passes in all trees, on average.
  std::size_t splits_per_row() const;

 private:
  class Builder;

  const std::vector<BinnedColumn>* columns_ = nullptr;
  std::vector<std::uint32_t> first_set_;
  std::size_t sample_splits_ = 0;
  std::vector<std::int64_t> usual_sums_;
  std::vector<Box> boxes_;
  std::vector<Bound> bounds_;
  std::vector<std::vector<Jump>> jumps_;
};

}  // namespace featsift

#endif
