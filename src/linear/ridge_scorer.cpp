#include "linear/ridge_scorer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/simd.h"

namespace featsift {

RidgePath start_path(const RidgeProblem& problem, const Design& design, const RidgeFold& fold) {
  RidgePath path;
  path.ends = design.ends;
  for (std::size_t term = design.inputs; term < design.terms.size(); ++term) {
    path.start.push_back(design.terms[term].centre);
  }
  if (!problem.loss) path.terms.resize(fold.held_out.size() * design.inputs);
  path.loadings.resize(design.outputs() * design.inputs);
  path.losses.resize(design.inputs);
  return path;
}

PanelScorer::PanelScorer(const RidgeProblem& problem, const RidgeFold& fold, std::size_t panel,
                         RidgePath& path)
    : loss_(problem.loss),
      path_(&path),
      first_row_(panel * kPanel),
      all_rows_(fold.held_out.size()),
      rows_(std::min(kPanel, all_rows_ - first_row_)),
      predictions_(path.start.size()) {
  for (std::size_t lane = 0; lane < rows_; ++lane) {
    truth_[lane] = problem.outcome[fold.held_out[first_row_ + lane]];
    if (problem.outcome.levels > 0) own_outputs_[lane] = static_cast<std::size_t>(truth_[lane]) - 1;
  }
  for (std::size_t output = 0; output < predictions_.size(); ++output) {
    predictions_[output].fill(path.start[output]);
  }
}

void PanelScorer::add(const double* terms, std::size_t first, std::size_t count, double* losses) {
  run_vectorised([&] {
    for (std::size_t term = first; term < first + count; ++term) {
      const double* values = terms + (term - first) * kPanel;
      const double* loadings = &path_->loadings[term * predictions_.size()];
      if (!loss_) {
        std::copy_n(values, rows_, &path_->terms[term * all_rows_ + first_row_]);
        continue;
      }
      Lanes own;
      std::copy_n(values, kPanel, own.begin());
      Lanes lost = loss_ == Loss::kMiss    ? misses(own, loadings)
                   : loss_ == Loss::kBrier ? briers(own, loadings)
                                           : errors(own, *loadings);
      for (std::size_t lane = rows_; lane < kPanel; ++lane) lost[lane] = 0;
      losses[term] +=
          ((lost[0] + lost[4]) + (lost[2] + lost[6])) + ((lost[1] + lost[5]) + (lost[3] + lost[7]));
    }
  });
}

// A later class must win by more than rounding, so that a tie always goes to the first.
inline PanelScorer::Lanes PanelScorer::misses(const Lanes& values, const double* loadings) {
  constexpr double kTie = 1e-10;
  const Lanes own = values;
  Lanes best;
  Lanes chosen{};
  best.fill(-std::numeric_limits<double>::infinity());
  for (std::size_t output = 0; output < predictions_.size(); ++output) {
    Lanes& prediction = predictions_[output];
    const double loading = loadings[output];
    const auto code = static_cast<double>(output + 1);
    for (std::size_t lane = 0; lane < kPanel; ++lane) {
      const double value = prediction[lane] + own[lane] * loading;
      const double rival = best[lane];
      const double leader = chosen[lane];
      prediction[lane] = value;
      chosen[lane] = value - kTie > rival ? code : leader;
      best[lane] = value > rival ? value : rival;
    }
  }
  for (std::size_t lane = 0; lane < kPanel; ++lane)
    chosen[lane] = chosen[lane] == truth_[lane] ? 0 : 1;
  return chosen;
}

// Of the positive predictions, scaled to sum to 1. Twice a positive part takes no branch.
inline PanelScorer::Lanes PanelScorer::briers(const Lanes& values, const double* loadings) {
  const auto twice_positive = [](double value) { return value + std::fabs(value); };
  Lanes sums{};
  Lanes squares{};
  for (std::size_t output = 0; output < predictions_.size(); ++output) {
    Lanes prediction = predictions_[output];
    const double loading = loadings[output];
    unroll(std::make_index_sequence<kPanel>(), [&](auto lane) {
      const double positive = twice_positive(prediction[lane] += values[lane] * loading);
      sums[lane] += positive;
      squares[lane] += positive * positive;
    });
    predictions_[output] = prediction;
  }
  Lanes lost;
  for (std::size_t lane = 0; lane < kPanel; ++lane)
    lost[lane] = predictions_[own_outputs_[lane]][lane];
  for (std::size_t lane = 0; lane < kPanel; ++lane) {
    const double scale = 1 / sums[lane];
    lost[lane] =
        std::fabs((squares[lane] * scale - 2 * twice_positive(lost[lane])) * scale + 1) / 2;
  }
  return lost;
}

inline PanelScorer::Lanes PanelScorer::errors(const Lanes& values, double loading) {
  Lanes lost = predictions_[0];
  for (std::size_t lane = 0; lane < kPanel; ++lane) lost[lane] += values[lane] * loading;
  predictions_[0] = lost;
  for (std::size_t lane = 0; lane < kPanel; ++lane)
    lost[lane] = std::fabs(lost[lane] - truth_[lane]);
  if (loss_ == Loss::kSquared) {
    for (double& error : lost) error *= error;
  }
  return lost;
}

}  // namespace featsift
