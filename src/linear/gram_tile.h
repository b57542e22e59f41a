#ifndef FEATSIFT_LINEAR_GRAM_TILE_H
#define FEATSIFT_LINEAR_GRAM_TILE_H

#include <array>
#include <cstddef>

#include "base/buffer.h"

namespace featsift {

// A panel interleaves eight vectors: element k of vector i lies at k * kPanel + i.
constexpr std::size_t kPanel = 8;
using Tile = std::array<double, kPanel * kPanel>;

inline std::size_t count_panels(std::size_t vectors) { return divide_up(vectors, kPanel); }

// All dot products of two panels over their first `depth` elements: that of vector i of `left` and
// vector j of `right` lies at j * kPanel + i. Each is summed in order, on any processor.
Tile multiply_panels(const double* left, const double* right, std::size_t depth);

}  // namespace featsift

#endif
