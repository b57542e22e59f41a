#ifndef FEATSIFT_PERMUTATION_BAG_H
#define FEATSIFT_PERMUTATION_BAG_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Which trees of a forest did not draw each row, as one bit per row and tree.
class Bag {
 public:
  // Every tree predicts every row.
  Bag() = default;
  // `counts` has a column per tree, with how often it drew each training row. The first rows of the
  // table are the training rows `rows`, and no tree predicts the others.
  Bag(const Table& counts, const std::vector<std::uint32_t>& rows, std::size_t table_rows,
      Workers& workers);

  bool empty() const { return bits_.empty(); }
  bool left_out(std::size_t tree, std::size_t row) const {
    return ((bits_[tree * words_ + row / 64] >> (row % 64)) & 1U) != 0;
  }
  // For each row, the factor that turns a sum over its trees into one over all. NaN if it has none.
  std::vector<double> row_scales() const;
  // Whether each tree left out all rows of a unit or none. `units` has a code from 0 for each row.
  bool keeps_whole(const std::vector<int>& units) const;

 private:
  std::size_t rows_ = 0;
  std::size_t trees_ = 0;
  std::size_t words_ = 0;  // for each tree
  std::vector<std::uint64_t> bits_;
};

}  // namespace featsift

#endif
