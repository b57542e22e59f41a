#ifndef FEATSIFT_BASE_BORUTA_ROUND_H
#define FEATSIFT_BASE_BORUTA_ROUND_H

#include <cstddef>
#include <cstdint>

#include "base/random.h"

namespace featsift {

// Names the random streams of one Boruta round. Every importance source shuffles through it, so
// all of them see the same shadows.
struct BorutaRound {
  std::uint64_t seed;
  std::uint64_t number;

  RandomStream tree_stream(std::size_t tree) const { return {seed, 2 * number, tree}; }
  RandomStream column_stream(std::uint64_t column) const { return {seed, 2 * number, ~column}; }

  // Turns a copy of a column into the round's shadow number `shadow`.
  template <typename Value>
  void shuffle(std::size_t shadow, Value* values, std::size_t rows) const {
    RandomStream(seed, 2 * number + 1, shadow).shuffle(values, rows);
  }
};

}  // namespace featsift

#endif
