#include "base/exp.h"

#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/simd.h"

namespace featsift {
namespace {

constexpr std::size_t kWidth = 4;
using Reals = double __attribute__((vector_size(kWidth * sizeof(double))));
using Bits = std::uint64_t __attribute__((vector_size(sizeof(Reals))));

// exp(x) = 2^k exp(r) with |r| <= log(2) / 2, where 13 terms of the series reach full precision.
void exponentiate_four(Reals& x) {
  constexpr double kRounder = 0x1.8p52;  // adding it leaves k in the lowest bits
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
  constexpr double kLargest = 700;
  const Reals shifted = x * 0x1.71547652b82fep0 + kRounder;
  const Reals k = shifted - kRounder;
  const Reals r = x - k * kLog2High - k * kLog2Low;
  const Reals r2 = r * r;
  const Reals r4 = r2 * r2;
  const Reals low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const Reals middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const Reals high = (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600);
  Reals result = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  Bits power;
  Bits bits;
  std::memcpy(&power, &shifted, sizeof power);
  std::memcpy(&bits, &result, sizeof bits);
  bits += power << 52U;
  std::memcpy(&result, &bits, sizeof result);
  const auto is_plain = x * x < kLargest * kLargest;
  if ((is_plain[0] & is_plain[1] & is_plain[2] & is_plain[3]) == 0) {
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      if (is_plain[lane] == 0) result[lane] = std::exp(x[lane]);
    }
  }
  x = result;
}

template <typename Change>
void change_in_fours(double* values, std::size_t count, const Change& change) {
  run_vectorised([&] {
    const auto change_some = [&](double* first, std::size_t size) {
      Reals four{};
      std::memcpy(&four, first, size * sizeof(double));
      change(four);
      std::memcpy(first, &four, size * sizeof(double));
    };
    std::size_t at = 0;
    for (; at + kWidth <= count; at += kWidth) change_some(values + at, kWidth);
    if (at < count) change_some(values + at, count - at);
  });
}

}  // namespace

void exponentiate(double* values, std::size_t count) {
  change_in_fours(values, count, [](Reals& x) { exponentiate_four(x); });
}

void apply_logistic(double* values, std::size_t count) {
  change_in_fours(values, count, [](Reals& x) {
    x = -x;
    exponentiate_four(x);
    x = 1 / (1 + x);
  });
}

}  // namespace featsift
