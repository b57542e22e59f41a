#include "linear/thin_product.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "base/buffer.h"
#include "base/simd.h"

namespace featsift {
namespace {

// A dot product is summed in this many lanes, whatever the width of a vector.
constexpr std::size_t kRun = 4;
constexpr std::size_t kBundle = 4;  // columns of `x` that are taken together
constexpr std::make_index_sequence<kBundle> kEachColumn;
constexpr std::size_t kBlockRows = 512;           // of a bundle, to stay in the first cache
constexpr std::size_t kItemProducts = 1U << 16U;  // enough work to be worth a thread

template <typename Matrix>
auto* column_of(Matrix& matrix, std::size_t index) {
  return matrix.memptr() + index * matrix.n_rows;
}

// Some rows of a few columns. Past the last column, the last one stands in.
template <typename Registers>
struct Bundle {
  using Reals = Vector<double, Registers>;
  static constexpr std::size_t kWidth = kLanesOf<Reals>;

  Bundle(const arma::mat& x, std::size_t first, std::size_t begin, std::size_t end)
      : used(std::min<std::size_t>(kBundle, x.n_cols - first)),
        rows(std::min<std::size_t>(end, x.n_rows) - begin) {
    for (std::size_t at = 0; at < kBundle; ++at) {
      columns[at] = column_of(x, first + std::min(at, used - 1)) + begin;
    }
  }

  void add_combination(const double* factors, double* out) const {
    std::array<double, kBundle> own{};
    unroll(kEachColumn, [&](std::size_t at) { own[at] = at < used ? factors[at] : 0; });
    const auto add_at = [&](std::size_t row, auto& sums) {
      load_vector(out + row, sums);
      unroll(kEachColumn, [&](std::size_t at) {
        auto values = sums;
        load_vector(columns[at] + row, values);
        sums += values * own[at];
      });
      store_vector(sums, out + row);
    };
    std::size_t row = 0;
    for (Reals sums; row + kWidth <= rows; row += kWidth) add_at(row, sums);
    for (double sum = 0; row < rows; ++row) add_at(row, sum);
  }

  void add_dot_products(const double* other, double* out) const {
    Reals sums[kBundle][kRun / kWidth] = {};
    std::size_t row = 0;
    for (; row + kRun <= rows; row += kRun) {
      unroll(std::make_index_sequence<kRun / kWidth>(), [&](std::size_t part) {
        Reals factors;
        load_vector(other + row + part * kWidth, factors);
        unroll(kEachColumn, [&](std::size_t at) {
          Reals values;
          load_vector(columns[at] + row + part * kWidth, values);
          sums[at][part] += values * factors;
        });
      });
    }
    unroll(kEachColumn, [&](std::size_t at) {
      const auto lane = [&](std::size_t index) { return sums[at][index / kWidth][index % kWidth]; };
      double first = lane(0);
      for (std::size_t rest = row; rest < rows; ++rest) first += columns[at][rest] * other[rest];
      if (at < used) out[at] += (first + lane(1)) + (lane(2) + lane(3));
    });
  }

  std::array<const double*, kBundle> columns;
  std::size_t used;
  std::size_t rows;
};

}  // namespace

void add_product(const arma::mat& x, const arma::mat& thin, arma::mat& out, Workers& workers) {
  const std::size_t worthwhile = kItemProducts / (std::size_t{x.n_cols} * out.n_cols + 1) + 1;
  const std::size_t even = std::min(kBlockRows, divide_up(x.n_rows, workers.threads()));
  const std::size_t height = round_up(std::max(even, worthwhile), kRun);
  workers.for_each(divide_up(x.n_rows, height), [&](std::size_t item, std::size_t /*worker*/) {
    const std::size_t begin = item * height;
    run_vectorised([&](auto registers) {
      for (std::size_t first = 0; first < x.n_cols; first += kBundle) {
        const Bundle<decltype(registers)> bundle(x, first, begin, begin + height);
        for (std::size_t output = 0; output < out.n_cols; ++output) {
          bundle.add_combination(column_of(thin, output) + first, column_of(out, output) + begin);
        }
        if (first % 1024 == 0) checkpoint();
      }
    });
  });
}

void add_transposed_product(const arma::mat& x, const arma::mat& thin, arma::mat& out,
                            Workers& workers) {
  const std::size_t width =
      divide_up(kItemProducts / (std::size_t{x.n_rows} * out.n_cols) + 1, 2 * kBundle) * 2 *
      kBundle;
  workers.for_each(divide_up(x.n_cols, width), [&](std::size_t item, std::size_t /*worker*/) {
    const std::size_t end = std::min<std::size_t>(x.n_cols, (item + 1) * width);
    run_vectorised([&](auto registers) {
      for (std::size_t begin = 0; begin < x.n_rows; begin += kBlockRows) {
        for (std::size_t first = item * width; first < end; first += kBundle) {
          const Bundle<decltype(registers)> bundle(x, first, begin, begin + kBlockRows);
          for (std::size_t output = 0; output < out.n_cols; ++output) {
            bundle.add_dot_products(column_of(thin, output) + begin,
                                    column_of(out, output) + first);
          }
        }
        if (begin % (64 * kBlockRows) == 0) checkpoint();
      }
    });
  });
}

}  // namespace featsift
