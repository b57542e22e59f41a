#ifndef FEATSIFT_FOREST_BLOCK_KERNELS_H
#define FEATSIFT_FOREST_BLOCK_KERNELS_H

// Scores one cut of each of a block's 16 columns at once. Every processor has vectors of 16 bytes,
// so nothing is chosen at run time.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/simd.h"
#include "forest/column_blocks.h"
#include "forest/split.h"

namespace featsift::block_kernels {

using Bytes = Vector<std::uint8_t, NarrowRegisters>;
using Words = Vector<std::int32_t, NarrowRegisters>;
using Floats = Vector<float, NarrowRegisters>;
static_assert(sizeof(Bytes) == kBlockWidth);

// A number per lane. Four bytes share a word, so shifts deal the lanes out to four vectors: part k
// holds byte k of each word.
constexpr std::size_t kParts = 4;
using Lanes = std::array<Floats, kParts>;

template <typename Step>
void for_each_part(const Step& step) {
  unroll(std::make_index_sequence<kParts>(), step);
}

inline float lane_value(const Lanes& lanes, std::size_t lane) {
  return lanes[lane % kParts][lane / kParts];
}

// Byte `part` of each word, in the order of memory, as its lowest byte.
inline Words shift_down(Bytes bytes, std::size_t part) {
  const std::size_t place = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? kParts - 1 - part : part;
  return reinterpret_cast<Words>(bytes) >> static_cast<int>(8 * place);
}

inline Bytes load_bytes(const std::uint8_t* source) {
  Bytes bytes;
  load_vector(source, bytes);
  return bytes;
}

// One block's codes for the rows of a node, and a cut for each lane.
struct CutBlock {
  const std::uint8_t* codes;
  const std::uint32_t* rows;
  Bytes cuts;

  Bytes row(std::size_t at) const { return load_bytes(codes + rows[at] * kBlockWidth); }
  Bytes goes_left(std::size_t at) const { return reinterpret_cast<Bytes>(row(at) <= cuts); }

  // How many of the rows [begin, end) go left. A byte counts to 255.
  Lanes count_left(std::size_t begin, std::size_t end) const {
    Lanes total = {};
    for (std::size_t at = begin; at < end;) {
      const std::size_t stop = std::min<std::size_t>(at + UINT8_MAX, end);
      Bytes even = {};
      Bytes odd = {};
      for (; at + 1 < stop; at += 2) {
        even -= goes_left(at);
        odd -= goes_left(at + 1);
      }
      if (at < stop) even -= goes_left(at++);
      for_each_part([&](std::size_t part) {
        total[part] += __builtin_convertvector(shift_down(even + odd, part) & UINT8_MAX, Floats);
      });
    }
    return total;
  }

  // The sum of a channel's values over its rows that go left.
  Lanes sum_left(const Channel& channel) const {
    Lanes total = {};
    Words flags[kParts];
    for_each_part([&](std::size_t part) {
      Bytes flag = {};
      for (std::size_t lane = part; lane < kBlockWidth; lane += kParts) flag[lane] = 1;
      flags[part] = reinterpret_cast<Words>(flag);
    });
    for (std::size_t at = channel.begin; at < channel.end; ++at) {
      const auto left = reinterpret_cast<Words>(goes_left(at));
      const float value = channel.values[at];
      const auto bits = reinterpret_cast<Words>(Floats{value, value, value, value});
      for_each_part([&](std::size_t part) {
        total[part] += reinterpret_cast<Floats>(((left & flags[part]) == flags[part]) & bits);
      });
    }
    return total;
  }
};

// Each cut's chi-squared statistic per degree of freedom, which averages 1 for noise in any node:
// Pearson's for classes, and the rows times the share of variance explained for numbers. It is -1
// for a cut that leaves one side empty. `class_sums` has room for each channel.
//
// `squared_weights` is null without case weights. With them, the difference between the sides
// varies by chance as the squared weights do, and so most where the heavy rows are on one side.
inline Lanes score_cuts(const CutBlock& block, const SplitTarget& target,
                        const Channel* squared_weights, Lanes* class_sums) {
  const bool is_weighted = squared_weights != nullptr;
  const auto size = static_cast<float>(target.size);
  const float weight = target.weight;
  Lanes rows = {};
  Lanes left = {};
  Lanes squares = {};
  float scale = is_weighted ? weight / squared_weights->total : size / weight;
  if (target.is_regression || is_weighted) rows = block.count_left(0, target.size);
  if (target.is_regression) {
    left = is_weighted ? block.sum_left(target.channels[1]) : rows;
    const Lanes sums = block.sum_left(target.channels[0]);
    for_each_part([&](std::size_t part) { squares[part] = sums[part] * sums[part]; });
    scale /= target.squares;
  } else {
    const std::size_t classes = target.channels.size();
    for (std::size_t label = 0; label < classes; ++label) {
      const Channel& channel = target.channels[label];
      const Lanes sums =
          is_weighted ? block.sum_left(channel) : block.count_left(channel.begin, channel.end);
      for_each_part([&](std::size_t part) { left[part] += sums[part]; });
      class_sums[label] = sums;
    }
    if (!is_weighted) rows = left;
    for (std::size_t label = 0; label < classes; ++label) {
      const float share = target.channels[label].total / weight;
      const float inverse = 1 / target.channels[label].total;
      for_each_part([&](std::size_t part) {
        const Floats excess = class_sums[label][part] - share * left[part];
        squares[part] += excess * excess * inverse;
      });
    }
    scale /= static_cast<float>(classes - 1);
  }
  // Rounding can take a side of very light rows to no weight at all.
  constexpr float kLeastBalance = 1e-6F;
  const float inverse = 1 / weight;
  const Lanes left_squares = is_weighted ? block.sum_left(*squared_weights) : Lanes{};
  Lanes scores;
  for_each_part([&](std::size_t part) {
    const Floats share = left[part] * inverse;
    Floats balance = share * (1 - share);
    if (is_weighted) {
      const Floats heavy = left_squares[part] / squared_weights->total;
      const Floats spread = heavy * (1 - share) * (1 - share) + (1 - heavy) * share * share;
      // It is never taken to be lower: where a few heavy rows decide the node's own variance, that
      // says too little about the light side.
      balance = spread > balance ? spread : balance;
    }
    const Floats score =
        scale * squares[part] / (balance > kLeastBalance ? balance : kLeastBalance);
    scores[part] = ((rows[part] > 0) & (rows[part] < size)) ? (score < size ? score : size) : -1.0F;
  });
  return scores;
}

}  // namespace featsift::block_kernels

#endif
