#include "linear/cholesky.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.h"

namespace featsift {

PanelCholesky::PanelCholesky(std::size_t side)
    : panels_(count_panels(side)), values_(offset(panels_)) {}

void PanelCholesky::add_products(std::size_t rows, std::size_t columns, const ReadColumn& read,
                                 Workers& workers, double sign) {
  const auto add = [&](std::size_t left, std::size_t right, const Tile& tile) {
    add_scaled(tile.data(), sign, &(*this)(left, right), tile.size());
  };
  cross_product(rows, columns, read, add, workers);
}

void PanelCholesky::factor(std::size_t side, Workers& workers) {
  constexpr std::size_t kStep = 8;
  inverse_pivots_.resize(side);
  const std::size_t blocks = side / kPanel;
  for (std::size_t first = 0; first < blocks; first += kStep) {
    const std::size_t end = std::min(blocks, first + kStep);
    for (std::size_t own = first; own < end; ++own) {
      for (std::size_t block = first; block < own; ++block) solve(panel(own), block);
      eliminate(panel(own), own, &inverse_pivots_[own * kPanel]);
    }
    workers.for_each(panels_ - end, [&](std::size_t item, std::size_t /*worker*/) {
      for (std::size_t block = first; block < end; ++block) solve(panel(end + item), block);
    });
  }
}

void PanelCholesky::solve_back(double* values, std::size_t count) {
  for (std::size_t row = count; row-- > 0;) {
    values[row] *= inverse_pivots_[row];
    for (std::size_t column = 0; column < row; ++column) {
      values[column] -= values[row] * (*this)(row, column);
    }
  }
}

std::vector<double> PanelCholesky::inverse_panel(std::size_t index) const {
  const std::size_t side = inverse_pivots_.size();
  std::vector<double> columns(side * kPanel);
  for (std::size_t lane = 0; lane < kPanel; ++lane) {
    columns[(index * kPanel + lane) * kPanel + lane] = 1;
  }
  for (std::size_t block = index; block < side / kPanel; ++block) solve(columns.data(), block);
  return columns;
}

void PanelCholesky::eliminate(double* vectors, std::size_t block, double* pivots) const {
  const std::size_t first = block * kPanel;
  const double* own = values_.data() + offset(block);
  const Tile known = multiply_panels(vectors, own, first);
  double* values = vectors + first * kPanel;
  const double* triangle = own + first * kPanel;
  run_vectorised([&] {
    for (std::size_t step = 0; step < kPanel; ++step) {
      std::array<double, kPanel> rest;
      for (std::size_t lane = 0; lane < kPanel; ++lane) {
        rest[lane] = values[step * kPanel + lane] - known[step * kPanel + lane];
      }
      for (std::size_t earlier = 0; earlier < step; ++earlier) {
        const double factor = triangle[earlier * kPanel + step];
        for (std::size_t lane = 0; lane < kPanel; ++lane) {
          rest[lane] -= values[earlier * kPanel + lane] * factor;
        }
      }
      if (pivots != nullptr) {
        const double least = kPivotRounding * values[step * kPanel + step];
        pivots[step] = rest[step] > least ? 1 / std::sqrt(rest[step]) : 0;
      }
      const double inverse = inverse_pivots_[first + step];
      for (std::size_t lane = 0; lane < kPanel; ++lane) {
        values[step * kPanel + lane] = rest[lane] * inverse;
      }
    }
  });
}

}  // namespace featsift
