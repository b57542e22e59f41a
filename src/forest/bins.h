#ifndef FEATSIFT_FOREST_BINS_H
#define FEATSIFT_FOREST_BINS_H

#include <cstdint>
#include <vector>

#include "forest/data.h"

namespace featsift {

// Writes one order-preserving byte per value to `codes`. Up to 255 distinct values keep a code
// each. More share codes by rank, in bins that narrow towards both ends, so that a rare tail stays
// apart.
Feature bin_column(const std::vector<double>& values, std::uint8_t* codes);

}  // namespace featsift

#endif
