#include "permutation/walk_plan.h"

#include <algorithm>

namespace featsift {

WalkPlan::WalkPlan(const Ensemble& ensemble, const std::vector<ColumnSet>& groups)
    : slots(groups.size()),
      nodes_per_tree(ensemble.nodes() / std::max<std::size_t>(ensemble.trees(), 1)),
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

// Long lists make up for the fixed cost of a node, and short ones stay in the cache.
std::size_t WalkPlan::block_rows(std::size_t row_bytes) const {
  constexpr std::size_t kNearCache = std::size_t{1} << 20U;
  constexpr std::size_t kFarCache = std::size_t{6} << 20U;
  constexpr std::size_t kMostBins = std::size_t{1} << 21U;
  const std::size_t fewest = std::clamp<std::size_t>(kFarCache / (row_bytes + 1), 128, 512);
  const std::size_t wanted =
      std::max({nodes_per_tree * 3 / 2, kNearCache / (row_bytes + 64), fewest});
  return std::min({wanted, std::size_t{8192}, kMostBins / (columns.size() + 1) + 1});
}

}  // namespace featsift
