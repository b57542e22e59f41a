#include "rows/dependence.h"

#include <cmath>
#include <cstring>

#include "base/checkpoint.h"
#include "base/columns.h"
#include "base/random.h"

namespace featsift {

std::vector<std::uint64_t> hash_rows(const Table& table) {
  std::vector<std::uint64_t> hashes(table.rows);
  RandomStream salts(0, 0);
  std::size_t cells = 0;
  for (const Column& column : table.columns) {
    const std::uint64_t salt = salts.next();
    for (std::size_t at = 0; at < column.stored; ++at) {
      const double value = stored_value(column, at);
      std::uint64_t bits = 0;
      if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof(bits));
      const std::size_t row = column.sparse ? static_cast<std::size_t>(column.stored_rows[at]) : at;
      hashes[row] += value == 0 ? 0 : mix_bits(bits ^ salt);
      checkpoint_at(++cells);
    }
  }
  return hashes;
}

bool has_repeat(const std::vector<std::uint64_t>& hashes) {
  std::size_t size = 2;
  while (size < 2 * hashes.size()) size *= 2;
  // Each slot holds a position counted from 1, or 0 while it is free.
  std::vector<std::uint32_t> slots(size);
  for (std::uint32_t at = 0; at < hashes.size(); ++at) {
    std::size_t slot = hashes[at] & (size - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (size - 1)) {
      if (hashes[slots[slot] - 1] == hashes[at]) return true;
    }
    slots[slot] = at + 1;
    checkpoint_at(at);
  }
  return false;
}

Closeness compare_distances(const Column& column, const std::vector<std::size_t>& rows,
                            const std::vector<std::size_t>& first,
                            const std::vector<std::size_t>& second) {
  Closeness closer;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double own = column[rows[at]];
    const double to_first = std::abs(column[first[at]] - own);
    const double to_second = std::abs(column[second[at]] - own);
    closer.first += static_cast<int>(to_first < to_second);
    closer.second += static_cast<int>(to_second < to_first);
  }
  return closer;
}

Steps count_steps(const Column& column, const std::vector<std::size_t>& rows) {
  Steps steps;
  double previous = kMissing;
  for (const std::size_t row : rows) {
    const double value = column[row];
    steps.up += static_cast<int>(value > previous);
    steps.down += static_cast<int>(value < previous);
    previous = value;
  }
  return steps;
}

}  // namespace featsift
