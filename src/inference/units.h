#ifndef FEATSIFT_INFERENCE_UNITS_H
#define FEATSIFT_INFERENCE_UNITS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "metric/ranking.h"
#include "permutation/row_sample.h"

namespace featsift {

// A result keeps its influence in this many blocks of units, so that it can be paired with another.
constexpr std::size_t kBlocks = 20;

// The block of each of `count` units. The deal is even, and the same in every call.
std::vector<std::uint8_t> deal_blocks(std::size_t count);

// How an estimate would vary from one sample of units to the next.
struct Spread {
  double variance = 0;
  double third = 0;         // its third central moment
  double fourth = 0;        // the sum of the units' fourth powers
  double row_variance = 0;  // its variance if each row were a unit
  std::array<double, kBlocks> blocks{};
};

// The independent units, such as subjects, among which the rows' influences are summed.
class Units {
 public:
  // `codes` is empty if each of the table's `rows` is a unit, or else each row's unit from 0. An
  // estimate is a mean over the positions in one of the `segments`, though any row may have an
  // influence on it.
  Units(const std::vector<int>& codes, std::size_t rows, const std::vector<WeightedRows>& segments,
        const RowSample& receivers);

  std::size_t of(std::size_t row) const { return of_row_.empty() ? row : of_row_[row]; }

  // The moments that the jackknife over units would give. NaN if the segment has only one unit.
  Spread moments(std::size_t segment, const double* influence) const;

 private:
  std::vector<std::uint32_t> of_row_;
  std::size_t count_;
  std::vector<std::uint8_t> blocks_;
  // By segment and unit. A unit pulls the estimate towards itself, which hides part of its spread.
  std::vector<std::vector<double>> factors_;
};

}  // namespace featsift

#endif
