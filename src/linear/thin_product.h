#ifndef FEATSIFT_LINEAR_THIN_PRODUCT_H
#define FEATSIFT_LINEAR_THIN_PRODUCT_H

// Products of a large matrix `x` and one of a few columns, each summed in a fixed order. They are
// written out for the same reasons as cross_product().

#include <RcppArmadillo.h>

#include "base/parallel.h"

namespace featsift {

// Adds x %*% thin to `out`. `thin` may have more rows than `x` has columns.
void add_product(const arma::mat& x, const arma::mat& thin, arma::mat& out, Workers& workers);

// Adds t(x) %*% thin to the first rows of `out`.
void add_transposed_product(const arma::mat& x, const arma::mat& thin, arma::mat& out,
                            Workers& workers);

}  // namespace featsift

#endif
