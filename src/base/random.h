#ifndef FEATSIFT_BASE_RANDOM_H
#define FEATSIFT_BASE_RANDOM_H

#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/checkpoint.h"

namespace featsift {

// SplitMix64's finaliser: a bijection in which every input bit moves every output bit.
inline std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31U);
}

// A stream named by (seed, first, second), such as (seed, round, tree). The standard library's
// distributions differ between compilers, so the bounded draw and the shuffle are defined here.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t first, std::uint64_t second = 0)
      : state_(mix_bits(mix_bits(mix_bits(seed + kStep) + first) + second)) {}

  std::uint64_t next() { return mix_bits(state_ += kStep); }

  // Uniform on [0, bound), without bias (Lemire's multiply and reject). `bound` is positive.
  std::uint32_t below(std::uint32_t bound) {
    std::uint64_t product = (next() >> 32U) * bound;
    if (static_cast<std::uint32_t>(product) < bound) {
      const std::uint32_t rejected = (0U - bound) % bound;
      while (static_cast<std::uint32_t>(product) < rejected) product = (next() >> 32U) * bound;
    }
    return static_cast<std::uint32_t>(product >> 32U);
  }

  template <typename Value>
  void shuffle(Value* values, std::size_t count) {
    for (std::size_t left = count; left > 1; --left) {
      checkpoint_at(left);
      std::swap(values[left - 1], values[below(static_cast<std::uint32_t>(left))]);
    }
  }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15ULL;
  std::uint64_t state_;
};

}  // namespace featsift

#endif
