#ifndef FEATSIFT_PERMUTATION_LANE_SETS_H
#define FEATSIFT_PERMUTATION_LANE_SETS_H

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/simd.h"
#include "permutation/lane_sums.h"
#include "permutation/tree_walk.h"

namespace featsift {

// One bit per lane: whether that lane's bin passes the test.
template <typename Bin, typename Test>
unsigned passing_lanes(const Bin* lanes, Test test) {
  unsigned bits = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) bits |= (test(lanes[lane]) ? 1U : 0U) << lane;
  return bits;
}

inline unsigned passing_lanes(const std::uint16_t* lanes, RangeTest<std::uint16_t> test) {
  static_assert(kLanes == 2 * kLanesOf<Shorts>);
  // SSE2 compares signed numbers only, so both sides are shifted by half the range.
  const auto low = static_cast<std::uint16_t>(test.low ^ 0x8000U);
  const auto size = static_cast<std::int16_t>(test.size ^ 0x8000U);
  const auto passing = [&](const std::uint16_t* half) -> Shorts {
    Vector<std::uint16_t, NarrowRegisters> bins;
    load_vector(half, bins);
    return reinterpret_cast<Shorts>(bins - low) < size;
  };
  return true_lanes(passing(lanes), passing(lanes + kLanes / 2));
}

inline std::size_t padded_lanes(std::size_t draws) { return round_up(draws, kLanesPerAdd); }

// For TreeWalk: the donors of up to kLanes draws, as one bit per draw.
template <typename Bin>
class LaneSets {
 public:
  using Set = std::uint32_t;

  // Reads the donors' bins for rows [begin, end) of a pass. Their changes go to `changes`, by slot,
  // output, row of the block and padded lane.
  void load(const Ensemble& ensemble, const Pass& pass, const Donors& donors, std::size_t begin,
            std::size_t end, std::int64_t* changes) {
    rows_ = end - begin;
    outputs_ = ensemble.outputs();
    lanes_ = padded_lanes(pass.draws);
    changes_ = changes;
    std::fill_n(changes, pass.groups.size() * outputs_ * rows_ * lanes_, 0);

    std::size_t moved = 0;
    for (const ColumnSet& columns : pass.columns) moved += columns.size();
    donor_bins_.reserve(moved * rows_ * kLanes);
    donor_bins_of_.resize(ensemble.columns().size());
    all_.clear();
    std::vector<std::uint32_t> scratch(rows_);
    Bin* next = donor_bins_.data();
    for (std::size_t slot = 0; slot < pass.groups.size(); ++slot) {
      const std::size_t draws = pass.draws_of(slot, donors);
      all_.push_back((1U << draws) - 1);
      for (const std::uint32_t column : pass.columns[slot]) {
        donor_bins_of_[column] = next;
        std::fill_n(next, rows_ * kLanes, 0);
        for (std::size_t lane = 0; lane < draws; ++lane) {
          const std::uint32_t* rows =
              donors.read(pass.groups[slot], pass.first_draw + lane, begin, end, scratch.data());
          ensemble.columns()[column].read(rows, 0, rows_, next + lane, kLanes);
        }
        next += rows_ * kLanes;
      }
    }
  }

  Set all(std::uint32_t slot) const { return all_[slot]; }

  template <typename Test>
  auto side_finder(std::uint32_t column, Test test) const {
    return [bins = donor_bins_of_[column], test](std::size_t row) -> Set {
      return passing_lanes(bins + row * kLanes, test);
    };
  }
  static Set left_part(Set set, Set left) { return set & left; }
  static Set right_part(Set set, Set left) { return set & ~left; }

  // The lanes are counted at compile time, which unrolls the loop over them.
  template <typename Use>
  void with_adder(const Use& use) {
    with_registers([&](auto registers) {
      using Registers = decltype(registers);
      const auto run = [&](auto add) { Registers::run([&] { use(add); }); };
      switch (lanes_ / kLanesPerAdd) {
        case 1:
          return run(Adder<1, Registers>{changes_, rows_, outputs_});
        case 2:
          return run(Adder<2, Registers>{changes_, rows_, outputs_});
        case 3:
          return run(Adder<3, Registers>{changes_, rows_, outputs_});
        default:
          return run(Adder<4, Registers>{changes_, rows_, outputs_});
      }
    });
  }

 private:
  template <std::size_t kAdds, typename Registers>
  struct Adder {
    std::int64_t* lanes_of(std::size_t series, BlockRow row) const {
      return changes + (series * rows + row) * kAdds * kLanesPerAdd;
    }

    void prefetch(std::size_t slot, BlockRow row, Set /*set*/) const {
      __builtin_prefetch(lanes_of(slot, row), 1);
      __builtin_prefetch(lanes_of(slot, row) + kAdds * kLanesPerAdd - 1, 1);
    }

    void operator()(std::size_t slot, BlockRow row, Set set, std::size_t output,
                    std::int64_t change) const {
      add_to_lanes<kAdds * kLanesPerAdd, Registers>(lanes_of(slot * outputs + output, row), set,
                                                    change);
    }

    std::int64_t* changes;
    std::size_t rows;
    std::size_t outputs;
  };

  std::size_t rows_ = 0;
  std::size_t outputs_ = 0;
  std::size_t lanes_ = 0;
  std::int64_t* changes_ = nullptr;
  std::vector<Set> all_;
  Buffer<Bin> donor_bins_;  // by moved column, row and lane
  std::vector<const Bin*> donor_bins_of_;
};

}  // namespace featsift

#endif
