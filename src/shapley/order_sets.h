#ifndef FEATSIFT_SHAPLEY_ORDER_SETS_H
#define FEATSIFT_SHAPLEY_ORDER_SETS_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "base/simd.h"
#include "permutation/tree_walk.h"
#include "shapley/chains.h"

namespace featsift {

// The bins of the players' columns, row after row, since a chain reads whole rows at random.
template <typename Bin>
struct MovedBins {
  // `columns` has each player's.
  MovedBins(const Ensemble& ensemble, const std::vector<ColumnSet>& columns, std::size_t rows)
      : place_of_column(ensemble.columns().size()) {
    ColumnSet all;
    for (std::size_t player = 0; player < columns.size(); ++player) {
      all.insert(all.end(), columns[player].begin(), columns[player].end());
      players.resize(all.size(), player);
    }
    bins.resize(rows * all.size());
    for (std::size_t place = 0; place < all.size(); ++place) {
      place_of_column[all[place]] = place;
      ensemble.columns()[all[place]].read(nullptr, 0, rows, &bins[place], all.size());
      checkpoint();
    }
  }

  const Bin* of_row(std::size_t row) const { return bins.data() + row * players.size(); }

  std::vector<std::size_t> place_of_column;
  std::vector<std::size_t> players;  // by place
  std::vector<Bin> bins;
};

// For TreeWalk, whose rows are here chains: a range of steps in each lane. A split sends the steps
// up to its player's place the donor's way, and the later ones the row's way. So a range stays a
// range, and one descent finds every step's leaf. It ends early only on the side that the row does
// not take, which is the same in all lanes.
template <typename Bin>
class OrderSets {
 public:
  static constexpr std::size_t kMostSteps = INT16_MAX;
  static_assert(kChainLanes == kLanesOf<Shorts>);

  struct Set {
    // A vector would pad a stray to twice its size.
    std::array<std::int16_t, kChainLanes> begins;
    std::int16_t end;
    std::int16_t is_filled;
    explicit operator bool() const { return is_filled != 0; }
  };

  // The steps that can go to one side of a split.
  struct Side {
    Shorts begins;
    std::int16_t end;
  };
  struct Split {
    Side left;
    Side right;
  };

  // Reads chains [begin, end).
  void load(const MovedBins<Bin>& moved, std::size_t outputs, const Chains& chains,
            std::size_t begin, std::size_t end) {
    moved_ = &moved;
    count_ = end - begin;
    steps_ = chains.steps;
    outputs_ = outputs;
    jumps_.assign(count_ * outputs_ * series_size(), 0);
    values_.reserve(moved.players.size() * count_ * kFields);
    for (std::size_t chain = begin; chain < end; ++chain) {
      std::array<const Bin*, kOwnBin + 1> rows;
      for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
        rows[lane] = moved.of_row(chains.donors[chain * kChainLanes + lane]);
      }
      rows[kOwnBin] = moved.of_row(chains.rows[chain]);
      for (std::size_t place = 0; place < moved.players.size(); ++place) {
        Bin* fields = &values_[(place * count_ + chain - begin) * kFields];
        unroll(std::make_index_sequence<kOwnBin + 1>(),
               [&](std::size_t field) { fields[field] = rows[field][place]; });
        fields[kFirstOwnStep] = static_cast<Bin>(chains.place(chain, moved.players[place]) + 1);
      }
    }
  }

  Set all(std::uint32_t /*slot*/) const { return {{}, static_cast<std::int16_t>(steps_), 1}; }

  template <typename Test>
  auto side_finder(std::uint32_t column, Test test) const {
    const Bin* values = &values_[moved_->place_of_column[column] * count_ * kFields];
    return [values, test](std::size_t chain) -> Split {
      const Bin* own = values + chain * kFields;
      const auto step = static_cast<std::int16_t>(own[kFirstOwnStep]);
      const Shorts donors_left = passing(own, test);
      // All of a step's bits but the sign, if the row goes left. A branch could not be predicted.
      const int row_left = -static_cast<int>(test(own[kOwnBin])) & INT16_MAX;
      return {{~donors_left & step, static_cast<std::int16_t>(step | row_left)},
              {donors_left & step, static_cast<std::int16_t>(step | (row_left ^ INT16_MAX))}};
    };
  }
  static Set left_part(const Set& set, const Split& split) { return part(set, split.left); }
  static Set right_part(const Set& set, const Split& split) { return part(set, split.right); }

  template <typename Use>
  void with_adder(const Use& use) {
    run_vectorised([&] { use(Adder{jumps_.data(), outputs_, series_size()}); });
  }

  // Writes one output's sum for each cell of a chain, given the row's `own` sum.
  void read(std::size_t chain, std::size_t output, std::int64_t own, double unit,
            double* sums) const {
    const Jump* jumps = &jumps_[(chain * outputs_ + output) * series_size()];
    std::array<Jump, kChainLanes> lanes{};
    auto shared = static_cast<Jump>(own);
    for (std::size_t step = 0; step < steps_; ++step, jumps += kStepJumps) {
      shared += jumps[kChainLanes];
      for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
        lanes[lane] += jumps[lane];
        *sums++ = static_cast<double>(static_cast<std::int64_t>(shared + lanes[lane])) * unit;
      }
    }
  }

 private:
  // Starts and ends are summed apart, and may wrap around until they are added together.
  using Jump = std::uint64_t;

  // What a chain has for each column, after its donors' bins.
  static constexpr std::size_t kOwnBin = kChainLanes;
  static constexpr std::size_t kFirstOwnStep = kChainLanes + 1;
  static constexpr std::size_t kFields = kChainLanes + 2;
  // A step has a jump for each lane, and one for all.
  static constexpr std::size_t kStepJumps = kChainLanes + 1;

  struct Adder {
    void prefetch(std::size_t /*slot*/, BlockRow chain, const Set& set) const {
      __builtin_prefetch(jumps + chain * series + static_cast<std::size_t>(set.end) * kStepJumps,
                         1);
    }

    void operator()(std::size_t /*slot*/, BlockRow chain, const Set& set, std::size_t output,
                    std::int64_t change) const {
      Jump* own = jumps + (chain * outputs + output) * series;
      own[static_cast<std::size_t>(set.end) * kStepJumps + kChainLanes] -=
          static_cast<Jump>(change);
      unroll(std::make_index_sequence<kChainLanes>(), [&](std::size_t lane) {
        own[static_cast<std::size_t>(set.begins[lane]) * kStepJumps + lane] +=
            static_cast<Jump>(change);
      });
    }

    Jump* jumps;
    std::size_t outputs;
    std::size_t series;
  };

  std::size_t series_size() const { return (steps_ + 1) * kStepJumps; }

  // All bits are set in each lane whose bin passes the test.
  template <typename Test>
  static Shorts passing(const Bin* bins, Test test) {
    if constexpr (std::is_same_v<Test, RangeTest<std::uint16_t>>) {
      Vector<std::uint16_t, NarrowRegisters> lanes;
      load_vector(bins, lanes);
      return lanes - test.low < test.size;
    } else {
      Shorts lanes{};
      for (std::size_t lane = 0; lane < kChainLanes; ++lane)
        lanes[lane] = test(bins[lane]) ? -1 : 0;
      return lanes;
    }
  }

  // An empty lane begins at the end, so that its two jumps cancel.
  static Set part(const Set& set, const Side& side) {
    Set result;
    result.end = std::min(set.end, side.end);
    const Shorts ends = Shorts{} + result.end;
    Shorts begins;
    load_vector(set.begins.data(), begins);
    begins = begins > side.begins ? begins : side.begins;
    const Shorts filled = begins < ends;
    store_vector(Shorts(begins < ends ? begins : ends), result.begins.data());
    result.is_filled = static_cast<std::int16_t>(true_lanes(filled, Shorts{}));
    return result;
  }

  const MovedBins<Bin>* moved_ = nullptr;
  std::size_t count_ = 0;
  std::size_t steps_ = 0;
  std::size_t outputs_ = 0;
  Buffer<Bin> values_;       // by moved column, chain and field
  std::vector<Jump> jumps_;  // by chain, output, step and lane
};

}  // namespace featsift

#endif
