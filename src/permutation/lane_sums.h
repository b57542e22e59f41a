#ifndef FEATSIFT_PERMUTATION_LANE_SUMS_H
#define FEATSIFT_PERMUTATION_LANE_SUMS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/simd.h"

namespace featsift {

// Sums are added to four at once.
constexpr std::size_t kLanesPerAdd = 4;

// Each pattern of four bits, with every bit widened to 64.
alignas(32) inline constexpr auto kChosenLanes = [] {
  std::array<std::array<std::int64_t, kLanesPerAdd>, 16> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t lane = 0; lane < kLanesPerAdd; ++lane) {
      table[bits][lane] = -static_cast<std::int64_t>((bits >> lane) & 1U);
    }
  }
  return table;
}();

// Adds `value` to those of `kCount` sums whose bit is set, without a branch. They may wrap around.
template <std::size_t kCount, typename Registers>
void add_to_lanes(std::int64_t* sums, std::uint64_t bits, std::int64_t value) {
  using Sums = Vector<std::uint64_t, Registers>;
  unroll(std::make_index_sequence<kCount / kLanesOf<Sums>>(), [&](std::size_t part) {
    const std::size_t lane = part * kLanesOf<Sums>;
    const std::size_t place = lane % kLanesPerAdd;
    Sums values;
    Sums chosen;
    load_vector(sums + lane, values);
    load_vector(&kChosenLanes[(bits >> (lane - place)) & 15U][place], chosen);
    values += chosen & static_cast<std::uint64_t>(value);
    store_vector(values, sums + lane);
  });
}

}  // namespace featsift

#endif
