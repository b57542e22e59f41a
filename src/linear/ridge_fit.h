#ifndef FEATSIFT_LINEAR_RIDGE_FIT_H
#define FEATSIFT_LINEAR_RIDGE_FIT_H

#include <vector>

#include "base/parallel.h"
#include "base/table.h"
#include "linear/ridge_path.h"

namespace featsift {

// A row's prediction is `start` plus an effect per feature: a number's slope times its distance
// from the centre, or a factor's value for that level. A missing value has no effect. For classes,
// the softmax of the predictions gives their probabilities.
struct RidgeFit {
  double penalty = 0;
  std::vector<double> start;    // by output
  std::vector<double> centres;  // by feature
  std::vector<double> effects;  // by feature, then level if it has any, then output
};

// Fits all features on the rows whose weight is positive. Of several penalties it takes the best by
// generalised cross-validation, which estimates the error of leaving out one row at a time.
RidgeFit fit_ridge(const RidgeProblem& problem, const std::vector<double>& weights,
                   Workers& workers);

// Predicts `rows` of a table with the fit's features and levels: rows by outputs, by column.
std::vector<double> predict_ridge(const RidgeFit& fit, const Table& table, const Rows& rows);

}  // namespace featsift

#endif
