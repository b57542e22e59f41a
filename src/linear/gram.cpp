#include "linear/gram.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/simd.h"

namespace featsift {
namespace {

constexpr std::size_t kDepth = 256;            // rows of two panels that fit the first cache
constexpr std::size_t kBlock = 8;              // panels along each side of one item of work
constexpr std::size_t kSlabCells = 1U << 19U;  // values that are packed at once

// Eight running sums, named one by one so that they stay in registers.
template <typename Reals>
void multiply_with(const double* left, const double* right, std::size_t depth, double* tile) {
  constexpr std::size_t kWidth = kLanesOf<Reals>;
  for (std::size_t i = 0; i < kPanel; i += 2 * kWidth) {
    for (std::size_t j = 0; j < kPanel; j += 4) {
      Reals low0{}, low1{}, low2{}, low3{}, high0{}, high1{}, high2{}, high3{};
      for (std::size_t at = 0; at < depth * kPanel; at += kPanel) {
        Reals low;
        Reals high;
        load_vector(left + at + i, low);
        load_vector(left + at + i + kWidth, high);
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
      const Reals sums[4][2] = {{low0, high0}, {low1, high1}, {low2, high2}, {low3, high3}};
      for (std::size_t step = 0; step < 4; ++step) {
        store_vector(sums[step], tile + (j + step) * kPanel + i);
      }
    }
  }
}

void pack_panel(const ReadColumn& read, std::size_t first_column, std::size_t columns,
                std::size_t first_row, std::size_t rows, double* panel) {
  std::array<std::array<double, kDepth>, kPanel> values;
  for (std::size_t lane = columns; lane < kPanel; ++lane) values[lane].fill(0);
  for (std::size_t begin = 0; begin < rows; begin += kDepth) {
    const std::size_t depth = std::min(kDepth, rows - begin);
    for (std::size_t lane = 0; lane < columns; ++lane) {
      read(first_column + lane, first_row + begin, first_row + begin + depth, values[lane].data());
    }
    for (std::size_t at = 0; at < depth; ++at) {
      for (std::size_t lane = 0; lane < kPanel; ++lane) *panel++ = values[lane][at];
    }
  }
}

}  // namespace

Tile multiply_panels(const double* left, const double* right, std::size_t depth) {
  Tile tile;
  run_vectorised([=, &tile](auto registers) {
    multiply_with<Vector<double, decltype(registers)>>(left, right, depth, tile.data());
  });
  return tile;
}

void cross_product(std::size_t rows, std::size_t columns, const ReadColumn& read,
                   const AddTile& add, Workers& workers) {
  if (columns == 0) return;
  const std::size_t panels = count_panels(columns);
  const std::size_t blocks = divide_up(panels, kBlock);
  const std::size_t most_rows = (kSlabCells / (panels * kPanel * kDepth) + 1) * kDepth;
  std::vector<double> slab(panels * kPanel * std::min(rows, most_rows));
  for (std::size_t first_row = 0; first_row < rows; first_row += most_rows) {
    const std::size_t height = std::min(most_rows, rows - first_row);
    const auto panel = [&](std::size_t index, std::size_t row) {
      return &slab[(index * height + row) * kPanel];
    };
    workers.for_each(panels, [&](std::size_t index, std::size_t /*worker*/) {
      const std::size_t first = index * kPanel;
      pack_panel(read, first, std::min(kPanel, columns - first), first_row, height,
                 panel(index, 0));
    });
    workers.for_each(blocks * blocks, [&](std::size_t item, std::size_t /*worker*/) {
      const std::size_t lefts = item % blocks * kBlock;
      const std::size_t rights = item / blocks * kBlock;
      for (std::size_t row = 0; row < height; row += kDepth) {
        for (std::size_t right = rights; right < std::min(panels, rights + kBlock); ++right) {
          for (std::size_t left = std::max(right, lefts); left < std::min(panels, lefts + kBlock);
               ++left) {
            add(left * kPanel, right * kPanel,
                multiply_panels(panel(left, row), panel(right, row),
                                std::min(kDepth, height - row)));
          }
        }
      }
    });
  }
}

}  // namespace featsift
