#ifndef FEATSIFT_PERMUTATION_STEP_SETS_H
#define FEATSIFT_PERMUTATION_STEP_SETS_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "permutation/tree_walk.h"

namespace featsift {

// For TreeWalk: every possible donor of one column, as a range of bins. With the rest of a row
// fixed, the model is a step function of that column, and this collects its steps.
//
// A cell is a bin of a slot: the slots' bins are laid end to end, with one spare after each.
class StepSets {
 public:
  struct Set {
    std::uint32_t begin;  // bins from 1
    std::uint32_t end;
    std::uint32_t missing;  // 1 if bin 0 is in the set too
    explicit operator bool() const { return ((begin < end ? 1U : 0U) | missing) != 0; }
  };

  StepSets(const Ensemble& ensemble, const Pass& pass) : outputs_(ensemble.outputs()), starts_(1) {
    for (const ColumnSet& columns : pass.columns) {
      const BinnedColumn& column = ensemble.columns()[columns[0]];
      all_.push_back({1, column.count, column.has_missing});
      starts_.push_back(starts_.back() + divide_up(column.count + 1, 64) * 64);
    }
  }

  std::size_t row_bytes() const { return starts_.back() * outputs_ * sizeof(std::int64_t); }

  void make_room(std::size_t rows) {
    jumps_.resize(rows * starts_.back() * outputs_);
    marks_.resize(rows * starts_.back() / 64);
  }

  Set all(std::uint32_t slot) const { return all_[slot]; }

  using Cut = RangeTest<std::uint32_t>;
  static auto side_finder(std::uint32_t /*column*/, Cut cut) {
    return [cut](std::size_t /*row*/) { return cut; };
  }
  // Never reached: a column with splits by set is no step function.
  static auto side_finder(std::uint32_t column, SetTest /*test*/) {
    return side_finder(column, Cut{0, 0});
  }
  static Set left_part(Set set, Cut cut) {
    return {set.begin, std::min(set.end, cut.low + cut.size), set.missing & ~cut.low};
  }
  static Set right_part(Set set, Cut cut) {
    return {std::max(set.begin, cut.low + cut.size), set.end, set.missing & cut.low};
  }

  void prefetch(std::size_t slot, std::size_t row, Set set) const {
    const std::int64_t* first = jumps_.data() + row * starts_.back() + starts_[slot];
    __builtin_prefetch(first + set.begin, 1);
    __builtin_prefetch(first + set.end, 1);
  }

  auto adder() {
    return
        [this](std::size_t slot, BlockRow row, Set set, std::size_t output, std::int64_t change) {
          const std::size_t first = row * starts_.back() + starts_[slot];
          const auto add_range = [&](std::size_t begin, std::size_t end) {
            jumps_[begin * outputs_ + output] += change;
            jumps_[end * outputs_ + output] -= change;
            marks_[begin / 64] |= std::uint64_t{1} << (begin % 64);
            marks_[end / 64] |= std::uint64_t{1} << (end % 64);
          };
          if (set.begin < set.end) add_range(first + set.begin, first + set.end);
          if (set.missing != 0) add_range(first, first + 1);
        };
  }

  // Calls `step(bin, jumps)` for each bin at which a row's sums jump, in order, and clears them.
  template <typename Step>
  void drain(std::size_t slot, std::size_t row, const Step& step) {
    const std::size_t first = row * starts_.back() + starts_[slot];
    const std::size_t last = row * starts_.back() + starts_[slot + 1];
    for (std::size_t word = first / 64; word < last / 64; ++word) {
      for (std::uint64_t bits = std::exchange(marks_[word], 0); bits != 0; bits &= bits - 1) {
        const std::size_t cell = word * 64 + static_cast<std::size_t>(__builtin_ctzll(bits));
        std::int64_t* jumps = jumps_.data() + cell * outputs_;
        step(static_cast<std::uint32_t>(cell - first), jumps);
        for (std::size_t output = 0; output < outputs_; ++output) jumps[output] = 0;
      }
    }
  }

 private:
  std::size_t outputs_;
  std::vector<std::size_t> starts_;
  std::vector<Set> all_;
  std::vector<std::int64_t> jumps_;   // by row, cell and output
  std::vector<std::uint64_t> marks_;  // a bit per row and cell: whether it has a jump
};

}  // namespace featsift

#endif
