#include "metric/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/checkpoint.h"
#include "base/value_sort.h"

namespace featsift {
namespace {

// A sample's rows in levels of tied scores, lowest first.
struct Levels {
  // With no `scores`, all rows are tied.
  Levels(const WeightedRows& sample, const double* scores) : of(sample.size()) {
    if (scores == nullptr) return;
    std::vector<TaggedValue> order(sample.size());
    for (std::uint32_t at = 0; at < order.size(); ++at)
      order[at] = {scores[sample.rows[at]], at, 1};
    ValueSorter().sort(order);
    const auto highest_tie = [](double lowest) {
      return lowest + kTieTolerance * std::fabs(lowest);
    };
    double highest = highest_tie(order[0].value);
    for (std::size_t at = 0; at < order.size(); ++at) {
      checkpoint_at(at);
      const bool is_new = order[at].value > highest;
      count += static_cast<std::uint32_t>(is_new);
      highest = is_new ? highest_tie(order[at].value) : highest;
      of[order[at].tag] = count - 1;
    }
  }

  std::vector<std::uint32_t> of;
  std::uint32_t count = 1;
};

// A sample's classes, and each row's `share` of its own class's weight.
struct Classes {
  Classes(const Truth& truth, const WeightedRows& sample)
      : of(sample.size()), share(sample.size()) {
    for (std::size_t at = 0; at < sample.size(); ++at) {
      of[at] = static_cast<std::uint32_t>(truth.values[sample.rows[at]]);
      if (of[at] >= totals.size()) totals.resize(of[at] + 1);
      totals[of[at]] += sample.weights[at];
    }
    for (std::uint32_t label = 0; label < totals.size(); ++label) {
      if (totals[label] > 0) present.push_back(label);
    }
    for (std::size_t at = 0; at < sample.size(); ++at) {
      if (sample.weights[at] > 0) share[at] = sample.weights[at] / totals[of[at]];
    }
  }

  // Turns what each row scores into its influence on `factor` times the sum of the classes' means,
  // and returns that sum.
  double centre(Influence& values, double factor) const {
    std::vector<double> means(totals.size());
    for (std::size_t at = 0; at < of.size(); ++at) means[of[at]] += share[at] * values[at];
    for (std::size_t at = 0; at < of.size(); ++at) {
      values[at] = factor * share[at] * (values[at] - means[of[at]]);
    }
    double sum = 0;
    for (const double mean : means) sum += mean;
    return factor * sum;
  }

  std::vector<std::uint32_t> of;
  std::vector<double> share;
  std::vector<double> totals;
  std::vector<std::uint32_t> present;
};

// A class with no column has probability 0 everywhere.
const double* scores_of(const Truth& truth, const Predictions& predictions, std::size_t label) {
  if (truth.kind == PredictionKind::kSecondClass) return predictions.values;
  return label < truth.width ? predictions.values + label * predictions.stride : nullptr;
}

// Where tally_levels() counts a sample's row.
std::size_t tally_cell(const Levels& levels, const Classes& classes, std::size_t label,
                       std::size_t at) {
  return 2 * std::size_t{levels.of[at]} + static_cast<std::size_t>(classes.of[at] == label);
}

// By level, the summed `weights` of the rows outside a class and then of those in it.
std::vector<double> tally_levels(const Levels& levels, const Classes& classes, std::size_t label,
                                 const std::vector<double>& weights) {
  std::vector<double> tally(2 * std::size_t{levels.count});
  for (std::size_t at = 0; at < weights.size(); ++at) {
    tally[tally_cell(levels, classes, label, at)] += weights[at];
  }
  return tally;
}

// The integral of precision over the events of one level, and its slopes: in the weight of one of
// its own other rows or events, and in that of one on an earlier level.
struct LevelArea {
  double value = 0;
  double by_other = 0;
  double by_event = 0;
  double by_earlier_other = 0;
  double by_earlier_event = 0;
};

// The earlier levels hold `hits` among `taken`. While a share t of this one is taken in, precision
// is (hits + t * events) / (taken + t * size).
LevelArea level_area(double hits, double taken, double others, double events) {
  if (!(events > 0)) return {};
  const double size = others + events;
  const double share = events / size;
  if (!(taken > 0)) return {share * events, -share * share, share * (2 - share), 0, 0};
  const double growth = std::log1p(size / taken);
  const double excess = hits - share * taken;
  const double by_share = events + (excess - share * taken) * growth;
  const double by_growth = share * excess / (taken + size);
  const double by_taken = -share * share * growth - by_growth * size / taken;
  return {share * (events + excess * growth), by_growth - by_share * share / size,
          by_growth + share + by_share * (1 - share) / size, by_taken, by_taken + share * growth};
}

// One class's area under its precision-recall curve. Adds `factor` times each row's influence.
double add_pr_area(Levels levels, bool is_reversed, const Classes& classes, std::size_t label,
                   const WeightedRows& sample, double factor, Influence& influence) {
  if (!is_reversed) {
    for (std::uint32_t& level : levels.of) level = levels.count - 1 - level;
  }
  std::vector<double> tally = tally_levels(levels, classes, label, sample.weights);
  const double events = classes.totals[label];
  std::vector<LevelArea> parts(levels.count);
  double hits = 0;
  double taken = 0;
  double area = 0;
  for (std::size_t level = 0; level < levels.count; ++level) {
    parts[level] = level_area(hits, taken, tally[2 * level], tally[2 * level + 1]);
    area += parts[level].value / events;
    hits += tally[2 * level + 1];
    taken += tally[2 * level] + tally[2 * level + 1];
  }
  // A row moves the precision at its own level and at all later ones. `tally` becomes its slope.
  double as_other = 0;
  double as_event = -area;
  for (std::size_t level = levels.count; level-- > 0;) {
    tally[2 * level] = (as_other + parts[level].by_other) / events;
    tally[2 * level + 1] = (as_event + parts[level].by_event) / events;
    as_other += parts[level].by_earlier_other;
    as_event += parts[level].by_earlier_event;
  }
  for (std::size_t at = 0; at < sample.size(); ++at) {
    influence[at] += factor * sample.weights[at] * tally[tally_cell(levels, classes, label, at)];
  }
  return area;
}

// Weights by level, with sums over the levels below one in logarithmic time (Fenwick's tree).
class LevelSums {
 public:
  explicit LevelSums(std::size_t levels) : nodes_(levels + 1), at_(levels) {}

  void add(std::size_t level, double weight) {
    total_ += weight;
    at_[level] += weight;
    for (++level; level < nodes_.size(); level += level & (~level + 1)) nodes_[level] += weight;
  }

  // The weight below a level, and half of that at it.
  double below(std::size_t level) const {
    double sum = at_[level] / 2;
    for (; level > 0; level &= level - 1) sum += nodes_[level];
    return sum;
  }

  double total() const { return total_; }

  // Empties a level and every sum that holds it, in less time than a new tree would take.
  void clear(std::size_t level) {
    total_ = at_[level] = 0;
    for (++level; level < nodes_.size(); level += level & (~level + 1)) nodes_[level] = 0;
  }

 private:
  std::vector<double> nodes_;
  std::vector<double> at_;
  double total_ = 0;
};

}  // namespace

std::vector<std::uint32_t> order_by_time(const Truth& truth) {
  std::vector<std::uint32_t> rows(truth.rows);
  std::iota(rows.begin(), rows.end(), 0U);
  const auto key = [&](std::uint32_t row) {
    return std::make_tuple(truth.stratum(row), truth.values[row], !truth.is_event(row), row);
  };
  std::sort(rows.begin(), rows.end(),
            [&](std::uint32_t first, std::uint32_t second) { return key(first) < key(second); });
  return rows;
}

double roc_auc(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
               Influence& influence) {
  influence.assign(sample.size(), 0.0);
  const Classes classes(truth, sample);
  const auto count = static_cast<double>(classes.present.size());
  if (count < 2) return std::nan("");
  const bool is_pair = truth.kind == PredictionKind::kSecondClass;
  for (const std::uint32_t label : classes.present) {
    if (is_pair && label == 0) continue;
    const Levels levels(sample, scores_of(truth, predictions, label));
    // `wins` becomes, by level, the share of pairs that are in order: DeLong's placement values.
    std::vector<double> wins = tally_levels(levels, classes, label, classes.share);
    double others_below = 0;
    double own_above = 1;
    for (std::size_t level = 0; level < levels.count; ++level) {
      const double others = wins[2 * level];
      const double own = wins[2 * level + 1];
      wins[2 * level] = own_above - own / 2;
      wins[2 * level + 1] = others_below + others / 2;
      others_below += others;
      own_above -= own;
    }
    for (std::size_t at = 0; at < sample.size(); ++at) {
      influence[at] += wins[tally_cell(levels, classes, label, at)];
    }
  }
  // Each pair was counted from both its rows.
  return classes.centre(influence, is_pair ? 1 : 1 / (count * (count - 1))) / 2;
}

double pr_auc(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
              Influence& influence) {
  influence.assign(sample.size(), 0.0);
  const Classes classes(truth, sample);
  if (classes.present.size() < 2) return std::nan("");
  const std::vector<std::uint32_t> labels =
      truth.event ? std::vector<std::uint32_t>{*truth.event} : classes.present;
  const double factor = 1 / static_cast<double>(labels.size());
  double sum = 0;
  for (const std::uint32_t label : labels) {
    const bool is_reversed = truth.kind == PredictionKind::kSecondClass && label == 0;
    sum += add_pr_area(Levels(sample, scores_of(truth, predictions, label)), is_reversed, classes,
                       label, sample, factor, influence);
  }
  return factor * sum;
}

double balanced_accuracy(const Truth& truth, const WeightedRows& sample,
                         const Predictions& predictions, Influence& influence) {
  influence.resize(sample.size());
  for (std::size_t at = 0; at < sample.size(); ++at) {
    checkpoint_at(at);
    const std::size_t row = sample.rows[at];
    losses_of_row(Loss::kMiss, truth, row, predictions.slice(row, 1), &influence[at]);
    influence[at] = 1 - influence[at];
  }
  const Classes classes(truth, sample);
  return classes.centre(influence, 1 / static_cast<double>(classes.present.size()));
}

double concordance(const Truth& truth, const WeightedRows& sample, const Predictions& predictions,
                   Influence& influence) {
  const std::size_t size = sample.size();
  const Levels levels(sample, predictions.values);
  const auto is_event = [&](std::size_t at) { return truth.is_event(sample.rows[at]); };
  const auto starts_stratum = [&](std::size_t at) {
    return at == 0 || truth.stratum(sample.rows[at]) != truth.stratum(sample.rows[at - 1]);
  };
  // Events at one time are no pair. They come before the rows that are censored then.
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < size; ++at) {
    const bool is_tied = !starts_stratum(at) && is_event(at) &&
                         truth.values[sample.rows[at]] == truth.values[sample.rows[at - 1]];
    if (!is_tied) starts.push_back(at);
  }
  starts.push_back(size);

  // For each row, the weight of its partners, and in `influence` that of those in the right order.
  std::vector<double> partners(size);
  influence.resize(size);
  LevelSums earlier(levels.count);
  double pairs = 0;
  double in_order = 0;
  for (std::size_t run = 0, cleared = 0; run + 1 < starts.size(); ++run) {
    checkpoint_at(run);
    while (cleared < starts[run] && starts_stratum(starts[run]))
      earlier.clear(levels.of[cleared++]);
    for (std::size_t at = starts[run]; at < starts[run + 1]; ++at) {
      partners[at] = earlier.total();
      influence[at] = earlier.total() - earlier.below(levels.of[at]);
      pairs += sample.weights[at] * partners[at];
      in_order += sample.weights[at] * influence[at];
    }
    for (std::size_t at = starts[run]; at < starts[run + 1] && is_event(at); ++at) {
      earlier.add(levels.of[at], sample.weights[at]);
    }
  }
  LevelSums later(levels.count);
  for (std::size_t run = starts.size() - 1, cleared = size; run-- > 0;) {
    checkpoint_at(run);
    while (cleared > starts[run + 1] && starts_stratum(starts[run + 1])) {
      later.clear(levels.of[--cleared]);
    }
    for (std::size_t at = starts[run]; at < starts[run + 1] && is_event(at); ++at) {
      partners[at] += later.total();
      influence[at] += later.below(levels.of[at]);
    }
    for (std::size_t at = starts[run]; at < starts[run + 1]; ++at) {
      later.add(levels.of[at], sample.weights[at]);
    }
  }
  const double value = in_order / pairs;
  for (std::size_t at = 0; at < size; ++at) {
    influence[at] = sample.weights[at] * (influence[at] - value * partners[at]) / pairs;
  }
  return value;
}

}  // namespace featsift
