#ifndef FEATSIFT_LINEAR_RIDGE_PATH_H
#define FEATSIFT_LINEAR_RIDGE_PATH_H

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "base/parallel.h"
#include "linear/design.h"
#include "metric/losses.h"

namespace featsift {

// Ridge regression with a free intercept.
struct RidgeProblem : Variables {
  std::vector<double> penalties;  // one or more, positive and ascending
  bool standardize = true;
  // What is summed over the held-out rows: any but kLog. With none the predictions are kept.
  std::optional<Loss> loss;
  bool folds_are_complements = false;  // each fold splits the same rows in two, with no repeat
  std::size_t max_side = 0;            // of any square matrix
};

struct RidgeFold {
  Rows training;
  Rows held_out;
  std::vector<std::size_t> features;  // best first
};

// The fit on the best k features predicts start + terms[, 1:e] %*% t(loadings[, 1:e]) for the
// held-out rows, where e is ends[k]. Matrices are stored by column.
struct RidgePath {
  std::vector<std::size_t> ends;
  std::vector<double> start;     // one per output
  std::vector<double> terms;     // held-out rows by terms; only with no loss
  std::vector<double> loadings;  // outputs by terms
  std::vector<double> losses;    // after each term
};

// Receives a fold's path for each penalty.
using OnRidgeFold = std::function<void(const std::vector<RidgePath>&)>;

// Validates every number of features in every fold. `on_fold` is called on this thread, in order.
void ridge_paths(const RidgeProblem& problem, const std::vector<RidgeFold>& folds, Workers& workers,
                 const OnRidgeFold& on_fold);

}  // namespace featsift

#endif
