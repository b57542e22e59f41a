#ifndef FEATSIFT_LINEAR_VECTORS_H
#define FEATSIFT_LINEAR_VECTORS_H

// Armadillo would hand these to the BLAS, which is slower on most machines and has its own threads.

#include <cstddef>
#include <utility>
#include <vector>

#include "base/simd.h"

namespace featsift {

// The sum is taken in the same order on any processor.
template <typename Value>
double dot(const Value* left, const Value* right, std::size_t count) {
  constexpr std::size_t kRun = 128 / sizeof(Value);
  double total = 0;
  run_vectorised([=, &total](auto registers) {
    using Values = Vector<Value, decltype(registers)>;
    constexpr std::size_t kWidth = kLanesOf<Values>;
    Values sums[kRun / kWidth] = {};
    std::size_t first = 0;
    for (; first + kRun <= count; first += kRun) {
      unroll(std::make_index_sequence<kRun / kWidth>(), [&](auto part) {
        Values a;
        Values b;
        load_vector(left + first + part * kWidth, a);
        load_vector(right + first + part * kWidth, b);
        sums[part] += a * b;
      });
    }
    constexpr std::size_t kQuarter = kRun / kWidth / 4;
    Value sum = 0;
    unroll(std::make_index_sequence<kQuarter>(), [&](auto part) {
      const Values folded = (sums[part] + sums[part + kQuarter]) +
                            (sums[part + 2 * kQuarter] + sums[part + 3 * kQuarter]);
      for (std::size_t lane = 0; lane < kWidth; ++lane) sum += folded[lane];
    });
    for (; first < count; ++first) sum += left[first] * right[first];
    total = sum;
  });
  return total;
}

template <typename Value>
double dot(const std::vector<Value>& left, const std::vector<Value>& right) {
  return dot(left.data(), right.data(), left.size());
}

// Adds `factor` times `values` to `out`.
template <typename Value>
void add_scaled(const Value* values, double factor, Value* out, std::size_t count) {
  run_vectorised([=](auto registers) {
    using Values = Vector<Value, decltype(registers)>;
    constexpr std::size_t kWidth = kLanesOf<Values>;
    const auto scale = static_cast<Value>(factor);
    const Value* from = values;
    Value* to = out;
    std::size_t left = count;
    for (; left >= 4 * kWidth; left -= 4 * kWidth) {
      unroll(std::make_index_sequence<4>(), [&](auto /*part*/) {
        Values added;
        Values sums;
        load_vector(std::exchange(from, from + kWidth), added);
        load_vector(to, sums);
        store_vector(sums + added * scale, std::exchange(to, to + kWidth));
      });
    }
    for (std::size_t at = 0; at < left; ++at) to[at] += from[at] * scale;
  });
}

template <typename Value>
void add_scaled(const std::vector<Value>& values, double factor, std::vector<Value>& out) {
  add_scaled(values.data(), factor, out.data(), out.size());
}

}  // namespace featsift

#endif
