#ifndef FEATSIFT_LINEAR_ROW_BASIS_H
#define FEATSIFT_LINEAR_ROW_BASIS_H

#include <RcppArmadillo.h>

#include "base/parallel.h"

namespace featsift {

// Ridge coefficients lie in the span of the rows. So a wide matrix can be fitted as its rows'
// coordinates in an orthonormal basis of that span, which form a square matrix.

// Those coordinates: a lower triangle, with a column of zeros for a row that earlier ones span.
arma::mat row_coordinates(const arma::mat& wide, Workers& workers);

// Turns coefficients of `coordinates`, the first rows of `fitted`, into those of `wide`.
arma::mat wide_coefficients(const arma::mat& wide, const arma::mat& coordinates,
                            const arma::mat& fitted, Workers& workers);

}  // namespace featsift

#endif
