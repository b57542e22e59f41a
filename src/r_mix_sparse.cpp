#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "r_mix.h"

namespace {

using Entries = std::vector<std::pair<int, double>>;

// For each row of `x`, the places in one segment that take it as their donor.
struct Takers {
  Takers(const int* donors, const featsift::Segment& segment, std::size_t x_rows)
      : starts(x_rows + 2), places(static_cast<std::size_t>(segment.end - segment.begin)) {
    for (R_xlen_t at = segment.begin; at < segment.end; ++at) {
      ++starts[static_cast<std::size_t>(donors[at]) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (R_xlen_t at = segment.begin; at < segment.end; ++at) {
      places[starts[static_cast<std::size_t>(donors[at])]++] = static_cast<int>(at);
    }
  }

  void add_entries(const featsift::Column& column, Entries& entries) const {
    const auto first = static_cast<std::ptrdiff_t>(entries.size());
    for (std::size_t at = 0; at < column.stored; ++at) {
      const auto row = static_cast<std::size_t>(column.stored_rows[at]);
      for (std::size_t next = starts[row]; next < starts[row + 1]; ++next) {
        entries.emplace_back(places[next], column.reals[at]);
      }
    }
    std::sort(entries.begin() + first, entries.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
  }

  std::vector<std::size_t> starts;
  std::vector<int> places;
};

}  // namespace

// The slots `i`, `p` and `x` of the mix of a dgCMatrix. `unmixed` is x[rows, ].
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mix_sparse(SEXP x, SEXP unmixed, SEXP donors, SEXP sizes, SEXP columns) {
  const featsift::Table source = featsift::view_table(x);
  const featsift::Table own = featsift::view_table(unmixed);

  // Each moved column is rebuilt up to the end of its last segment.
  std::vector<Entries> heads(own.columns.size());
  std::vector<std::size_t> replaced(own.columns.size());
  for (const featsift::Segment& segment : featsift::read_segments(sizes, columns)) {
    const Takers takers(INTEGER_RO(donors), segment, source.rows);
    for (const int* member = segment.first_column; member != segment.last_column; ++member) {
      const auto index = static_cast<std::size_t>(*member - 1);
      const featsift::Column& column = own.columns[index];
      const std::size_t kept = column.first_stored(static_cast<std::size_t>(segment.begin));
      for (std::size_t at = replaced[index]; at < kept; ++at) {
        heads[index].emplace_back(column.stored_rows[at], column.reals[at]);
      }
      takers.add_entries(source.columns[index], heads[index]);
      replaced[index] = column.first_stored(static_cast<std::size_t>(segment.end));
    }
  }

  std::vector<int> starts(1);
  std::size_t total = 0;
  for (std::size_t index = 0; index < heads.size(); ++index) {
    total += heads[index].size() + own.columns[index].stored - replaced[index];
    if (total > INT32_MAX) Rcpp::stop("The shuffled matrix has too many entries.");
    starts.push_back(static_cast<int>(total));
  }
  Rcpp::IntegerVector places(Rcpp::no_init(static_cast<R_xlen_t>(total)));
  Rcpp::NumericVector values(Rcpp::no_init(static_cast<R_xlen_t>(total)));
  int* place = places.begin();
  double* value = values.begin();
  for (std::size_t index = 0; index < heads.size(); ++index) {
    for (const auto& entry : heads[index]) std::tie(*place++, *value++) = entry;
    const featsift::Column& column = own.columns[index];
    place =
        std::copy(column.stored_rows + replaced[index], column.stored_rows + column.stored, place);
    value = std::copy(column.reals + replaced[index], column.reals + column.stored, value);
  }
  return Rcpp::List::create(Rcpp::Named("i") = places, Rcpp::Named("p") = starts,
                            Rcpp::Named("x") = values);
}
