#ifndef FEATSIFT_FOREST_OUT_OF_BAG_H
#define FEATSIFT_FOREST_OUT_OF_BAG_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "forest/data.h"
#include "forest/tree.h"

namespace featsift {

struct LossChange {
  std::uint32_t feature;
  double change;
};

// Measures how much a tree's mean loss on its out-of-bag rows rises when one feature is shuffled
// among them. A row is walked again only from the split where its donor's value first leads away.
class OutOfBagScorer {
 public:
  OutOfBagScorer(std::size_t features, const ForestOutcome& outcome);

  // Features whose loss did not change are left out.
  std::vector<LossChange> score(const GrownTree& tree, const std::vector<std::uint32_t>& rows,
                                RandomStream& random);

 private:
  // A row on its way to a leaf, with `feature` read from its donor.
  struct Detour {
    NodeId node;
    std::uint32_t feature;
    std::uint32_t member;  // of the block
  };
  struct Block {
    const std::uint32_t* rows;
    const std::uint32_t* donors;
    std::uint32_t size;
  };

  std::size_t walk_rows(const GrownTree& tree, const Block& block);
  void walk_detours(const GrownTree& tree, const Block& block, std::size_t count);
  void add_changes(const GrownTree& tree, const Block& block, std::size_t count);

  const ForestOutcome& outcome_;
  std::vector<double> changes_;  // by feature; all zero between calls
  std::vector<std::uint32_t> donors_;
  std::vector<NodeId> own_nodes_;
  std::vector<double> own_losses_;
  std::vector<Detour> detours_;
  std::vector<std::uint32_t> walking_;
};

}  // namespace featsift

#endif
