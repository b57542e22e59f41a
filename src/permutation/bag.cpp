#include "permutation/bag.h"

#include <algorithm>

#include "base/buffer.h"

namespace featsift {

Bag::Bag(const Table& counts, const std::vector<std::uint32_t>& rows, std::size_t table_rows,
         Workers& workers)
    : rows_(table_rows),
      trees_(counts.columns.size()),
      words_(divide_up(table_rows, 64)),
      bits_(trees_ * words_) {
  workers.for_each(trees_, [&](std::size_t tree, std::size_t /*worker*/) {
    std::vector<double> drawn(counts.rows);
    counts.columns[tree].read(0, counts.rows, drawn.data());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      bits_[tree * words_ + row / 64] |= static_cast<std::uint64_t>(drawn[rows[row]] == 0)
                                         << (row % 64);
    }
  });
}

std::vector<double> Bag::row_scales() const {
  std::vector<double> scales(rows_);
  for (std::size_t tree = 0; tree < trees_; ++tree) {
    for (std::size_t row = 0; row < rows_; ++row) scales[row] += left_out(tree, row) ? 1 : 0;
    checkpoint();
  }
  for (double& scale : scales) scale = scale > 0 ? static_cast<double>(trees_) / scale : kMissing;
  return scales;
}

bool Bag::keeps_whole(const std::vector<int>& units) const {
  std::vector<std::size_t> last_row(units.size());
  for (std::size_t row = 0; row < units.size(); ++row) {
    last_row[static_cast<std::size_t>(units[row])] = row;
  }
  for (std::size_t tree = 0; tree < trees_; ++tree) {
    for (std::size_t row = 0; row < units.size(); ++row) {
      const std::size_t other = last_row[static_cast<std::size_t>(units[row])];
      if (left_out(tree, row) != left_out(tree, other)) return false;
    }
    checkpoint();
  }
  return true;
}

}  // namespace featsift
