#ifndef FEATSIFT_BASE_TABLE_H
#define FEATSIFT_BASE_TABLE_H

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace featsift {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr int kMissingInteger = std::numeric_limits<int>::min();

inline double as_real(double value) { return value; }
inline double as_real(int value) { return value == kMissingInteger ? kMissing : value; }

// A view of one column that the caller keeps alive. Exactly one of `reals` and `integers` is set.
struct Column {
  const double* reals = nullptr;
  const int* integers = nullptr;
  std::size_t stored = 0;  // the number of values; less than the table's rows only if sparse
  bool sparse = false;
  const int* stored_rows = nullptr;  // if sparse, the ascending row of each value
  double absent = 0;                 // if sparse, the value of every other row
  int levels = 0;                    // positive for an unordered factor, coded 1 to `levels`

  // Writes rows [begin, end) as doubles, with NaN for missing values.
  void read(std::size_t begin, std::size_t end, double* out) const {
    if (sparse) {
      std::fill(out, out + (end - begin), absent);
      for (std::size_t at = first_stored(begin); at < stored; ++at) {
        const auto row = static_cast<std::size_t>(stored_rows[at]);
        if (row >= end) break;
        out[row - begin] = reals[at];
      }
    } else if (integers != nullptr) {
      for (std::size_t row = begin; row < end; ++row) out[row - begin] = as_real(integers[row]);
    } else {
      std::copy(reals + begin, reals + end, out);
    }
  }

  double operator[](std::size_t row) const {
    double value = 0;
    read(row, row + 1, &value);
    return value;
  }

  // The position among the stored values of the first one at or after `row`.
  std::size_t first_stored(std::size_t row) const {
    return static_cast<std::size_t>(
        std::lower_bound(stored_rows, stored_rows + stored, static_cast<int>(row)) - stored_rows);
  }
};

// A data frame, dense matrix or sparse matrix, read in place.
struct Table {
  std::size_t rows = 0;
  std::vector<Column> columns;
};

}  // namespace featsift

#endif
