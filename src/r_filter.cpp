#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/columns.h"
#include "base/moments.h"
#include "base/value_sort.h"
#include "filter/correlation.h"
#include "filter/distance.h"
#include "filter/variance.h"
#include "r_bridge.h"

// Each binding scores `columns` of `x`. `rows` may repeat, and `y` has one value for each of them.
// Both count from 1.

namespace {

using featsift::Column;

std::vector<double> count_rows(const Rcpp::IntegerVector& rows, std::size_t table_rows) {
  return featsift::count_rows(featsift::from_zero<std::uint32_t>(rows, table_rows), table_rows);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_variance_scores(SEXP x, const Rcpp::IntegerVector& columns,
                                        const Rcpp::IntegerVector& rows, int threads) {
  const featsift::Table table = featsift::view_columns(x, columns);
  const featsift::Sample sample(count_rows(rows, table.rows));
  featsift::Workers workers = featsift::make_workers(threads);
  return score_columns(table, workers, [&](const Column& column, std::size_t /*worker*/) {
    return variance_score(column, sample);
  });
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_distance_scores(SEXP x, const Rcpp::IntegerVector& columns,
                                        const Rcpp::IntegerVector& rows, Rcpp::IntegerVector y,
                                        int threads) {
  const featsift::Table table = featsift::view_columns(x, columns);
  featsift::ClassSample sample;
  sample.rows.resize(table.rows);
  sample.class_sizes.resize(static_cast<std::size_t>(Rf_nlevels(y)));
  for (R_xlen_t at = 0; at < rows.size(); ++at) {
    featsift::ClassSample::Row& row = sample.rows.at(static_cast<std::size_t>(rows[at] - 1));
    row = {static_cast<std::uint32_t>(y[at]) - 1, row.count + 1};
    ++sample.class_sizes.at(row.label);
  }
  featsift::Workers workers = featsift::make_workers(threads);
  return distance_scores(table, sample, workers);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_correlation_scores(SEXP x, const Rcpp::IntegerVector& columns,
                                           const Rcpp::IntegerVector& rows, Rcpp::NumericVector y,
                                           int threads) {
  const featsift::Table table = featsift::view_columns(x, columns);
  std::vector<double> outcome(table.rows);
  for (R_xlen_t at = 0; at < rows.size(); ++at) {
    outcome.at(static_cast<std::size_t>(rows[at] - 1)) = y[at];
  }
  const featsift::Sample sample(count_rows(rows, table.rows), std::move(outcome));
  featsift::Workers workers = featsift::make_workers(threads);
  return correlation_scores(table, sample, workers);
}

// Scores that are not negative, with each run of near neighbours set to its lowest, and NaN as NA.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_join_ties(std::vector<double> scores, double rounding) {
  std::vector<featsift::TaggedValue> sorted;
  for (std::uint32_t at = 0; at < scores.size(); ++at) {
    if (std::isnan(scores[at])) {
      scores[at] = NA_REAL;
    } else {
      sorted.push_back({scores[at], at, 1});
    }
  }
  featsift::ValueSorter().sort(sorted);
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    const bool is_tied = sorted[at].value - sorted[at - 1].value <= rounding * sorted[at].value;
    if (is_tied) scores[sorted[at].tag] = scores[sorted[at - 1].tag];
  }
  return scores;
}
