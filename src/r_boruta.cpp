#include "r_boruta.h"

#include <numeric>
#include <vector>

#include "boruta/calibration.h"

// `rounds` holds the matrices of a RoundScores. The result has the fields of a Calibration, and the
// `importance` of each unit in each round.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_calibrate(const Rcpp::List& rounds, int tables) {
  using namespace featsift;
  RoundScores scores;
  for (SEXP round : rounds) scores.rounds.push_back(REAL_RO(round));
  scores.units = static_cast<std::size_t>(Rf_nrows(rounds[0]));
  scores.tables = static_cast<std::size_t>(tables);
  scores.views = static_cast<std::size_t>(Rf_ncols(rounds[0]) / (tables + 1));
  Rcpp::NumericVector importance(Rcpp::no_init(rounds.size() * Rf_nrows(rounds[0])));
  const Workers interruptible = make_workers(1);
  const Calibration result = calibrate(scores, importance.begin());
  return Rcpp::List::create(
      Rcpp::Named("p_values") = result.p_values, Rcpp::Named("medians") = result.medians,
      Rcpp::Named("hits") = result.hits, Rcpp::Named("shadows") = result.shadows,
      Rcpp::Named("importance") = importance);
}

// The row order of shadow number `shadow`, counted from 1, in a round that shuffles each alone.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_shadow_rows(int rows, double seed, int round, int shadow) {
  std::vector<int> own(static_cast<std::size_t>(rows));
  std::iota(own.begin(), own.end(), 1);
  Rcpp::IntegerVector order(Rcpp::no_init(rows));
  const featsift::BorutaRound streams = {featsift::as_seed(seed),
                                         static_cast<std::uint64_t>(round)};
  streams.write_shadow(static_cast<std::size_t>(shadow - 1), own.data(), own.size(), order.begin());
  return order;
}
