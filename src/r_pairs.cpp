#include <algorithm>
#include <vector>

#include "r_bridge.h"

// The distinct pairs of a row and a value other than its own, among some shuffles.
//
// `donors` has one donor for each of the `receivers`, shuffle after shuffle, and rows of equal
// value have equal `twins`. Returns each pair's position and donor, and for the `places` of
// `donors` that change a value, their pair as `sources`. All count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_distinct_pairs(const std::vector<int>& receivers, const Rcpp::IntegerVector& donors,
                              const std::vector<int>& twins) {
  const featsift::Workers interruptible = featsift::make_workers(1);
  const std::size_t count = receivers.size();
  const int* donor_of = donors.begin();
  const auto total = static_cast<std::size_t>(donors.size());
  std::vector<int> rows;
  std::vector<int> pair_donors;
  std::vector<int> places;
  std::vector<int> sources;
  // Pairs are numbered row by row, so a value's last pair is this row's if it is recent enough.
  std::vector<int> last_pair(twins.size() + 1);
  for (std::size_t row = 0; row < count; ++row) {
    featsift::checkpoint_at(row);
    const auto earlier_pairs = static_cast<int>(rows.size());
    for (std::size_t place = row; place < total; place += count) {
      const int value = twins[static_cast<std::size_t>(donor_of[place] - 1)];
      if (value == twins[static_cast<std::size_t>(receivers[row] - 1)]) continue;
      int& pair = last_pair[static_cast<std::size_t>(value)];
      if (pair <= earlier_pairs) {
        rows.push_back(static_cast<int>(row + 1));
        pair_donors.push_back(donor_of[place]);
        pair = static_cast<int>(rows.size());
      }
      places.push_back(static_cast<int>(place + 1));
      sources.push_back(pair);
    }
  }
  return Rcpp::List::create(Rcpp::Named("positions") = rows, Rcpp::Named("donors") = pair_donors,
                            Rcpp::Named("places") = places, Rcpp::Named("sources") = sources);
}

// The predictions for a stack of `shuffles`, from the `places` and `sources` of their `pairs`.
// Those pairs' `predictions` follow the first `before` rows, and any other place keeps its
// `baseline`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_fill_shuffles(const Rcpp::NumericMatrix& baseline, int shuffles,
                                      const Rcpp::List& pairs,
                                      const Rcpp::NumericMatrix& predictions, int before) {
  const Rcpp::IntegerVector places = pairs["places"];
  const Rcpp::IntegerVector sources = pairs["sources"];
  const R_xlen_t rows = baseline.nrow();
  Rcpp::NumericMatrix stack(Rcpp::no_init(baseline.nrow() * shuffles, baseline.ncol()));
  for (R_xlen_t column = 0; column < baseline.ncol(); ++column) {
    double* out = stack.begin() + column * rows * shuffles;
    for (int shuffle = 0; shuffle < shuffles; ++shuffle) {
      std::copy_n(baseline.begin() + column * rows, rows, out + shuffle * rows);
    }
    const double* predicted = predictions.begin() + column * predictions.nrow() + before;
    std::size_t at = 0;
    for (const int place : places) out[place - 1] = predicted[sources.begin()[at++] - 1];
  }
  return stack;
}

// Those of `rows` whose receiver and donor both lie outside a block. All count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_pairs_outside(SEXP rows, SEXP receiver_blocks, SEXP donor_blocks,
                                      int block) {
  const int* receivers = INTEGER_RO(receiver_blocks);
  const int* donors = INTEGER_RO(donor_blocks);
  std::vector<int> kept(INTEGER_RO(rows), INTEGER_RO(rows) + Rf_xlength(rows));
  int* end = kept.data();
  // Which rows stay cannot be predicted, so each is written and none is branched on.
  for (const int row : kept) {
    *end = row;
    end +=
        static_cast<int>(receivers[row - 1] != block) & static_cast<int>(donors[row - 1] != block);
  }
  return {kept.data(), end};
}
