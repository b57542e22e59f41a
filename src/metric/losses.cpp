#include "metric/losses.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/checkpoint.h"

namespace featsift {
namespace {

// The floor keeps a loss finite where a probability or a mean is exactly 0.
double above_zero(double value) { return std::max(value, std::numeric_limits<double>::epsilon()); }

double surprise(double probability) { return -std::log(above_zero(probability)); }

// The unit deviance of an outcome whose variance is a power of its mean.
double tweedie_deviance(double power, double mean, double outcome) {
  if (power == 1) {
    return 2 * (mean - outcome + (outcome > 0 ? outcome * std::log(outcome / mean) : 0.0));
  }
  if (power == 2) return 2 * (outcome / mean - 1 - std::log(outcome / mean));
  const double saturated =
      outcome > 0 ? std::pow(outcome, 2 - power) / ((1 - power) * (2 - power)) : 0.0;
  return 2 * (saturated + std::pow(mean, 1 - power) * (mean / (2 - power) - outcome / (1 - power)));
}

// The first class with the highest score. `probability(class)` gives each of `classes` values.
template <typename Probability>
std::size_t choose_class(const Truth& truth, std::size_t classes, const Probability& probability) {
  const auto score = [&](std::size_t label) {
    if (truth.decision.empty()) return probability(label);
    double sum = 0;
    for (std::size_t from = 0; from < classes; ++from) {
      sum += probability(from) * truth.decision[label * classes + from];
    }
    return sum;
  };
  std::size_t chosen = 0;
  double best = score(0);
  for (std::size_t label = 1; label < classes; ++label) {
    const double value = score(label);
    const bool better = value > best + kTieTolerance * std::fabs(best);
    chosen = better ? label : chosen;
    best = better ? value : best;
  }
  return chosen;
}

// `kStep` is 1 where each prediction has its own row, and 0 where all share one.
template <std::size_t kStep>
struct LossKernel {
  // The mean over columns of `distance(prediction, outcome)`.
  template <typename Distance>
  void distances(const Distance& distance) const {
    if (truth.width == 1 && truth.cell_weights.empty()) {
      for (std::size_t at = 0; at < predicted.count; ++at) {
        out[at] = distance(predicted.values[at], actual[at * kStep]);
      }
      return;
    }
    std::fill_n(out, predicted.count, 0.0);
    for (std::size_t column = 0; column < truth.width; ++column) {
      const std::size_t first =
          static_cast<std::size_t>(actual - truth.values.data()) + column * truth.rows;
      for (std::size_t at = 0; at < predicted.count; ++at) {
        const std::size_t cell = first + at * kStep;
        const double weight = truth.cell_weights.empty() ? 1.0 : truth.cell_weights[cell];
        out[at] += weight * distance(predicted.at(at, column), truth.values[cell]);
      }
    }
    for (std::size_t at = 0; at < predicted.count; ++at) {
      out[at] /= static_cast<double>(truth.width);
    }
  }

  std::size_t true_class(std::size_t at) const {
    return static_cast<std::size_t>(static_cast<int>(actual[at * kStep]));
  }

  double true_probability(std::size_t at) const {
    return true_class(at) < truth.width ? predicted.at(at, true_class(at)) : 0.0;
  }

  std::size_t predicted_class(std::size_t at) const {
    const double first = predicted.values[at];
    if (truth.kind == PredictionKind::kLabels) return static_cast<std::size_t>(first);
    if (truth.kind == PredictionKind::kSecondClass) {
      return choose_class(truth, 2,
                          [first](std::size_t label) { return label == 0 ? 1 - first : first; });
    }
    return choose_class(truth, truth.width,
                        [&](std::size_t label) { return predicted.at(at, label); });
  }

  // Half the sum over classes, so that two classes give the usual (p - y)^2.
  void brier() const {
    for (std::size_t at = 0; at < predicted.count; ++at) {
      const std::size_t label = true_class(at);
      double sum = label < truth.width ? 0.0 : 1.0;
      for (std::size_t column = 0; column < truth.width; ++column) {
        const double gap = predicted.at(at, column) - static_cast<double>(column == label);
        sum += gap * gap;
      }
      out[at] = sum / 2;
    }
  }

  void run(Loss loss) const {
    // Otherwise each column is the probability of an outcome of 0 or 1.
    const bool has_classes = truth.kind == PredictionKind::kProbabilities;
    if (loss == Loss::kBrier && !has_classes) loss = Loss::kSquared;
    switch (loss.kind) {
      case Loss::kPinball:
        return distances([quantile = loss.parameter](double value, double target) {
          return std::max(quantile * (target - value), (1 - quantile) * (value - target));
        });
      case Loss::kTweedie:
        return distances([power = loss.parameter](double value, double target) {
          return tweedie_deviance(power, above_zero(value), target);
        });
      case Loss::kSquared:
        return distances(
            [](double value, double target) { return (value - target) * (value - target); });
      case Loss::kAbsolute:
        return distances([](double value, double target) { return std::fabs(value - target); });
      case Loss::kBrier:
        return brier();
      case Loss::kLog:
        if (!has_classes) {
          return distances(
              [](double value, double target) { return surprise(std::fabs(1 - target - value)); });
        }
        for (std::size_t at = 0; at < predicted.count; ++at)
          out[at] = surprise(true_probability(at));
        return;
      case Loss::kMiss:
        for (std::size_t at = 0; at < predicted.count; ++at) {
          out[at] = static_cast<double>(predicted_class(at) != true_class(at));
        }
        return;
    }
  }

  const Truth& truth;
  const double* actual;
  Predictions predicted;
  double* out;
};

}  // namespace

void losses_by_row(Loss loss, const Truth& truth, std::size_t first_row,
                   const Predictions& predictions, double* out) {
  constexpr std::size_t kRun = 1U << 14U;
  for (std::size_t at = 0; at < predictions.count; at += kRun) {
    if (at > 0) checkpoint();
    const Predictions run = predictions.slice(at, std::min(kRun, predictions.count - at));
    LossKernel<1>{truth, truth.values.data() + first_row + at, run, out + at}.run(loss);
  }
}

void losses_of_row(Loss loss, const Truth& truth, std::size_t row, const Predictions& predictions,
                   double* out) {
  LossKernel<0>{truth, truth.values.data() + row, predictions, out}.run(loss);
}

}  // namespace featsift
