#ifndef FEATSIFT_FOREST_ROUND_FEATURES_H
#define FEATSIFT_FOREST_ROUND_FEATURES_H

#include <cstdint>
#include <vector>

#include "base/boruta_round.h"
#include "base/parallel.h"
#include "forest/data.h"

namespace featsift {

// The columns of one round's forest: `features`, then a shuffled copy of each of `shadowed`.
// A factor that shows no sign of an effect gets one random order of levels for the whole round,
// and is then as cheap as a number. The others are left for each tree to order.
class RoundFeatures {
 public:
  RoundFeatures(std::vector<Feature> features, const std::vector<Feature>& shadowed,
                const ForestOutcome& outcome, const BorutaRound& round, Workers& workers);

  const std::vector<Feature>& all() const { return features_; }

 private:
  struct Storage {
    std::vector<std::uint8_t> codes;
    std::vector<int> levels;
  };

  std::vector<Feature> features_;
  std::vector<Storage> storage_;
};

}  // namespace featsift

#endif
