#include "linear/row_basis.h"

#include <cmath>
#include <cstddef>
#include <vector>

#include "linear/gram.h"
#include "linear/ridge_factor.h"
#include "linear/thin_product.h"

namespace featsift {

arma::mat row_coordinates(const arma::mat& wide, Workers& workers) {
  constexpr double kRounding = 1e-11;  // relative to the row's sum of squares
  const arma::uword rows = wide.n_rows;
  PanelCholesky gram(rows);
  cross_product(
      wide.n_cols, rows,
      [&](std::size_t row, std::size_t begin, std::size_t end, double* out) {
        for (std::size_t column = begin; column < end; ++column)
          *out++ = wide.mem[column * rows + row];
      },
      [&](std::size_t left, std::size_t right, const Tile& tile) {
        gram.add(left, right, tile, 1);
      },
      workers);
  std::vector<double> floors(count_panels(rows) * kPanel, HUGE_VAL);
  for (arma::uword row = 0; row < rows; ++row) floors[row] = kRounding * gram(row, row);
  gram.factor(floors, workers);
  arma::mat coordinates(rows, rows, arma::fill::zeros);
  for (arma::uword column = 0; column < rows; ++column) {
    for (arma::uword row = column; row < rows; ++row) coordinates(row, column) = gram(row, column);
  }
  return coordinates;
}

arma::mat wide_coefficients(const arma::mat& wide, const arma::mat& coordinates,
                            const arma::mat& fitted, Workers& workers) {
  const arma::uword rows = wide.n_rows;
  // Back substitution gives each row's share in the coefficients.
  arma::mat shares(rows, fitted.n_cols, arma::fill::zeros);
  for (arma::uword output = 0; output < fitted.n_cols; ++output) {
    checkpoint();
    for (arma::uword row = rows; row-- > 0;) {
      if (coordinates(row, row) == 0) continue;
      double rest = fitted(row, output);
      for (arma::uword later = row + 1; later < rows; ++later) {
        rest -= coordinates(later, row) * shares(later, output);
      }
      shares(row, output) = rest / coordinates(row, row);
    }
  }
  arma::mat coefficients(wide.n_cols, fitted.n_cols, arma::fill::zeros);
  add_transposed_product(wide, shares, coefficients, workers);
  return coefficients;
}

}  // namespace featsift
