#include "r_metric.h"

#include "metric/metrics.h"

namespace featsift {

Truth as_truth(const Rcpp::List& task) {
  Truth truth;
  truth.kind = static_cast<PredictionKind>(Rcpp::as<int>(task["kind_code"]));
  truth.rows = Rcpp::as<std::size_t>(task["rows"]);
  truth.width = Rcpp::as<std::size_t>(task["width"]);
  truth.values = Rcpp::as<std::vector<double>>(task["truth"]);
  truth.weights = Rcpp::as<std::vector<double>>(task["scaled_weights"]);
  truth.decision = Rcpp::as<std::vector<double>>(task["decision"]);
  return truth;
}

std::vector<Metric> as_metrics(const Rcpp::IntegerVector& codes) {
  std::vector<Metric> metrics;
  metrics.reserve(static_cast<std::size_t>(codes.size()));
  for (const int code : codes) metrics.push_back(static_cast<Metric>(code));
  return metrics;
}

Predictions view_predictions(const Rcpp::NumericVector& values, const Truth& truth) {
  if (static_cast<std::size_t>(values.size()) != truth.rows * truth.width) {
    Rcpp::stop("Predictions do not have the outcome's size.");
  }
  return {values.begin(), truth.rows, truth.rows};
}

}  // namespace featsift

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_score(const Rcpp::List& task, const Rcpp::IntegerVector& metrics,
                              const Rcpp::NumericVector& predictions) {
  const featsift::Workers interruptible = featsift::make_workers(1);
  const featsift::Truth truth = featsift::as_truth(task);
  std::vector<double> scores;
  for (const featsift::Metric metric : featsift::as_metrics(metrics)) {
    scores.push_back(
        featsift::score(metric, truth, featsift::view_predictions(predictions, truth)));
  }
  return scores;
}
