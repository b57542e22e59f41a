#include "r_mix.h"

#include <algorithm>
#include <numeric>

namespace {

using featsift::read_segments;
using featsift::Segment;

template <typename Value>
void gather_values(const Value* from, const int* rows, R_xlen_t count, Value* to) {
  for (R_xlen_t at = 0; at < count; ++at) to[at] = from[rows[at] - 1];
}

// to[to_first + k] = from[from_first + rows[k] - 1]
void gather(SEXP from, R_xlen_t from_first, const int* rows, R_xlen_t count, SEXP to,
            R_xlen_t to_first) {
  switch (TYPEOF(from)) {
    case REALSXP:
      return gather_values(REAL_RO(from) + from_first, rows, count, REAL(to) + to_first);
    case INTSXP:
    case LGLSXP:
      return gather_values(INTEGER_RO(from) + from_first, rows, count, INTEGER(to) + to_first);
    case CPLXSXP:
      return gather_values(COMPLEX_RO(from) + from_first, rows, count, COMPLEX(to) + to_first);
    case RAWSXP:
      return gather_values(RAW_RO(from) + from_first, rows, count, RAW(to) + to_first);
    default:
      for (R_xlen_t at = 0; at < count; ++at) {
        SET_STRING_ELT(to, to_first + at, STRING_ELT(from, from_first + rows[at] - 1));
      }
  }
}

void copy_segments(SEXP x, const int* rows, const std::vector<Segment>& segments, SEXP batch) {
  const R_xlen_t x_rows = Rf_nrows(x);
  const R_xlen_t height = segments.back().end;
  for (const Segment& segment : segments) {
    for (const int* column = segment.first_column; column != segment.last_column; ++column) {
      gather(x, (*column - 1) * x_rows, rows + segment.begin, segment.end - segment.begin, batch,
             (*column - 1) * height + segment.begin);
    }
  }
}

}  // namespace

// Leaves the mix of a matrix or an array in `state$batch`, with the given attributes. The last
// batch is overwritten only if nothing else refers to it, as it would if the model had kept it.
// `stale` is NULL, or that batch's `sizes` and `columns` where it holds the same rows.
// [[Rcpp::export(rng = false)]]
void cpp_mix_dense(SEXP state, SEXP x, SEXP rows, SEXP donors, SEXP sizes, SEXP columns, SEXP stale,
                   const Rcpp::List& attributes) {
  const R_xlen_t x_rows = Rf_nrows(x);
  const R_xlen_t width = Rf_xlength(x) / x_rows;
  const R_xlen_t height = Rf_xlength(rows);
  SEXP name = Rf_install("batch");
  SEXP batch = Rf_eval(name, state);
  const bool is_reusable = !MAYBE_SHARED(batch) && Rf_xlength(batch) == height * width;
  if (!is_reusable) {
    Rf_defineVar(name, R_NilValue, state);
    const Rcpp::Shield<SEXP> fresh(
        Rf_allocVector(static_cast<SEXPTYPE>(TYPEOF(x)), height * width));
    Rf_defineVar(name, fresh, state);
    batch = fresh;
  }
  if (is_reusable && !Rf_isNull(stale)) {
    copy_segments(x, INTEGER_RO(rows), read_segments(VECTOR_ELT(stale, 0), VECTOR_ELT(stale, 1)),
                  batch);
  } else {
    for (R_xlen_t column = 0; column < width; ++column) {
      gather(x, column * x_rows, INTEGER_RO(rows), height, batch, column * height);
    }
    const Rcpp::CharacterVector names = attributes.names();
    for (R_xlen_t index = 0; index < attributes.size(); ++index) {
      Rf_setAttrib(batch, Rf_installChar(names[index]), attributes[index]);
    }
  }
  copy_segments(x, INTEGER_RO(donors), read_segments(sizes, columns), batch);
}

// The row that each value of a column comes from, if it moves in the given segments.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_mix_rows(const Rcpp::IntegerVector& rows, const Rcpp::IntegerVector& donors,
                                 const std::vector<int>& sizes, const std::vector<int>& moved) {
  std::vector<int> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  Rcpp::IntegerVector mixed = Rcpp::no_init(rows.size());
  std::copy(rows.begin(), rows.end(), mixed.begin());
  for (const int segment : moved) {
    const auto at = static_cast<std::size_t>(segment - 1);
    std::copy_n(donors.begin() + starts[at], sizes[at], mixed.begin() + starts[at]);
  }
  return mixed;
}

// The mix of one column of a data frame, without attributes.
// [[Rcpp::export(rng = false)]]
SEXP cpp_gather(SEXP values, SEXP rows) {
  const Rcpp::Shield<SEXP> result(
      Rf_allocVector(static_cast<SEXPTYPE>(TYPEOF(values)), Rf_xlength(rows)));
  gather(values, 0, INTEGER_RO(rows), Rf_xlength(rows), result, 0);
  return result;
}
