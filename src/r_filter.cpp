#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/columns.h"
#include "base/moments.h"
#include "filter/distance.h"
#include "filter/variance.h"
#include "r_columns.h"

// Each binding scores `columns` of `x`. `rows` may repeat, and `y` has one value for each of them.
// Both count from 1.

using featsift::Column;

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_variance_scores(SEXP x, Rcpp::IntegerVector columns, int threads) {
  const featsift::Table table = featsift::view_columns(x, columns);
  const featsift::Sample sample(std::vector<double>(table.rows, 1));
  featsift::Workers workers = featsift::make_workers(threads);
  return score_columns(table, workers, [&](const Column& column, std::size_t /*worker*/) {
    return variance_score(column, sample);
  });
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_distance_scores(SEXP x, Rcpp::IntegerVector columns,
                                        Rcpp::IntegerVector rows, Rcpp::IntegerVector y,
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
std::vector<double> cpp_correlation_scores(SEXP x, Rcpp::IntegerVector columns,
                                           Rcpp::IntegerVector rows, Rcpp::NumericVector y,
                                           int threads) {
  const featsift::Table table = featsift::view_columns(x, columns);
  std::vector<double> weights(table.rows);
  std::vector<double> outcome(table.rows);
  for (R_xlen_t at = 0; at < rows.size(); ++at) {
    const auto row = static_cast<std::size_t>(rows[at] - 1);
    ++weights.at(row);
    outcome[row] = y[at];
  }
  const featsift::Sample sample(std::move(weights), std::move(outcome));
  featsift::Workers workers = featsift::make_workers(threads);
  return score_columns(table, workers, [&](const Column& column, std::size_t /*worker*/) {
    return std::sqrt(associate(column, sample).share);
  });
}
