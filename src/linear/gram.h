#ifndef FEATSIFT_LINEAR_GRAM_H
#define FEATSIFT_LINEAR_GRAM_H

#include <array>
#include <cstddef>
#include <functional>

#include "base/buffer.h"
#include "base/parallel.h"

namespace featsift {

// A panel interleaves eight vectors: element k of vector i lies at k * kPanel + i.
constexpr std::size_t kPanel = 8;
using Tile = std::array<double, kPanel * kPanel>;

inline std::size_t count_panels(std::size_t vectors) { return divide_up(vectors, kPanel); }

// All dot products of two panels over their first `depth` elements: that of vector i of `left` and
// vector j of `right` lies at j * kPanel + i. Each is summed in order, on any processor.
Tile multiply_panels(const double* left, const double* right, std::size_t depth);

// Writes rows [begin, end) of one column.
using ReadColumn =
    std::function<void(std::size_t column, std::size_t begin, std::size_t end, double* out)>;

// Receives a part of the sums for eight columns from `left` by eight from `right`, laid out as
// multiply_panels() does. `left` is at least `right`, and sums past the last column are 0.
using AddTile = std::function<void(std::size_t left, std::size_t right, const Tile& tile)>;

// The lower triangle of t(x) %*% x, for a matrix that is never held whole. It is written out
// because the BLAS that most R users have is 20 times slower, takes no interrupt, and is not
// threaded. Both callbacks run on many threads, but never for one tile at once, and a tile's parts
// come in a fixed order.
void cross_product(std::size_t rows, std::size_t columns, const ReadColumn& read,
                   const AddTile& add, Workers& workers);

}  // namespace featsift

#endif
