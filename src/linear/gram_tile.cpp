#include "linear/gram_tile.h"

#include <cstring>

#include "base/simd.h"

namespace featsift {
namespace {

using Pair = double __attribute__((vector_size(2 * sizeof(double))));

// Eight running sums, named one by one so that they stay in registers.
template <typename Vector>
void multiply_with(const double* left, const double* right, std::size_t depth, double* tile) {
  constexpr std::size_t kWidth = sizeof(Vector) / sizeof(double);
  for (std::size_t i = 0; i < kPanel; i += 2 * kWidth) {
    for (std::size_t j = 0; j < kPanel; j += 4) {
      Vector low0{}, low1{}, low2{}, low3{}, high0{}, high1{}, high2{}, high3{};
      for (std::size_t at = 0; at < depth * kPanel; at += kPanel) {
        Vector low;
        Vector high;
        std::memcpy(&low, left + at + i, sizeof low);
        std::memcpy(&high, left + at + i + kWidth, sizeof high);
        const double* factors = right + at + j;
        low0 += low * factors[0];
        high0 += high * factors[0];
        low1 += low * factors[1];
        high1 += high * factors[1];
        low2 += low * factors[2];
        high2 += high * factors[2];
        low3 += low * factors[3];
        high3 += high * factors[3];
      }
      const Vector sums[4][2] = {{low0, high0}, {low1, high1}, {low2, high2}, {low3, high3}};
      for (std::size_t step = 0; step < 4; ++step) {
        std::memcpy(tile + (j + step) * kPanel + i, sums[step], sizeof sums[step]);
      }
    }
  }
}

}  // namespace

Tile multiply_panels(const double* left, const double* right, std::size_t depth) {
  Tile tile;
#if FEATSIFT_HAS_AVX2
  using Quad = double __attribute__((vector_size(4 * sizeof(double))));
  if (cpu_has_avx2()) {
    run_with_avx2([=, &tile] { multiply_with<Quad>(left, right, depth, tile.data()); });
    return tile;
  }
#endif
  multiply_with<Pair>(left, right, depth, tile.data());
  return tile;
}

}  // namespace featsift
