#ifndef FEATSIFT_LINEAR_THIN_PRODUCT_H
#define FEATSIFT_LINEAR_THIN_PRODUCT_H

// Products of a large matrix `x` and one of a few columns, each summed in a fixed order. They are
// written out for the same reasons as cross_product().

#include <cstddef>

#include "base/parallel.h"

namespace featsift {

// A matrix that is stored by column.
template <typename Value>
struct MatrixView {
  Value* values;
  std::size_t rows;
  std::size_t columns;

  Value* column(std::size_t index) const { return values + index * rows; }
};
using ConstMatrix = MatrixView<const double>;

// Adds x %*% thin to `out`. `thin` may have more rows than `x` has columns.
void add_product(ConstMatrix x, ConstMatrix thin, MatrixView<double> out, Workers& workers);

// Adds t(x) %*% thin to the first rows of `out`.
void add_transposed_product(ConstMatrix x, ConstMatrix thin, MatrixView<double> out,
                            Workers& workers);

}  // namespace featsift

#endif
