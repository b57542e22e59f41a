#include "linear/thin_product.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "base/buffer.h"
#include "base/simd.h"

namespace featsift {
namespace {

constexpr std::size_t kWidth = 4;
using Reals = double __attribute__((vector_size(kWidth * sizeof(double))));

constexpr std::size_t kBundle = 4;  // columns of `x` that are taken together
constexpr std::make_index_sequence<kBundle> kEachColumn;
constexpr std::size_t kBlockRows = 512;           // of a bundle, to stay in the first cache
constexpr std::size_t kItemProducts = 1U << 16U;  // enough work to be worth a thread

// Fills a reference, because how a wide vector is returned depends on the instruction set.
void load(Reals& target, const double* source, std::size_t size) {
  target = Reals{};
  std::memcpy(&target, source, size * sizeof(double));
}

template <typename Matrix>
auto* column_of(Matrix& matrix, std::size_t index) {
  return matrix.memptr() + index * matrix.n_rows;
}

// Some rows of a few columns. Past the last column, the last one stands in.
struct Bundle {
  Bundle(const arma::mat& x, std::size_t first, std::size_t begin, std::size_t end)
      : used(std::min(kBundle, x.n_cols - first)),
        rows(std::min<std::size_t>(end, x.n_rows) - begin) {
    for (std::size_t at = 0; at < kBundle; ++at) {
      columns[at] = column_of(x, first + std::min(at, used - 1)) + begin;
    }
  }

  // Calls `step(row, size)` on runs of kWidth rows, and then on the rest.
  template <typename Step>
  void for_each_run(const Step& step) const {
    std::size_t row = 0;
    for (; row + kWidth <= rows; row += kWidth) step(row, kWidth);
    for (; row < rows; ++row) step(row, 1);
  }

  void add_combination(const double* factors, double* out) const {
    std::array<double, kBundle> own{};
    unroll(kEachColumn, [&](std::size_t at) { own[at] = at < used ? factors[at] : 0; });
    for_each_run([&](std::size_t row, std::size_t size) {
      Reals sums;
      load(sums, out + row, size);
      unroll(kEachColumn, [&](std::size_t at) {
        Reals values;
        load(values, columns[at] + row, size);
        sums += values * own[at];
      });
      std::memcpy(out + row, &sums, size * sizeof(double));
    });
  }

  void add_dot_products(const double* other, double* out) const {
    Reals sums[kBundle] = {};
    for_each_run([&](std::size_t row, std::size_t size) {
      Reals factors;
      load(factors, other + row, size);
      unroll(kEachColumn, [&](std::size_t at) {
        Reals values;
        load(values, columns[at] + row, size);
        sums[at] += values * factors;
      });
    });
    unroll(kEachColumn, [&](std::size_t at) {
      if (at < used) out[at] += (sums[at][0] + sums[at][1]) + (sums[at][2] + sums[at][3]);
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
  const std::size_t height = divide_up(std::max(even, worthwhile), kWidth) * kWidth;
  workers.for_each(divide_up(x.n_rows, height), [&](std::size_t item, std::size_t /*worker*/) {
    const std::size_t begin = item * height;
    run_vectorised([&] {
      for (std::size_t first = 0; first < x.n_cols; first += kBundle) {
        const Bundle bundle(x, first, begin, begin + height);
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
    run_vectorised([&] {
      for (std::size_t begin = 0; begin < x.n_rows; begin += kBlockRows) {
        for (std::size_t first = item * width; first < end; first += kBundle) {
          const Bundle bundle(x, first, begin, begin + kBlockRows);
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
