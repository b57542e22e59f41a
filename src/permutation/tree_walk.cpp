#include "permutation/tree_walk.h"

namespace featsift {

WalkPlan::WalkPlan(const Ensemble& ensemble, const std::vector<ColumnSet>& groups)
    : slots(groups.size()),
      slot_of_column(ensemble.columns().size(), kNoSlot),
      column_place(ensemble.columns().size(), kNoSlot) {
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    for (const std::uint32_t column : groups[slot]) slot_of_column[column] = slot;
  }
  const auto is_moved = [this](std::uint32_t column) { return slot_of_column[column] != kNoSlot; };
  for (std::size_t tree = 0; tree < ensemble.trees(); ++tree) {
    const ColumnSet& tested = ensemble.columns_of(tree);
    if (slots > 0 && std::none_of(tested.begin(), tested.end(), is_moved)) continue;
    trees.push_back(tree);
    for (const std::uint32_t column : tested) {
      if (column_place[column] != kNoSlot) continue;
      column_place[column] = static_cast<std::uint32_t>(columns.size());
      columns.push_back(column);
    }
  }
}

}  // namespace featsift
