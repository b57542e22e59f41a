#ifndef FEATSIFT_FOREST_FOREST_H
#define FEATSIFT_FOREST_FOREST_H

#include <vector>

#include "base/boruta_round.h"
#include "base/parallel.h"
#include "forest/data.h"

namespace featsift {

// Grows a random forest on `real` and a shuffled copy of each of `shadowed`, and returns their
// importances in that order: the mean over trees of the rise in out-of-bag loss when the column is
// shuffled, divided by that mean's standard error. A column that no tree uses scores 0.
std::vector<double> forest_importance(const std::vector<Feature>& real,
                                      const std::vector<Feature>& shadowed,
                                      const ForestOutcome& outcome, const ForestSettings& settings,
                                      const BorutaRound& round, Workers& workers);

}  // namespace featsift

#endif
