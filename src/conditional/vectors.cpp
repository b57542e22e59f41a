#include "conditional/vectors.h"

#include <array>
#include <cmath>
#include <numeric>

#include "base/buffer.h"
#include "base/simd.h"

namespace featsift::conditional {
namespace {

// Centring a constant leaves rounding errors of less than this share of its squares.
constexpr double kRounding = 1e-12;

// Calls `change(values, out)` on each register's worth of both.
template <typename Change>
void update(const Floats& values, Floats& out, const Change& change) {
  run_vectorised([&](auto registers) {
    using Values = Vector<float, decltype(registers)>;
    const Change local = change;
    const float* source = values.data();
    float* target = out.data();
    for (std::size_t first = 0, size = out.size(); first < size; first += kLanesOf<Values>) {
      Values read;
      Values changed;
      load_vector(source + first, read);
      load_vector(target + first, changed);
      local(read, changed);
      store_vector(changed, target + first);
    }
  });
}

}  // namespace

Floats unit_vector(const std::vector<double>& values, const std::vector<double>& is_kept) {
  Floats unit(round_up(values.size(), kFloatBlock));
  const auto fill = [&](const auto& weight) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      count += weight(row);
      sum += weight(row) * values[row];
      squares += weight(row) * values[row] * values[row];
    }
    const double mean = sum / count;
    const double spread = squares - sum * mean;
    if (!(spread > kRounding * squares)) return;
    const double scale = 1 / std::sqrt(spread);
    for (std::size_t row = 0; row < values.size(); ++row) {
      unit[row] = static_cast<float>(weight(row) * (values[row] - mean) * scale);
    }
  };
  if (is_kept.empty()) {
    fill([](std::size_t) { return 1.0; });
  } else {
    fill([&](std::size_t row) { return is_kept[row]; });
  }
  return unit;
}

double dot(const Floats& left, const Floats& right) {
  std::array<float, kFloatBlock> lanes;
  run_vectorised([&](auto registers) {
    using Values = Vector<float, decltype(registers)>;
    constexpr std::size_t kWidth = kLanesOf<Values>;
    Values sums[kFloatBlock / kWidth] = {};
    for (std::size_t first = 0; first < left.size(); first += kFloatBlock) {
      unroll(std::make_index_sequence<kFloatBlock / kWidth>(), [&](auto part) {
        Values a;
        Values b;
        load_vector(&left[first + part * kWidth], a);
        load_vector(&right[first + part * kWidth], b);
        sums[part] += a * b;
      });
    }
    store_vector(sums, lanes.data());
  });
  constexpr std::size_t kQuarter = kFloatBlock / 4;
  double total = 0;
  for (std::size_t lane = 0; lane < kQuarter; ++lane) {
    total += (lanes[lane] + lanes[lane + kQuarter]) +
             (lanes[lane + 2 * kQuarter] + lanes[lane + 3 * kQuarter]);
  }
  return total;
}

Floats multiply(const Floats& left, const Floats& right) {
  Floats products = left;
  update(right, products, [](const auto& values, auto& out) { out *= values; });
  return products;
}

void add_scaled(const Floats& values, double factor, Floats& out) {
  const auto scale = static_cast<float>(factor);
  update(values, out, [scale](const auto& added, auto& sums) { sums += added * scale; });
}

void orthonormalise(Floats& values, const std::vector<Floats>& basis) {
  // One pass leaves too much of a vector that lay close to the basis.
  for (int pass = 0; pass < 2; ++pass) {
    for (const Floats& known : basis) add_scaled(known, -dot(known, values), values);
  }
  const double squares = dot(values, values);
  Floats unit(values.size());
  if (squares > 0) add_scaled(values, 1 / std::sqrt(squares), unit);
  values = std::move(unit);
}

}  // namespace featsift::conditional
