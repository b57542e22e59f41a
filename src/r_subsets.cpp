#include <utility>

#include "permutation/scorer.h"
#include "r_bridge.h"
#include "shapley/subsets.h"

// The SubsetShares of each repeat. `columns` is the R of a QR decomposition of `rows` rows, and
// `sizes` has each player's number of columns. With no `pairs` of orders there is one exact repeat.
// [[Rcpp::export(rng = false)]]
std::vector<std::vector<double>> cpp_subset_shares(const Rcpp::NumericMatrix& columns,
                                                   const std::vector<int>& sizes, int rows,
                                                   int pairs, int times, double seed, int threads) {
  featsift::Workers workers = featsift::make_workers(threads);
  featsift::SubsetProblem problem{{columns.begin(), columns.end()},
                                  static_cast<std::size_t>(columns.nrow()),
                                  {1},
                                  static_cast<std::size_t>(rows)};
  for (const int size : sizes) {
    problem.starts.push_back(problem.starts.back() + static_cast<std::size_t>(size));
  }
  if (pairs == 0) return {featsift::share_all_subsets(problem)};
  std::vector<std::vector<double>> repeats(static_cast<std::size_t>(times));
  workers.for_each(repeats.size(), [&](std::size_t repeat, std::size_t /*worker*/) {
    repeats[repeat] = featsift::share_random_orders(problem, static_cast<std::size_t>(pairs),
                                                    featsift::as_seed(seed), repeat);
  });
  return repeats;
}

// Scorer::set_influence(), for a group from 1.
// [[Rcpp::export(rng = false)]]
void cpp_scorer_set(SEXP handle, int group, std::vector<double> influence) {
  const featsift::Workers interruptible = featsift::make_workers(1);
  dynamic_cast<featsift::Scorer&>(*Rcpp::XPtr<featsift::Sink>(handle))
      .set_influence(static_cast<std::size_t>(group - 1), std::move(influence));
}
