#ifndef FEATSIFT_BASE_MOMENTS_H
#define FEATSIFT_BASE_MOMENTS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/table.h"

namespace featsift {

// Weighted sums of an outcome.
struct OutcomeSums {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double weight, double outcome) {
    count += weight;
    sum += weight * outcome;
    squares += weight * outcome * outcome;
  }
};

// Some rows of a table, and perhaps a numeric outcome for them.
struct Sample {
  // `row_weights` says how often each row is taken. `row_outcome` is empty, or finite on all rows
  // and roughly centred.
  explicit Sample(std::vector<double> row_weights, std::vector<double> row_outcome = {});

  std::vector<double> weights;
  std::vector<double> outcome;
  OutcomeSums totals;
};

// How often each of a table's rows is among `rows`.
std::vector<double> count_rows(const std::vector<std::uint32_t>& rows, std::size_t table_rows);

// A numeric column over the rows of a sample where it is not missing.
struct Moments {
  double mean = 0;
  double squares = 0;  // around the mean: 0 only for a constant, and not finite if a value is not
  double cross = 0;    // with the outcome, around both means
  OutcomeSums present;
};

Moments column_moments(const Column& column, const Sample& sample);

// The outcome's sums within each level of a factor.
std::vector<OutcomeSums> level_sums(const Column& column, const Sample& sample);

// How well a column explains the sample's outcome.
struct Association {
  double share = kMissing;  // of the variance: missing if either is constant, infinite on overflow
  double count = 0;         // rows where the column is present
  double degrees = 1;       // of freedom: for a factor, one less than the levels that occur
};

// The squared correlation or, for a factor, the squared correlation ratio.
Association associate(const Column& column, const Sample& sample);

}  // namespace featsift

#endif
