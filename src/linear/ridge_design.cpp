#include "linear/ridge_design.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "base/columns.h"
#include "base/moments.h"
#include "linear/gram_tile.h"

namespace featsift {
namespace {

std::size_t width_of(const Column& column) {
  return static_cast<std::size_t>(std::max(column.levels, 1));
}

// Fills in a column's terms, and returns the number of rows where it is present.
double describe_terms(const Column& column, const Sample& sample, Term* terms) {
  if (column.levels == 0) {
    const Moments moments = column_moments(column, sample);
    *terms = {&column, 0, moments.mean, moments.squares / std::max(moments.present.count, 1.0)};
    return moments.present.count;
  }
  const std::vector<OutcomeSums> levels = level_sums(column, sample);
  double count = 0;
  for (const OutcomeSums& level : levels) count += level.count;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const double share = levels[level].count / std::max(count, 1.0);
    terms[level] = {&column, static_cast<int>(level + 1), share, share * (1 - share)};
  }
  return count;
}

}  // namespace

void Term::read(const std::uint32_t* rows, std::size_t count, double* out) const {
  const auto write = [rows, count, out, mean = centre](auto&& value_at) {
    for (std::size_t at = 0; at < count; ++at) {
      const double value = value_at(rows[at]) - mean;
      out[at] = std::isnan(value) ? 0 : value;
    }
  };
  if (column == nullptr) {
    std::fill(out, out + count, 1 - centre);
  } else if (level > 0) {
    write([this](std::uint32_t row) {
      const int code = column->integers[row];
      return code == kMissingInteger ? kMissing : static_cast<double>(code == level);
    });
  } else if (column->sparse) {
    const int* stored = column->stored_rows;
    write([this, stored, at = column->first_stored(rows[0])](std::uint32_t row) mutable {
      while (at < column->stored && stored[at] < static_cast<int>(row)) ++at;
      return at < column->stored && stored[at] == static_cast<int>(row) ? column->reals[at] : 0;
    });
  } else if (column->reals != nullptr) {
    write([values = column->reals](std::uint32_t row) { return values[row]; });
  } else {
    write([values = column->integers](std::uint32_t row) { return as_real(values[row]); });
  }
}

RidgeDesign::RidgeDesign(const RidgeProblem& problem, const std::vector<std::size_t>& features,
                         const Rows& rows, Workers& workers) {
  const Table& table = problem.features;
  std::vector<double> weights(table.rows);
  for (const std::uint32_t row : rows) ++weights[row];
  const Sample sample(std::move(weights));

  std::size_t end = 1;
  for (const std::size_t feature : features)
    ends.push_back(end += width_of(table.columns[feature]));
  inputs = count_panels(end) * kPanel;
  terms.resize(inputs + width_of(problem.outcome));
  terms[0].centre = 0;
  describe_terms(problem.outcome, sample, &terms[inputs]);

  std::atomic<bool> found_missing{false};
  for_each_column(table.rows, features.size(), workers, [&](std::size_t at, std::size_t) {
    const double count =
        describe_terms(table.columns[features[at]], sample, &terms[first_term(at)]);
    if (count < sample.totals.count) found_missing = true;
  });
  has_missing = found_missing;
}

std::size_t count_terms(const Table& table, const std::vector<std::size_t>& features) {
  std::size_t count = 0;
  for (const std::size_t feature : features) count += width_of(table.columns[feature]);
  return count;
}

}  // namespace featsift
