#ifndef FEATSIFT_PERMUTATION_WALK_PLAN_H
#define FEATSIFT_PERMUTATION_WALK_PLAN_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/ensemble.h"
#include "permutation/predictor.h"

namespace featsift {

constexpr std::uint32_t kNoSlot = kMostPassGroups;

// Which trees a walk visits, and where each column's bins and donors are kept.
struct WalkPlan {
  // Trees that test none of the groups are left out, unless there are no groups.
  WalkPlan(const Ensemble& ensemble, const std::vector<ColumnSet>& groups);

  // The best number of rows for a block, if each has `row_bytes` of sums. Sums are exact, so the
  // choice cannot change a result.
  std::size_t block_rows(std::size_t row_bytes) const;

  std::size_t slots;
  std::size_t nodes_per_tree;
  std::vector<std::uint32_t> slot_of_column;
  std::vector<std::size_t> trees;
  ColumnSet columns;                        // all that those trees test
  std::vector<std::uint32_t> column_place;  // each one's position in `columns`
};

}  // namespace featsift

#endif
