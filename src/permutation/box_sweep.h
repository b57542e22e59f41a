#ifndef FEATSIFT_PERMUTATION_BOX_SWEEP_H
#define FEATSIFT_PERMUTATION_BOX_SWEEP_H

// Sums boxes for a block of rows, with each set of rows held as bits. A shuffle of one column is a
// sweep over its bins from the lowest: every row keeps a running sum of the jumps that apply to it,
// and notes that sum as the sweep passes its own bin and each donor's.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "permutation/predictor.h"
#include "permutation/tree_boxes.h"

namespace featsift {

class BoxSweep {
 public:
  BoxSweep(const Ensemble& ensemble, const Boxes& boxes) : ensemble_(ensemble), boxes_(boxes) {}

  // Whether a sweep can do a pass, and sooner than the walk.
  static bool suits(const Ensemble& ensemble, const Boxes& boxes, const Pass& pass);

  // The rows in each block, so that the threads get as many blocks each.
  static std::size_t block_rows(const Boxes& boxes, std::size_t rows, std::size_t threads);

  // Takes positions [begin, end) of the sample as the block.
  void load(const RowSample& sample, std::size_t begin, std::size_t end);

  // Writes the block's own sums, with `stride` between outputs.
  void sum_rows(std::int64_t* sums, std::size_t stride);

  // Writes what each draw changes for a slot of one column: by output, row and then `lanes` lanes.
  void sum_changes(const Pass& pass, std::size_t slot, const Donors& donors, std::size_t lanes,
                   std::int64_t* changes);

 private:
  // A row's own bin or one donor's. The own one has the lane after the last draw's.
  struct Stop {
    std::uint16_t row;
    std::uint16_t lane;
  };

  std::uint64_t* set(std::size_t index) const { return sets_.data() + index * words_; }
  void sort_stops(const Pass& pass, std::size_t slot, const Donors& donors);
  template <typename Registers>
  std::int64_t add_box(const Box& box, std::uint32_t skipped_column, std::int64_t* sums) const;

  const Ensemble& ensemble_;
  const Boxes& boxes_;
  const RowSample* sample_ = nullptr;
  std::size_t begin_ = 0;
  std::size_t rows_ = 0;
  std::size_t words_ = 0;
  Buffer<std::uint64_t> sets_;
  std::vector<std::uint64_t> open_;  // the rows whose sums matter
  std::vector<std::uint32_t> bins_;
  std::vector<Stop> stops_;
  std::vector<std::uint32_t> stop_ends_;  // by bin
};

}  // namespace featsift

#endif
