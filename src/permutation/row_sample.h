#ifndef FEATSIFT_PERMUTATION_ROW_SAMPLE_H
#define FEATSIFT_PERMUTATION_ROW_SAMPLE_H

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace featsift {

// Rows of a table, each at a position: the table's own first `count` if `rows` is empty.
struct RowSample {
  std::size_t count = 0;
  std::vector<std::uint32_t> rows;
  std::map<std::uint32_t, std::vector<std::uint32_t>> mixed;  // columns that use other rows

  std::size_t operator[](std::size_t position) const {
    return rows.empty() ? position : rows[position];
  }

  // The row that each value of a column comes from, or null for the rows in order.
  const std::uint32_t* rows_of(std::uint32_t column) const {
    const auto found = mixed.find(column);
    if (found != mixed.end()) return found->second.data();
    return rows.empty() ? nullptr : rows.data();
  }

  // Passes `use` a function from a position to its row, so that a tight loop need not test which.
  template <typename Use>
  void with_rows(const Use& use) const {
    if (rows.empty()) return use([](std::size_t position) { return position; });
    use([first = rows.data()](std::size_t position) -> std::size_t { return first[position]; });
  }
};

}  // namespace featsift

#endif
