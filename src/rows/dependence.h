#ifndef FEATSIFT_ROWS_DEPENDENCE_H
#define FEATSIFT_ROWS_DEPENDENCE_H

// Signs that the rows of a table are not independent.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/table.h"

namespace featsift {

// A hash of each row. All missing values are alike, and so are a stored 0 and an absent one.
std::vector<std::uint64_t> hash_rows(const Table& table);

// Whether any two of the hashes are equal.
bool has_repeat(const std::vector<std::uint64_t>& hashes);

// How often a column's value is closer to one other row's than to a second's, and the reverse.
// Rows with a missing value count for neither.
struct Closeness {
  int first = 0;
  int second = 0;
};
Closeness compare_distances(const Column& column, const std::vector<std::size_t>& rows,
                            const std::vector<std::size_t>& first,
                            const std::vector<std::size_t>& second);

// How often a column rises and falls from one of `rows` to the next.
struct Steps {
  int up = 0;
  int down = 0;
};
Steps count_steps(const Column& column, const std::vector<std::size_t>& rows);

}  // namespace featsift

#endif
