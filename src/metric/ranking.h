#ifndef FEATSIFT_METRIC_RANKING_H
#define FEATSIFT_METRIC_RANKING_H

// Metrics that are no mean over rows. Each returns its value, or NaN where it has none.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "metric/losses.h"

namespace featsift {

// The rows that a metric is computed on.
struct WeightedRows {
  std::vector<std::uint32_t> rows;  // for a survival outcome, in the order of Truth::by_time
  std::vector<double> weights;      // one for each of `rows`

  std::size_t size() const { return rows.size(); }
};

// Each metric also gives, for each of the rows, its influence: its weight times the slope of the
// metric in that weight. Influences add up to 0.
using Influence = std::vector<double>;

// The rows for which `is_wanted(row)`, about `most` of them, with the outcome's own weights.
template <typename Filter>
WeightedRows rows_where(const Truth& truth, std::size_t most, const Filter& is_wanted) {
  WeightedRows sample;
  sample.rows.reserve(most);
  sample.weights.reserve(most);
  for (std::uint32_t at = 0; at < truth.rows; ++at) {
    const std::uint32_t row = truth.by_time.empty() ? at : truth.by_time[at];
    if (!is_wanted(row)) continue;
    sample.rows.push_back(row);
    sample.weights.push_back(truth.weight(row));
  }
  return sample;
}

// What Truth::by_time holds.
std::vector<std::uint32_t> order_by_time(const Truth& truth);

// Ties count half. With more than two classes, it is Hand and Till's mean over pairs of classes.
double roc_auc(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
               Influence& influence);

// The curve takes in tied rows evenly (Davis and Goadrich 2006), so a constant gets the prevalence.
// With more than two classes, it is the mean over classes.
double pr_auc(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
              Influence& influence);

// The mean over classes of the share of their rows that get the right label.
double balanced_accuracy(const Truth& truth, const WeightedRows& sample,
                         const Predictions& predictions, Influence& influence);

// Harrell's: of the pairs in which one row is known to have its event first, the share in which
// that row has the higher risk. Tied risks count half. Both rows of a pair are in one stratum.
double concordance(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
                   Influence& influence);

}  // namespace featsift

#endif
