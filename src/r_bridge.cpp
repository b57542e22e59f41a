#include "r_bridge.h"

#include <utility>

namespace featsift {

Column view_values(SEXP values, std::size_t first, std::size_t count) {
  if (first + count > static_cast<std::size_t>(Rf_xlength(values))) {
    Rcpp::stop("A column is shorter than its table.");
  }
  Column column;
  column.stored = count;
  switch (TYPEOF(values)) {
    case REALSXP:
      column.reals = REAL_RO(values) + first;
      break;
    case INTSXP:
      column.integers = INTEGER_RO(values) + first;
      break;
    case LGLSXP:
      column.integers = LOGICAL_RO(values) + first;
      break;
    default:
      Rcpp::stop("A column is neither double, integer nor logical.");
  }
  return column;
}

namespace {

Table view_list(SEXP x) {
  Table table;
  for (R_xlen_t index = 0; index < Rf_xlength(x); ++index) {
    SEXP values = VECTOR_ELT(x, index);
    if (index == 0) table.rows = static_cast<std::size_t>(Rf_xlength(values));
    Column column = view_values(values, 0, table.rows);
    if (Rf_isFactor(values) && !Rf_inherits(values, "ordered")) column.levels = Rf_nlevels(values);
    table.columns.push_back(column);
  }
  return table;
}

Table view_sparse(SEXP x) {
  const int* dim = INTEGER_RO(R_do_slot(x, Rf_install("Dim")));
  const int* starts = INTEGER_RO(R_do_slot(x, Rf_install("p")));
  const int* rows = INTEGER_RO(R_do_slot(x, Rf_install("i")));
  SEXP values = R_do_slot(x, Rf_install("x"));
  Table table;
  table.rows = static_cast<std::size_t>(dim[0]);
  for (int index = 0; index < dim[1]; ++index) {
    Column column = view_values(values, static_cast<std::size_t>(starts[index]),
                                static_cast<std::size_t>(starts[index + 1] - starts[index]));
    column.sparse = true;
    column.stored_rows = rows + starts[index];
    table.columns.push_back(column);
  }
  return table;
}

Table view_matrix(SEXP x) {
  Table table;
  table.rows = static_cast<std::size_t>(Rf_nrows(x));
  // Each cell of an array's observations is a column.
  const std::size_t columns =
      table.rows > 0 ? static_cast<std::size_t>(Rf_xlength(x)) / table.rows : 0;
  for (std::size_t index = 0; index < columns; ++index) {
    table.columns.push_back(view_values(x, index * table.rows, table.rows));
  }
  return table;
}

// Rcpp::checkUserInterrupt() would turn the error of setTimeLimit() into an interrupt. This way R
// raises its own condition, and resumes the jump once the C++ stack has unwound.
void let_r_interrupt() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

}  // namespace

Table view_table(SEXP x) {
  if (TYPEOF(x) == VECSXP) return view_list(x);
  return Rf_inherits(x, "dgCMatrix") ? view_sparse(x) : view_matrix(x);
}

Table view_columns(SEXP x, const Rcpp::IntegerVector& positions) {
  const Table all = view_table(x);
  Table table;
  table.rows = all.rows;
  table.columns.reserve(static_cast<std::size_t>(positions.size()));
  for (const int position : positions) {
    table.columns.push_back(all.columns.at(static_cast<std::size_t>(position - 1)));
  }
  return table;
}

std::vector<int> as_codes(SEXP codes) {
  if (Rf_isNull(codes)) return {};
  auto values = Rcpp::as<std::vector<int>>(codes);
  for (int& value : values) --value;
  return values;
}

Workers make_workers(int threads, Workers::Poll on_progress) {
  return {threads, [report = std::move(on_progress)](double share) {
            let_r_interrupt();
            if (report) report(share);
          }};
}

}  // namespace featsift
