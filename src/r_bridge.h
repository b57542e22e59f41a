#ifndef FEATSIFT_R_BRIDGE_H
#define FEATSIFT_R_BRIDGE_H

// What every binding needs to turn R objects into the core's plain types.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <Rcpp/Lightest>

#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Views `count` values of a double, integer or logical vector, from position `first` on.
Column view_values(SEXP values, std::size_t first, std::size_t count);

// Views a double, integer or logical matrix, a dgCMatrix, or a list of such vectors and factors.
// `x` must outlive the view.
Table view_table(SEXP x);

// Views the columns of `x` at `positions`, counted from 1.
Table view_columns(SEXP x, const Rcpp::IntegerVector& positions);

// Turns positions among `count`, which count from 1, into ones from 0.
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

// Turns codes that count from 1 into ones from 0. NULL gives none.
std::vector<int> as_codes(SEXP codes);

// Workers that stop on an interrupt or at a limit from setTimeLimit().
Workers make_workers(int threads, Workers::Poll on_progress = {});

// Seeds come from draw_seed() as whole numbers in a double.
inline std::uint64_t as_seed(double seed) { return static_cast<std::uint64_t>(seed); }

}  // namespace featsift

#endif
