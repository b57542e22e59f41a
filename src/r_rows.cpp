#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/checkpoint.h"
#include "r_bridge.h"
#include "rows/dependence.h"

namespace featsift {
namespace {

// The columns at `positions` among those of several tables side by side.
Table view_side_by_side(const Rcpp::List& tables, const Rcpp::IntegerVector& positions) {
  Table chosen;
  std::vector<Column> all;
  for (SEXP values : tables) {
    const Table table = view_table(values);
    if (!all.empty() && table.rows != chosen.rows) Rcpp::stop("The tables differ in their rows.");
    chosen.rows = table.rows;
    all.insert(all.end(), table.columns.begin(), table.columns.end());
  }
  for (const std::size_t at : from_zero<std::size_t>(positions, all.size())) {
    chosen.columns.push_back(all[at]);
  }
  return chosen;
}

std::vector<std::uint64_t> hash_some_rows(const Table& table, const Rcpp::IntegerVector& rows) {
  const std::vector<std::uint64_t> all = hash_rows(table);
  std::vector<std::uint64_t> hashes = from_zero<std::uint64_t>(rows, table.rows);
  for (std::uint64_t& hash : hashes) hash = all[hash];
  return hashes;
}

}  // namespace
}  // namespace featsift

// A hash of each of `rows` over `columns`, in two halves that doubles hold exactly. It is NULL if
// `only_repeats` and all are distinct.
// [[Rcpp::export(rng = false)]]
SEXP cpp_row_hashes(const Rcpp::List& tables, const Rcpp::IntegerVector& rows,
                    const Rcpp::IntegerVector& columns, bool only_repeats) {
  using namespace featsift;
  const Workers interruptible = make_workers(1);
  const std::vector<std::uint64_t> hashes =
      hash_some_rows(view_side_by_side(tables, columns), rows);
  if (only_repeats && !has_repeat(hashes)) return R_NilValue;
  Rcpp::NumericMatrix halves(static_cast<int>(hashes.size()), 2);
  for (std::size_t at = 0; at < hashes.size(); ++at) {
    halves(at, 0) = static_cast<double>(hashes[at] >> 32U);
    halves(at, 1) = static_cast<double>(hashes[at] & UINT32_MAX);
  }
  return halves;
}

// A row per column: how often it is closer at `rows` to its value at `first` than at `second`, how
// often the reverse holds, and how often it rises and falls along `rows`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_order_counts(const Rcpp::List& tables, const Rcpp::IntegerVector& columns,
                                     const Rcpp::IntegerVector& rows,
                                     const Rcpp::IntegerVector& first,
                                     const Rcpp::IntegerVector& second) {
  using namespace featsift;
  const Workers interruptible = make_workers(1);
  const Table table = view_side_by_side(tables, columns);
  const auto own_rows = from_zero<std::size_t>(rows, table.rows);
  const auto first_rows = from_zero<std::size_t>(first, table.rows);
  const auto second_rows = from_zero<std::size_t>(second, table.rows);
  Rcpp::IntegerMatrix counts(static_cast<int>(table.columns.size()), 4);
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const Closeness closer =
        compare_distances(table.columns[at], own_rows, first_rows, second_rows);
    const Steps steps = count_steps(table.columns[at], own_rows);
    counts(at, 0) = closer.first;
    counts(at, 1) = closer.second;
    counts(at, 2) = steps.up;
    counts(at, 3) = steps.down;
    if (at % 64 == 63) checkpoint();
  }
  return counts;
}
