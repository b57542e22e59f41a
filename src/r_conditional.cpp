#include <algorithm>
#include <numeric>

#include "conditional/neighbours.h"
#include "conditional/places.h"
#include "permutation/donors.h"
#include "r_bridge.h"

namespace {

Rcpp::List wrap_places(const featsift::conditional::Places& part, std::size_t rows) {
  featsift::checkpoint();
  Rcpp::NumericMatrix points(static_cast<int>(part.axes.size()), static_cast<int>(rows));
  for (std::size_t axis = 0; axis < part.axes.size(); ++axis) {
    for (std::size_t row = 0; row < rows; ++row) points(axis, row) = part.axes[axis][row];
  }
  std::vector<int> columns(part.columns.begin(), part.columns.end());
  for (int& column : columns) ++column;
  return Rcpp::List::create(
      Rcpp::Named("columns") = columns,
      Rcpp::Named("axes") = part.is_determined ? R_NilValue : static_cast<SEXP>(points),
      Rcpp::Named("residuals") = part.residuals,
      Rcpp::Named("predictability") = part.predictability);
}

}  // namespace

// For each group a list of its parts, as the `given` columns of `x` and the factor `strata` predict
// them. A part has the fields of Places, with `axes` as a matrix of axes by rows, or NULL if it is
// determined.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_place_rows(SEXP x, SEXP given, const Rcpp::List& groups, SEXP strata, SEXP subjects,
                          double seed, const Rcpp::Function& on_progress, int threads) {
  using namespace featsift;
  conditional::Problem problem{view_table(x), {}, {}, as_codes(subjects), as_seed(seed)};
  const std::size_t columns = problem.table.columns.size();
  problem.given = from_zero<std::size_t>(given, columns);
  for (SEXP group : groups) problem.groups.push_back(from_zero<std::size_t>(group, columns));
  const std::size_t rows = problem.table.rows;
  if (!Rf_isNull(strata)) {
    problem.given.push_back(columns);
    problem.table.columns.emplace_back(view_values(strata, 0, rows)).levels = Rf_nlevels(strata);
  }
  Workers workers = make_workers(threads, [&](double share) { on_progress(share); });
  auto found = conditional::place_rows(problem, workers);
  Rcpp::List result(groups.size());
  for (R_xlen_t group = 0; group < groups.size(); ++group) {
    const std::vector<conditional::Places> own = std::move(found[static_cast<std::size_t>(group)]);
    Rcpp::List parts(own.size());
    std::transform(own.begin(), own.end(), parts.begin(),
                   [rows](const conditional::Places& part) { return wrap_places(part, rows); });
    result[group] = parts;
  }
  return result;
}

// For each of the `places`, the set of neighbours of each of some `rows`, as a code from 1.
// `strata` and `subjects` are those of these rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_match_neighbours(const Rcpp::List& places, SEXP rows, SEXP strata, SEXP subjects,
                                double seed, int threads) {
  using namespace featsift;
  const std::vector<int> chosen = as_codes(rows);
  const conditional::Crowd crowd{chosen.size(), as_codes(strata), as_codes(subjects),
                                 as_seed(seed)};
  struct Job {
    const double* points;
    std::size_t axes;
    int* sets;
  };
  std::vector<Job> jobs;
  Rcpp::List result(places.size());
  for (R_xlen_t group = 0; group < places.size(); ++group) {
    Rcpp::IntegerVector sets(static_cast<R_xlen_t>(chosen.size()));
    std::iota(sets.begin(), sets.end(), 1);
    result[group] = sets;
    SEXP points = places[group];
    if (Rf_isNull(points)) continue;
    jobs.push_back({REAL_RO(points), static_cast<std::size_t>(Rf_nrows(points)), sets.begin()});
  }
  make_workers(threads).for_each(jobs.size(), [&](std::size_t index, std::size_t) {
    const Job& job = jobs[index];
    std::vector<float> points;
    for (const int row : chosen) {
      std::copy_n(job.points + static_cast<std::size_t>(row) * job.axes, job.axes,
                  std::back_inserter(points));
    }
    conditional::match_neighbours(crowd, points, job.axes, job.sets);
  });
  return result;
}

// Each row's donor among its set of neighbours, from 1, in one draw after another.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_neighbour_donors(SEXP sets, double seed, int draws) {
  using namespace featsift;
  const Workers interruptible = make_workers(1);
  const std::vector<int> codes = as_codes(sets);
  const auto count = static_cast<std::size_t>(draws);
  const Donors donors({codes.size(), {}, {}}, {Strata(codes.size(), codes)}, true, as_seed(seed),
                      count);
  std::vector<std::uint32_t> scratch(codes.size());
  std::vector<int> result;
  for (std::size_t draw = 0; draw < count; ++draw) {
    checkpoint();
    const std::uint32_t* rows = donors.read(0, draw, 0, codes.size(), scratch.data());
    for (std::size_t at = 0; at < codes.size(); ++at)
      result.push_back(static_cast<int>(rows[at]) + 1);
  }
  return result;
}
