#ifndef FEATSIFT_R_COLUMNS_H
#define FEATSIFT_R_COLUMNS_H

#include <cstddef>

#include "r_bridge.h"

namespace featsift {

// Views the columns of `x` at `positions`, counted from 1.
inline Table view_columns(SEXP x, const Rcpp::IntegerVector& positions) {
  const Table all = view_table(x);
  Table table;
  table.rows = all.rows;
  table.columns.reserve(static_cast<std::size_t>(positions.size()));
  for (const int position : positions) {
    table.columns.push_back(all.columns.at(static_cast<std::size_t>(position - 1)));
  }
  return table;
}

}  // namespace featsift

#endif
