#ifndef FEATSIFT_FOREST_RANDOM_CUTS_H
#define FEATSIFT_FOREST_RANDOM_CUTS_H

#include <cstddef>
#include <vector>

#include "forest/block_kernels.h"
#include "forest/column_blocks.h"
#include "forest/cut_rule.h"

namespace featsift {

// What the cuts that were tried on one column scored.
struct CutRecord {
  double rows = 0;    // the sum of the sizes of their nodes
  double scores = 0;  // the sum of each score times that size
  float peak = 0;
};

// The rule of extremely randomised trees: one random cut for each of a run of columns, and the best
// of `mtry` of them. Every second tree takes any one instead, because a column that acts only with
// another would never be the best. Every cut that is tried is recorded, not just the winner, so
// that a column's record does not depend on its rivals and a few trees are enough.
class RandomCuts final : public CutRule {
 public:
  // The rule's trees are numbered from `first_tree`. Their roots try the columns in turn.
  RandomCuts(const ColumnBlocks& columns, const ForestOutcome& outcome, std::size_t mtry,
             std::size_t first_tree);

  void start_tree() override { is_root_ = true; }
  std::optional<Cut> choose(const SplitTarget& target, const Bootstrap& sample,
                            RandomStream& random) override;

  void add_record(std::size_t lane, CutRecord& record) const;

 private:
  using Lanes = block_kernels::Lanes;
  struct BlockRecord {
    Lanes rows;
    Lanes scores;
    Lanes peak;
  };
  struct Trial {
    std::size_t block;
    block_kernels::Bytes cuts;
    Lanes scores;
  };

  Trial try_block(std::size_t block, const SplitTarget& target, RandomStream& random);

  void gather_squared_weights(const SplitTarget& target);

  const ColumnBlocks& columns_;
  const std::vector<float>& weights_;
  std::size_t mtry_;
  std::size_t next_tree_;
  bool is_weighted_;
  bool is_root_ = true;
  std::vector<Trial> trials_;
  std::vector<Lanes> class_sums_;
  std::vector<BlockRecord> records_;
  std::vector<float> squares_;
  Channel squared_weights_ = {};  // of the node's rows, in `squares_`
};

}  // namespace featsift

#endif
