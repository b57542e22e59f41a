// Builds what the predict engine gives to a model: rows of `x`, cut into consecutive segments, in
// each of which some columns come from the donors instead. Rows and columns count from 1.

#include <algorithm>
#include <numeric>
#include <vector>

#include "r_bridge.h"

namespace {

struct Segment {
  R_xlen_t begin;
  R_xlen_t end;
  const int* first_column;
  const int* last_column;
};

std::vector<Segment> read_segments(SEXP sizes, SEXP columns) {
  std::vector<Segment> segments;
  R_xlen_t begin = 0;
  for (R_xlen_t index = 0; index < Rf_xlength(sizes); ++index) {
    SEXP members = VECTOR_ELT(columns, index);
    const R_xlen_t end = begin + INTEGER_RO(sizes)[index];
    segments.push_back(
        {begin, end, INTEGER_RO(members), INTEGER_RO(members) + Rf_xlength(members)});
    begin = end;
  }
  return segments;
}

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

// The mix of one column of a data frame, without attributes.
// [[Rcpp::export(rng = false)]]
SEXP cpp_gather(SEXP values, SEXP rows) {
  const Rcpp::Shield<SEXP> result(
      Rf_allocVector(static_cast<SEXPTYPE>(TYPEOF(values)), Rf_xlength(rows)));
  gather(values, 0, INTEGER_RO(rows), Rf_xlength(rows), result, 0);
  return result;
}

namespace {

// For each row of `x`, the places in the mix that take it.
struct Takers {
  Takers(const int* rows, R_xlen_t count, std::size_t x_rows) : starts(x_rows + 2) {
    for (R_xlen_t at = 0; at < count; ++at) ++starts[static_cast<std::size_t>(rows[at]) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    places.resize(static_cast<std::size_t>(count));
    for (int at = 0; at < count; ++at) places[starts[static_cast<std::size_t>(rows[at])]++] = at;
  }

  std::vector<std::size_t> starts;
  std::vector<int> places;
};

}  // namespace

// The slots `i`, `p` and `x` of the mix of a dgCMatrix.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mix_sparse(SEXP x, SEXP rows, SEXP donors, SEXP sizes, SEXP columns) {
  const featsift::Table table = featsift::view_table(x);
  const R_xlen_t height = Rf_xlength(rows);
  const std::vector<Segment> segments = read_segments(sizes, columns);
  std::vector<std::vector<std::size_t>> segments_of_column(table.columns.size());
  std::vector<std::size_t> segment_of_place;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    segment_of_place.resize(static_cast<std::size_t>(segment.end), index);
    for (const int* column = segment.first_column; column != segment.last_column; ++column) {
      segments_of_column[static_cast<std::size_t>(*column - 1)].push_back(index);
    }
  }
  const Takers as_row(INTEGER_RO(rows), height, table.rows);
  const Takers as_donor(INTEGER_RO(donors), height, table.rows);

  std::vector<std::pair<int, double>> entries;
  std::vector<int> starts(1);
  std::vector<char> is_moved(segments.size());
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const featsift::Column& column = table.columns[index];
    const auto take = [&](const Takers& takers, char moved) {
      for (std::size_t at = 0; at < column.stored; ++at) {
        const auto row = static_cast<std::size_t>(column.stored_rows[at]);
        for (std::size_t next = takers.starts[row]; next < takers.starts[row + 1]; ++next) {
          const int place = takers.places[next];
          if (is_moved[segment_of_place[static_cast<std::size_t>(place)]] == moved) {
            entries.emplace_back(place, column.reals[at]);
          }
        }
      }
    };
    for (const std::size_t segment : segments_of_column[index]) is_moved[segment] = 1;
    take(as_row, 0);
    if (!segments_of_column[index].empty()) take(as_donor, 1);
    for (const std::size_t segment : segments_of_column[index]) is_moved[segment] = 0;
    if (entries.size() > INT32_MAX) Rcpp::stop("The shuffled matrix has too many entries.");
    const auto by_place = [](const auto& a, const auto& b) { return a.first < b.first; };
    const auto first = entries.begin() + starts.back();
    if (!std::is_sorted(first, entries.end(), by_place)) std::sort(first, entries.end(), by_place);
    starts.push_back(static_cast<int>(entries.size()));
  }
  Rcpp::IntegerVector places(Rcpp::no_init(static_cast<R_xlen_t>(entries.size())));
  Rcpp::NumericVector values(Rcpp::no_init(places.size()));
  std::transform(entries.begin(), entries.end(), places.begin(), [](auto e) { return e.first; });
  std::transform(entries.begin(), entries.end(), values.begin(), [](auto e) { return e.second; });
  return Rcpp::List::create(Rcpp::Named("i") = places, Rcpp::Named("p") = starts,
                            Rcpp::Named("x") = values);
}
