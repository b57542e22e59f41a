#ifndef FEATSIFT_R_METRIC_H
#define FEATSIFT_R_METRIC_H

#include <vector>

#include "metric/losses.h"
#include "r_bridge.h"

namespace featsift {

// `task` comes from scoring_task() in R.
Truth as_truth(const Rcpp::List& task);

std::vector<Metric> as_metrics(const Rcpp::IntegerVector& codes);

// Views predictions for all of the truth's rows, as conform_predictions() returns them.
Predictions view_predictions(const Rcpp::NumericVector& values, const Truth& truth);

}  // namespace featsift

#endif
