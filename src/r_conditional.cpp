#include <algorithm>
#include <numeric>

#include "conditional/neighbours.h"
#include "conditional/places.h"
#include "r_bridge.h"

// The `predictability` of each group from the `given` columns of `x` and from the factor `strata`,
// and its `places`: a matrix of axes by rows, or NULL if the group is determined. `whitened`
// has a matrix with a column for each row, or NULL: see Places.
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
  std::vector<conditional::Places> found = conditional::place_rows(problem, workers);
  Rcpp::List places(groups.size());
  Rcpp::List whitened(groups.size());
  std::vector<double> predictability;
  for (R_xlen_t group = 0; group < groups.size(); ++group) {
    const conditional::Places own = std::move(found[static_cast<std::size_t>(group)]);
    predictability.push_back(std::isnan(own.predictability) ? NA_REAL : own.predictability);
    if (own.is_determined) continue;
    Rcpp::NumericMatrix points(static_cast<int>(own.axes.size()), static_cast<int>(rows));
    for (std::size_t axis = 0; axis < own.axes.size(); ++axis) {
      for (std::size_t row = 0; row < rows; ++row) points(axis, row) = own.axes[axis][row];
    }
    places[group] = points;
    if (!own.whitened.empty()) {
      whitened[group] = Rcpp::NumericMatrix(static_cast<int>(own.whitened.size() / rows),
                                            static_cast<int>(rows), own.whitened.begin());
    }
    checkpoint();
  }
  return Rcpp::List::create(Rcpp::Named("places") = places, Rcpp::Named("whitened") = whitened,
                            Rcpp::Named("predictability") = predictability);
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
