#include <cstddef>

#include "r_bridge.h"

// Which columns of a list are bare numbers of the right length, and so need no look from R.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_is_plain_column(Rcpp::List columns, int rows) {
  Rcpp::LogicalVector plain(columns.size());
  for (R_xlen_t index = 0; index < columns.size(); ++index) {
    SEXP values = columns[index];
    const bool numbers = Rf_isReal(values) || Rf_isInteger(values) || Rf_isLogical(values);
    plain[index] =
        numbers && !Rf_isObject(values) && !Rf_isArray(values) && Rf_xlength(values) == rows;
  }
  return plain;
}

// Which columns hold `values` in `rows`, counted from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_columns_equal(SEXP x, Rcpp::IntegerVector rows,
                                      Rcpp::NumericVector values) {
  const featsift::Table table = featsift::view_table(x);
  Rcpp::LogicalVector equal(table.columns.size());
  for (R_xlen_t index = 0; index < equal.size(); ++index) {
    const featsift::Column& column = table.columns[static_cast<std::size_t>(index)];
    R_xlen_t at = 0;
    while (at < rows.size() && column[static_cast<std::size_t>(rows[at] - 1)] == values[at]) ++at;
    equal[index] = at == rows.size();
  }
  return equal;
}
