#include <cstddef>
#include <cstdint>
#include <vector>

#include "linear/ridge.h"
#include "r_bridge.h"

namespace {

template <typename Index>
std::vector<Index> from_zero(const Rcpp::IntegerVector& positions, std::size_t count) {
  std::vector<Index> indices;
  indices.reserve(static_cast<std::size_t>(positions.size()));
  for (const int position : positions) {
    if (position < 1 || static_cast<std::size_t>(position) > count) Rcpp::stop("Bad position.");
    indices.push_back(static_cast<Index>(position - 1));
  }
  return indices;
}

}  // namespace

// `outcome` is a list of one vector with a value for every row of `x`. Each fold has ascending
// `training` and `held_out` rows, and `features` as positions in `columns`. `on_fold` gets each
// fold's path in turn.
// [[Rcpp::export(rng = false)]]
void cpp_ridge_paths(SEXP x, const Rcpp::IntegerVector& columns, SEXP outcome, Rcpp::List folds,
                     Rcpp::List settings, Rcpp::Function on_fold, int threads) {
  featsift::RidgeProblem problem;
  problem.features = featsift::view_columns(x, columns);
  problem.outcome = featsift::view_table(outcome).columns.at(0);
  problem.penalty = settings["penalty"];
  problem.standardize = settings["standardize"];
  problem.loss = static_cast<featsift::PathLoss>(Rcpp::as<int>(settings["loss"]));
  problem.folds_are_complements = settings["folds_are_complements"];
  problem.max_side = Rcpp::as<std::size_t>(settings["max_side"]);

  std::vector<featsift::RidgeFold> splits;
  for (R_xlen_t index = 0; index < folds.size(); ++index) {
    const Rcpp::List fold = folds[index];
    splits.push_back({from_zero<std::uint32_t>(fold["training"], problem.features.rows),
                      from_zero<std::uint32_t>(fold["held_out"], problem.features.rows),
                      from_zero<std::size_t>(fold["features"], problem.features.columns.size())});
  }
  featsift::Workers workers = featsift::make_workers(threads);
  ridge_paths(problem, splits, workers, [&](const featsift::RidgePath& path) {
    on_fold(Rcpp::List::create(
        Rcpp::Named("ends") = std::vector<int>(path.ends.begin(), path.ends.end()),
        Rcpp::Named("start") = path.start, Rcpp::Named("terms") = path.terms,
        Rcpp::Named("loadings") = path.loadings, Rcpp::Named("losses") = path.losses));
  });
}
