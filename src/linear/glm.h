#ifndef FEATSIFT_LINEAR_GLM_H
#define FEATSIFT_LINEAR_GLM_H

#include <cstddef>
#include <vector>

#include "base/boruta_round.h"
#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

struct GlmOutcome {
  std::vector<double> values;   // numbers, or class labels from 0
  std::vector<double> weights;  // positive, with mean 1
  std::size_t classes = 0;      // 0 for regression
};

// Fits a linear, logistic or multinomial model, with the loss summed over rows plus `penalty` / 2
// times the squared coefficients, to `features` and a shuffled copy of each of `shadowed`. Returns
// the size of each one's standardised coefficients, in that order. No value may be infinite.
std::vector<double> glm_importance(const std::vector<Column>& features,
                                   const std::vector<Column>& shadowed, const GlmOutcome& outcome,
                                   double penalty, const BorutaRound& round, Workers& workers);

}  // namespace featsift

#endif
