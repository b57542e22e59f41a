#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/checkpoint.h"
#include "base/value_sort.h"
#include "metric/metrics.h"

namespace featsift {
namespace {

// The chance that a row of class `label` outscores a row of another class, summed over the other
// classes. `shares` holds each row's part of its own class's weight.
double wins_of_class(const Truth& truth, const double* scores, std::size_t label,
                     const std::vector<double>& shares) {
  std::vector<TaggedValue> order(truth.rows);
  for (std::uint32_t row = 0; row < truth.rows; ++row) order[row] = {scores[row], row, 1};
  ValueSorter().sort(order);
  double wins = 0;
  double others_below = 0;
  for (std::size_t at = 0; at < order.size();) {
    const double lowest = order[at].value;
    const double highest = lowest + kTieTolerance * std::fabs(lowest);
    double tied = 0;
    double own = 0;
    do {
      checkpoint_at(at);
      const std::uint32_t row = order[at++].tag;
      tied += shares[row];
      own += shares[row] * static_cast<double>(truth.values[row] == static_cast<double>(label));
    } while (at < order.size() && order[at].value <= highest);
    wins += own * (others_below + (tied - own) / 2);
    others_below += tied - own;
  }
  return wins;
}

}  // namespace

double roc_auc(const Truth& truth, const Predictions& predictions) {
  const auto class_of = [&](std::size_t row) {
    return static_cast<std::size_t>(truth.values[row]);
  };
  const double last_class = *std::max_element(truth.values.begin(), truth.values.end());
  std::vector<double> totals(static_cast<std::size_t>(last_class) + 1);
  for (std::size_t row = 0; row < truth.rows; ++row) totals[class_of(row)] += truth.weight(row);
  std::vector<double> shares(truth.rows);
  for (std::size_t row = 0; row < truth.rows; ++row) {
    if (truth.weight(row) > 0) shares[row] = truth.weight(row) / totals[class_of(row)];
  }
  const auto classes = static_cast<double>(
      std::count_if(totals.begin(), totals.end(), [](double total) { return total > 0; }));
  if (classes < 2) return std::nan("");
  if (truth.kind == PredictionKind::kSecondClass) {
    return wins_of_class(truth, predictions.values, 1, shares);
  }
  double wins = 0;
  for (std::size_t label = 0; label < totals.size(); ++label) {
    if (totals[label] == 0) continue;
    // A class with no column has probability 0 everywhere, so all its pairs are ties.
    wins +=
        label < truth.width
            ? wins_of_class(truth, predictions.values + label * predictions.stride, label, shares)
            : (classes - 1) / 2;
  }
  return wins / (classes * (classes - 1));
}

}  // namespace featsift
