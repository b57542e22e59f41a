#include <cstddef>
#include <utility>

#include "cluster/dissimilarity.h"
#include "r_bridge.h"

// The values of a `dist` object between the columns of `x`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_column_dissimilarities(SEXP x, bool by_rank, int threads) {
  featsift::Table table = featsift::view_table(x);
  const std::size_t count = table.columns.size();
  Rcpp::NumericVector values(static_cast<R_xlen_t>(count * (count - 1) / 2));
  featsift::Workers workers = featsift::make_workers(threads);
  column_dissimilarities(std::move(table), by_rank, workers, values.begin());
  return values;
}
