#ifndef FEATSIFT_BASE_SORT_H
#define FEATSIFT_BASE_SORT_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

// The positions of the values that are not NaN, by ascending value; ties keep their order.
std::vector<std::uint32_t> order_by_value(const double* values, std::size_t count);

}  // namespace featsift

#endif
