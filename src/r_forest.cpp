#include <algorithm>
#include <vector>

#include "base/boruta_round.h"
#include "base/columns.h"
#include "boruta/trends.h"
#include "forest/bins.h"
#include "forest/extra_trees.h"
#include "forest/forest.h"
#include "r_boruta.h"
#include "r_bridge.h"

namespace featsift {
namespace {

// Two levels have only one order, so they can be binned once like numbers.
bool needs_ordering(const Column& column) { return column.levels > 2; }

std::vector<double> read_rows(const Column& column, std::size_t table_rows, const int* rows,
                              std::size_t count) {
  std::vector<double> values(table_rows);
  column.read(0, table_rows, values.data());
  // The rows ascend, so none is overwritten before it is read.
  for (std::size_t at = 0; at < count; ++at) {
    values[at] = values[static_cast<std::size_t>(rows[at] - 1)];
  }
  values.resize(count);
  return values;
}

std::vector<Feature> view_features(const Rcpp::List& binned, const Rcpp::IntegerVector& positions) {
  const Rcpp::List columns = binned["columns"];
  const Rcpp::IntegerVector values = binned["values"];
  const Rcpp::LogicalVector has_missing = binned["has_missing"];
  const bool is_even = binned["is_even"];
  std::vector<Feature> features;
  features.reserve(static_cast<std::size_t>(positions.size()));
  for (const int position : positions) {
    SEXP column = columns[position - 1];
    Feature feature;
    if (TYPEOF(column) == RAWSXP) {
      feature.codes = RAW(column);
    } else {
      feature.levels = INTEGER_RO(column);
    }
    feature.values = values[position - 1];
    feature.has_missing = has_missing[position - 1] != 0;
    feature.is_evenly_binned = is_even;
    features.push_back(feature);
  }
  return features;
}

ForestOutcome read_outcome(SEXP y, const Rcpp::NumericVector& weights) {
  ForestOutcome outcome;
  outcome.weights.assign(weights.begin(), weights.end());
  if (TYPEOF(y) == REALSXP) {
    outcome.numbers.assign(REAL_RO(y), REAL_RO(y) + Rf_xlength(y));
  } else {
    outcome.labels.assign(INTEGER_RO(y), INTEGER_RO(y) + Rf_xlength(y));
    outcome.classes = *std::max_element(outcome.labels.begin(), outcome.labels.end()) + 1;
  }
  return outcome;
}

ForestSettings read_settings(const Rcpp::List& settings) {
  return {settings["trees"], settings["mtry"], settings["min_n"], settings["tree_depth"]};
}

// `targets` has a column per row of the data.
TrendTargets read_targets(const Rcpp::NumericMatrix& targets, const Rcpp::NumericVector& weights) {
  return {{targets.begin(), targets.end()},
          static_cast<std::size_t>(targets.nrow()),
          {weights.begin(), weights.end()}};
}

}  // namespace
}  // namespace featsift

// The ascending `rows` of `columns`, each as raw codes or as a factor's integer codes. Codes go by
// rank, or by value if `is_even`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bin_columns(SEXP x, const Rcpp::IntegerVector& rows,
                           const Rcpp::IntegerVector& columns, bool is_even, int threads) {
  using namespace featsift;
  const Table table = view_columns(x, columns);
  Workers workers = make_workers(threads);
  Rcpp::List binned(columns.size());
  std::vector<std::uint8_t*> codes;
  Rcpp::IntegerVector values(columns.size());
  for (R_xlen_t index = 0; index < columns.size(); ++index) {
    const Column& column = table.columns[static_cast<std::size_t>(index)];
    if (needs_ordering(column)) {
      Rcpp::IntegerVector levels(rows.size());
      std::transform(rows.begin(), rows.end(), levels.begin(),
                     [&](int row) { return column.integers[row - 1]; });
      binned[index] = levels;
      values[index] = column.levels;
      codes.push_back(nullptr);
    } else {
      Rcpp::RawVector ranks(Rcpp::no_init(rows.size()));
      binned[index] = ranks;
      codes.push_back(ranks.begin());
    }
    if (index % 64 == 63) checkpoint();
  }

  Rcpp::LogicalVector has_missing(columns.size());
  int* value_counts = values.begin();
  int* missing_flags = has_missing.begin();
  const int* kept_rows = rows.begin();
  const auto count = static_cast<std::size_t>(rows.size());
  for_each_column(
      table.rows, codes.size(), workers, [&](std::size_t index, std::size_t /*worker*/) {
        if (codes[index] == nullptr) return;
        const std::vector<double> column =
            read_rows(table.columns[index], table.rows, kept_rows, count);
        const Feature feature = (is_even ? bin_evenly : bin_column)(column, codes[index]);
        value_counts[index] = feature.values;
        missing_flags[index] = static_cast<int>(feature.has_missing);
      });
  return Rcpp::List::create(Rcpp::Named("columns") = binned, Rcpp::Named("values") = values,
                            Rcpp::Named("has_missing") = has_missing,
                            Rcpp::Named("is_even") = is_even);
}

// A column for each of the binned numbers at `positions`: the normal quantiles of their ranks.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_normal_scores(const Rcpp::List& binned,
                                      const Rcpp::IntegerVector& positions, int rows) {
  using namespace featsift;
  const Workers interruptible = make_workers(1);
  Rcpp::NumericMatrix scores(Rcpp::no_init(rows, static_cast<int>(positions.size())));
  double* out = scores.begin();
  for (const Feature& feature : view_features(binned, positions)) {
    write_normal_scores(feature, static_cast<std::size_t>(rows), out);
    out += rows;
    checkpoint();
  }
  return scores;
}

// `y` holds doubles, or integer labels from 0. `round` comes from new_round().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_forest_importance(const Rcpp::List& binned, SEXP y,
                                          const Rcpp::NumericVector& weights,
                                          const Rcpp::List& settings, const Rcpp::List& round,
                                          int threads, const Rcpp::Function& on_progress) {
  using namespace featsift;
  Workers workers = make_workers(threads, [&](double share) { on_progress(share); });
  const std::vector<double> scores = forest_importance(
      view_features(binned, round["features"]), view_features(binned, round["shadowed"]),
      read_outcome(y, weights), read_settings(settings), read_round(round), workers);
  return {scores.begin(), scores.end()};
}

// The `typical` and `peak` score of each feature and shadow.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_extra_trees_importance(const Rcpp::List& binned, SEXP y,
                                      const Rcpp::NumericVector& weights, const Rcpp::List& forests,
                                      const Rcpp::List& round, int threads,
                                      const Rcpp::Function& on_progress) {
  using namespace featsift;
  std::vector<ForestSettings> settings;
  for (SEXP forest : forests) settings.push_back(read_settings(forest));
  Workers workers = make_workers(threads, [&](double share) { on_progress(share); });
  const CutScores scores = extra_trees_importance(
      view_features(binned, round["features"]), view_features(binned, round["shadowed"]),
      read_outcome(y, weights), settings, read_round(round), workers);
  return Rcpp::List::create(Rcpp::Named("typical") = scores.typical,
                            Rcpp::Named("peak") = scores.peak);
}

// The trend `scores` of `features`, and what is `left` of `targets`, which has a column per row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_trends(const Rcpp::List& binned, const Rcpp::IntegerVector& features,
                          const Rcpp::NumericMatrix& targets, const Rcpp::NumericVector& weights,
                          double clear, int most, int threads) {
  using namespace featsift;
  Workers workers = make_workers(threads);
  const ClearTrends trends =
      fit_clear_trends(view_features(binned, features), read_targets(targets, weights), clear,
                       static_cast<std::size_t>(most), workers);
  const Rcpp::NumericMatrix left(targets.nrow(), targets.ncol(), trends.left.values.begin());
  return Rcpp::List::create(Rcpp::Named("scores") = trends.scores, Rcpp::Named("left") = left);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_shadow_trends(const Rcpp::List& binned, const Rcpp::NumericMatrix& targets,
                                      const Rcpp::NumericMatrix& left,
                                      const Rcpp::NumericVector& weights, const Rcpp::List& round,
                                      int threads) {
  using namespace featsift;
  Workers workers = make_workers(threads);
  const std::vector<double> scores =
      score_shadow_trends(view_features(binned, round["shadowed"]), read_targets(targets, weights),
                          read_targets(left, weights), read_round(round), workers);
  return {scores.begin(), scores.end()};
}
