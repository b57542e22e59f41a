#include <algorithm>
#include <vector>

#include "linear/glm.h"
#include "r_boruta.h"
#include "r_bridge.h"

// `y` holds doubles, or integer labels from 0. `round` comes from new_round().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_glm_importance(SEXP x, SEXP y, const Rcpp::NumericVector& weights,
                                       double penalty, const Rcpp::List& round, int threads) {
  using namespace featsift;
  const auto pick = [x](SEXP positions) { return view_columns(x, positions).columns; };
  GlmOutcome outcome;
  outcome.values = Rcpp::as<std::vector<double>>(y);
  outcome.weights.assign(weights.begin(), weights.end());
  if (TYPEOF(y) == INTSXP) {
    const double last_label = *std::max_element(outcome.values.begin(), outcome.values.end());
    outcome.classes = static_cast<std::size_t>(last_label) + 1;
  }
  Workers workers = make_workers(threads);
  const std::vector<double> sizes = glm_importance(pick(round["features"]), pick(round["shadowed"]),
                                                   outcome, penalty, read_round(round), workers);
  return {sizes.begin(), sizes.end()};
}
