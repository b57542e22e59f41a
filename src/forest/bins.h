#ifndef FEATSIFT_FOREST_BINS_H
#define FEATSIFT_FOREST_BINS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "forest/data.h"

namespace featsift {

// Writes one order-preserving byte per value to `codes`. Up to 255 distinct values keep a code
// each. More share codes by rank, in bins that narrow towards both ends, so that a rare tail stays
// apart.
Feature bin_column(const std::vector<double>& values, std::uint8_t* codes);

// As bin_column(), in bins of equal width. The values are finite or missing.
Feature bin_evenly(const std::vector<double>& values, std::uint8_t* codes);

// Writes a number for each row of a binned column, spread as a normal one is, and NaN if missing.
void write_normal_scores(const Feature& feature, std::size_t rows, double* out);

}  // namespace featsift

#endif
