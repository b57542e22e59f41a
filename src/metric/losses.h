#ifndef FEATSIFT_METRIC_LOSSES_H
#define FEATSIFT_METRIC_LOSSES_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace featsift {

enum class PredictionKind {
  kNumbers,        // one column per output
  kSecondClass,    // one column: the probability of the second of two classes
  kProbabilities,  // one column per class
  kLabels,         // one column of class codes
  kRisk            // one column, higher for an earlier event
};

// What one prediction costs.
struct Loss {
  enum Kind { kSquared, kAbsolute, kMiss, kLog, kBrier, kPinball, kTweedie };

  // Not explicit, so that a kind with no parameter can stand for its loss.
  Loss(Kind of_kind, double with_parameter = 0) : kind(of_kind), parameter(with_parameter) {}
  friend bool operator==(Loss a, Loss b) { return a.kind == b.kind && a.parameter == b.parameter; }
  friend bool operator!=(Loss a, Loss b) { return !(a == b); }

  Kind kind;
  double parameter;  // the quantile of kPinball, or the variance power of kTweedie
};

// Predictions that differ by no more than this share are tied: sums in another order do as much.
constexpr double kTieTolerance = 1e-12;

// What predictions are scored against.
struct Truth {
  PredictionKind kind = PredictionKind::kNumbers;
  std::size_t rows = 0;
  std::size_t width = 1;  // columns of predictions
  // Numbers, column after column; class codes from 0, where a class with no column has a higher
  // code; or for a risk the times, and then 1 for each row that ends in the event.
  std::vector<double> values;
  std::vector<double> weights;         // empty, or one per row with mean 1
  std::vector<double> cell_weights;    // empty, or one for each of the numbers in `values`
  std::vector<double> decision;        // empty, or classes x classes: see new_sift_model() in R
  std::optional<std::uint32_t> event;  // the positive one of two classes
  std::vector<std::uint32_t> strata;   // empty, or for a risk each row's stratum
  std::vector<std::uint32_t> by_time;  // for a risk: rows by stratum and time, events first

  double weight(std::size_t row) const { return weights.empty() ? 1.0 : weights[row]; }
  std::uint32_t stratum(std::size_t row) const { return strata.empty() ? 0 : strata[row]; }
  bool is_event(std::size_t row) const { return values[rows + row] > 0; }
};

// Predictions for `count` rows, column after column, `stride` apart.
struct Predictions {
  const double* values = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  double at(std::size_t row, std::size_t column) const { return values[column * stride + row]; }
  Predictions slice(std::size_t first, std::size_t size) const {
    return {values + first, size, stride};
  }
};

// The loss of each prediction, for the rows from `first_row` on.
void losses_by_row(Loss loss, const Truth& truth, std::size_t first_row,
                   const Predictions& predictions, double* out);

// The loss of each of several predictions for one row.
void losses_of_row(Loss loss, const Truth& truth, std::size_t row, const Predictions& predictions,
                   double* out);

}  // namespace featsift

#endif
