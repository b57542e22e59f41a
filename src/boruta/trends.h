#ifndef FEATSIFT_BORUTA_TRENDS_H
#define FEATSIFT_BORUTA_TRENDS_H

// Scores columns by how clearly the outcome follows them along a TrendCurve.

#include <cstddef>
#include <vector>

#include "base/boruta_round.h"
#include "base/parallel.h"
#include "boruta/trend_curve.h"
#include "forest/data.h"

namespace featsift {

struct ClearTrends {
  TrendTargets left;  // the outcome less the curves of the clear finds
  // For each feature, the higher of its scores on the outcome and on what the other finds leave.
  std::vector<double> scores;
};

// Adds the feature with the best score to an additive model, up to `most` times, while that score
// is at least `clear`.
ClearTrends fit_clear_trends(const std::vector<Feature>& features, const TrendTargets& outcome,
                             double clear, std::size_t most, Workers& workers);

// For the round's shadow of each of `shadowed`, the higher of its scores on `outcome` and `left`.
std::vector<double> score_shadow_trends(const std::vector<Feature>& shadowed,
                                        const TrendTargets& outcome, const TrendTargets& left,
                                        const BorutaRound& round, Workers& workers);

}  // namespace featsift

#endif
