#ifndef FEATSIFT_FOREST_TREE_H
#define FEATSIFT_FOREST_TREE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "forest/data.h"

namespace featsift {

// A split's number if it is not negative, and otherwise the complement (~) of a leaf's.
using NodeId = std::int32_t;

struct TreeSplit {
  CodedColumn codes;
  NodeId children[2];
  std::uint32_t feature;
  std::uint8_t threshold;  // codes above it go to children[1]
  // The codes of this feature that the splits above let through.
  std::uint8_t lowest;
  std::uint8_t highest;
};

struct ClassShare {
  int label;
  float share;
};

struct TreeLeaf {
  double value;  // the mean outcome, or the sum of the squared class shares
  std::uint32_t shares_begin;
  std::uint32_t shares_end;
};

// The root is split 0, unless the tree is a single leaf.
struct GrownTree {
  std::vector<TreeSplit> splits;
  std::vector<TreeLeaf> leaves;
  std::vector<ClassShare> shares;
  std::uint32_t depth = 0;

  // Squared error, or the Brier score less 1. In pure leaves that ranks as misclassification does;
  // in mixed ones it also sees a change of risk that leaves the majority as it was.
  double loss(NodeId node, const ForestOutcome& outcome, std::uint32_t row) const {
    const TreeLeaf& leaf = leaves[static_cast<std::uint32_t>(~node)];
    if (outcome.classes == 0) {
      const double error = leaf.value - outcome.numbers[row];
      return error * error;
    }
    float share = 0;
    for (std::uint32_t at = leaf.shares_begin; at < leaf.shares_end; ++at) {
      share += shares[at].share * static_cast<float>(shares[at].label == outcome.labels[row]);
    }
    return leaf.value - 2.0 * share;
  }
};

}  // namespace featsift

#endif
