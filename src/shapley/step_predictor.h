#ifndef FEATSIFT_SHAPLEY_STEP_PREDICTOR_H
#define FEATSIFT_SHAPLEY_STEP_PREDICTOR_H

#include <memory>

#include "permutation/native_engine.h"
#include "shapley/chains.h"

namespace featsift {

// Predicts every cell of some chains with one fit.
class StepPredictor {
 public:
  virtual ~StepPredictor() = default;

  // How many chains are best predicted at once. It cannot change a result.
  virtual std::size_t chains_at_once(std::size_t threads) const = 0;
  // Writes the columns that are scored, one after the other.
  virtual void predict(const Chains& chains, double* predictions, Workers& workers) = 0;
};

// Which of a model's columns of predictions are scored.
struct ScoredColumns {
  std::size_t first;
  std::size_t count;
};

// The quickest way to predict the steps of a fit that was read into C++.
std::unique_ptr<StepPredictor> native_steps(const Fit& fit, const std::vector<std::size_t>& players,
                                            ScoredColumns scored);

}  // namespace featsift

#endif
