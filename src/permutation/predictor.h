#ifndef FEATSIFT_PERMUTATION_PREDICTOR_H
#define FEATSIFT_PERMUTATION_PREDICTOR_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/parallel.h"
#include "permutation/donors.h"

namespace featsift {

// The design columns of one group.
using ColumnSet = std::vector<std::uint32_t>;

constexpr std::uint32_t kMostPassGroups = 0xFFFF;

// A part of the work that fits in memory: groups with no column in common, draws, and positions.
struct Pass {
  std::vector<std::size_t> groups;
  std::vector<ColumnSet> columns;
  std::size_t first_draw = 0;
  std::size_t draws = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t rows() const { return end - begin; }
  // When exact, groups run out of draws at different points.
  std::size_t draws_of(std::size_t slot, const Donors& donors) const {
    const std::size_t total = donors.draws(groups[slot]);
    return total > first_draw ? std::min(draws, total - first_draw) : 0;
  }
};

// A model in a neutral format, bound to its design. Sums are laid out output after output.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual bool uses(std::uint32_t column) const = 0;
  // The work of predicting one row, as a multiple of a linear model's.
  virtual double row_cost() const = 0;
  // Whether a shuffle's sums follow from those of sum_rows(), which an infinite one may prevent.
  virtual bool can_update() const { return true; }
  // What start() holds per group and row.
  virtual std::size_t pass_bytes(std::size_t draws) const = 0;

  // Call it for all rows before any pass.
  virtual void sum_rows(const RowSample& sample, double* sums, Workers& workers) = 0;

  virtual void start(const Pass& pass, const Donors& donors, Workers& workers) = 0;
  // For each draw of one group of the started pass, fills `sums` and calls `take(draw)`.
  virtual void sum_draws(const Pass& pass, std::size_t slot, const Donors& donors, double* sums,
                         const std::function<void(std::size_t)>& take) const = 0;
  // Frees what start() holds, where other fits need the room.
  virtual void end_passes() {}
};

}  // namespace featsift

#endif
