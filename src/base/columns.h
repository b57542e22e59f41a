#ifndef FEATSIFT_BASE_COLUMNS_H
#define FEATSIFT_BASE_COLUMNS_H

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/buffer.h"
#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

inline double stored_value(const Column& column, std::size_t at) {
  return column.reals != nullptr ? column.reals[at] : as_real(column.integers[at]);
}

// Runs `body(position, worker)` for each column. Short columns are handed out in batches.
template <typename Body>
void for_each_column(std::size_t rows, std::size_t columns, Workers& workers, const Body& body) {
  constexpr std::size_t kBatchCells = 1U << 14U;
  const std::size_t batch = kBatchCells / (rows + 1) + 1;
  workers.for_each(divide_up(columns, batch), [&](std::size_t item, std::size_t worker) {
    for (std::size_t at = item * batch; at < std::min(columns, (item + 1) * batch); ++at) {
      body(at, worker);
    }
  });
}

// Collects `score(column, worker)` for each column.
template <typename Score>
std::vector<double> score_columns(const Table& table, Workers& workers, const Score& score) {
  std::vector<double> scores(table.columns.size());
  for_each_column(table.rows, scores.size(), workers,
                  [&](std::size_t position, std::size_t worker) {
                    scores[position] = score(table.columns[position], worker);
                  });
  return scores;
}

}  // namespace featsift

#endif
