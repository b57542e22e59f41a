// Solves (x'x + penalty I) b = x'y or, with more terms than rows, (x x' + penalty I) a = y, where
// b = x'a. In both, x is centred and scaled, and each row carries the root of its weight.

#include "linear/ridge_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/columns.h"
#include "linear/calibration.h"
#include "linear/cholesky.h"

namespace featsift {
namespace {

struct Solution {
  double penalty = 0;
  std::vector<double> values;    // by output, then unknown
  std::vector<double> freedoms;  // by unknown: its part in the trace of the hat matrix
  double freedom = 0;            // that trace
  double error = HUGE_VAL;       // by generalised cross-validation
};

class Fitter {
 public:
  Fitter(const RidgeProblem& problem, const std::vector<double>& weights, Workers& workers)
      : problem_(problem),
        workers_(workers),
        design_(problem, all_features(problem.features), Sample(weights), workers),
        outputs_(design_.outputs()) {
    for (std::uint32_t row = 0; row < weights.size(); ++row) {
      if (weights[row] <= 0) continue;
      rows_.push_back(row);
      roots_.push_back(std::sqrt(weights_.emplace_back(weights[row])));
    }
    for (std::size_t term = 0; term < design_.terms.size(); ++term) {
      scales_.push_back(term < design_.inputs ? design_.terms[term].scale(problem.standardize) : 1);
    }
    is_dual_ = design_.inputs > rows_.size();
    side_ = is_dual_ ? count_panels(rows_.size()) * kPanel : design_.inputs;
  }

  RidgeFit fit() {
    const PanelCholesky system = build_system();
    Solution best;
    for (const double penalty : problem_.penalties) {
      Solution solution = solve(system, penalty);
      if (solution.error <= best.error) best = std::move(solution);
    }
    const ScoreCalibration scaling =
        problem_.outcome.levels > 0 ? calibrate(best) : ScoreCalibration{1, {outcome(0).centre}};
    RidgeFit fit{best.penalty, scaling.intercepts, {}, {}};
    std::vector<double> slopes = is_dual_ ? primal_values(best.values) : best.values;
    for (std::size_t at = 0; at < slopes.size(); ++at) {
      const double scale = scales_[at % design_.inputs];
      slopes[at] *= scaling.slope * scale * (is_dual_ ? scale : 1);
    }
    for (std::size_t at = 0; at < design_.ends.size(); ++at) add_effects(at, slopes, fit);
    return fit;
  }

 private:
  const Term& outcome(std::size_t output) const { return design_.terms[design_.inputs + output]; }

  double cell(std::size_t term, std::size_t at) const {
    return design_.terms[term].at(rows_[at]) * roots_[at] * scales_[term];
  }

  // `side_` rows of a symmetric matrix, and then the right sides.
  PanelCholesky build_system() const {
    const auto read = [this](std::size_t index, std::size_t begin, std::size_t end, double* out) {
      if (!is_dual_) design_.terms[index].read(&rows_[begin], end - begin, out);
      for (std::size_t at = begin; at < end; ++at, ++out) {
        *out = is_dual_ ? cell(at, index) : *out * roots_[at] * scales_[index];
      }
    };
    PanelCholesky system(side_ + outputs_);
    system.add_products(is_dual_ ? design_.inputs : rows_.size(),
                        is_dual_ ? rows_.size() : scales_.size(), read, workers_);
    for (std::size_t output = 0; output < outputs_ && is_dual_; ++output) {
      for (std::size_t at = 0; at < rows_.size(); ++at)
        system(side_ + output, at) = cell(design_.inputs + output, at);
    }
    return system;
  }

  Solution solve(PanelCholesky system, double penalty) const {
    Solution found{penalty, {}, std::vector<double>(side_)};
    for (std::size_t at = 0; at < side_; ++at) system(at, at) += penalty;
    system.factor(side_, workers_);
    double unexplained = 0;
    for (std::size_t output = 0; output < outputs_; ++output) {
      for (std::size_t at = 0; at < side_; ++at) found.values.push_back(system(side_ + output, at));
      double* own = &found.values[output * side_];
      unexplained += outcome(output).variance * outcome(output).present - dot(own, own, side_);
      system.solve_back(own, side_);
    }
    workers_.for_each(side_ / kPanel, [&](std::size_t panel, std::size_t /*worker*/) {
      const std::vector<double> inverse = system.inverse_panel(panel);
      const Tile squares = multiply_panels(inverse.data(), inverse.data(), side_);
      for (std::size_t lane = 0; lane < kPanel; ++lane) {
        const double own = squares[lane * kPanel + lane];
        found.freedoms[panel * kPanel + lane] = own > 0 ? 1 - penalty * own : 0;
      }
    });
    found.freedom = std::accumulate(found.freedoms.begin(), found.freedoms.end(), 0.0);
    const double shrinkage = penalty * dot(found.values, found.values);
    const double residuals = is_dual_ ? penalty * shrinkage : unexplained - shrinkage;
    const double spare = static_cast<double>(rows_.size()) - 1 - found.freedom;
    if (spare > 0 && std::isfinite(residuals)) found.error = residuals / (spare * spare);
    return found;
  }

  // A row's own class has shaped its scores, so it is calibrated on those of the fit without it.
  ScoreCalibration calibrate(const Solution& found) const {
    std::vector<int> labels;
    for (const std::uint32_t row : rows_) labels.push_back(problem_.outcome.integers[row] - 1);
    const auto scores = [&](std::size_t at) { return scores_without(found, at); };
    return calibrate_scores(scores, labels, weights_, outputs_);
  }

  // What the fit without a row would add to its intercepts, which follows from the row's residuals
  // and its leverage. The dual knows that; the primal takes the mean, as its penalty did.
  std::vector<double> scores_without(const Solution& found, std::size_t at) const {
    const double share = weights_[at] / outcome(0).present;
    const double spare = 1 - share - (is_dual_ ? found.freedoms[at] : share * found.freedom);
    std::vector<double> terms(is_dual_ ? 0 : side_);
    for (std::size_t term = 0; term < terms.size(); ++term) terms[term] = cell(term, at);
    std::vector<double> scores(outputs_);
    for (std::size_t output = 0; output < outputs_ && spare > kPivotRounding; ++output) {
      const double* solved = &found.values[output * side_];
      const double target = cell(design_.inputs + output, at);
      const double residual =
          is_dual_ ? found.penalty * solved[at] : target - dot(terms.data(), solved, side_);
      scores[output] = (target / (1 - share) - residual / spare) / roots_[at];
    }
    return scores;
  }

  std::vector<double> primal_values(const std::vector<double>& dual) const {
    std::vector<double> values(design_.inputs * outputs_);
    std::vector<double> by_row(problem_.features.rows);
    for (std::size_t output = 0; output < outputs_; ++output) {
      for (std::size_t at = 0; at < rows_.size(); ++at) {
        by_row[rows_[at]] = roots_[at] * dual[output * side_ + at];
      }
      for_each_column(
          by_row.size(), design_.ends.size(), workers_, [&](std::size_t at, std::size_t) {
            design_.multiply(at, by_row.data(),
                             &values[output * design_.inputs + design_.first_term(at)], 1);
          });
    }
    return values;
  }

  void add_effects(std::size_t feature, const std::vector<double>& slopes, RidgeFit& fit) const {
    const std::size_t first = design_.first_term(feature);
    const auto levels = static_cast<std::size_t>(problem_.features.columns[feature].levels);
    fit.centres.push_back(levels > 0 ? 0 : design_.terms[first].centre);
    for (std::size_t level = 0; level < std::max<std::size_t>(levels, 1); ++level) {
      for (std::size_t output = 0; output < outputs_; ++output) {
        double& effect = fit.effects.emplace_back();
        for (std::size_t term = first; term < design_.ends[feature]; ++term) {
          const double value =
              levels > 0 ? design_.terms[term].at_level(static_cast<int>(level + 1)) : 1;
          effect += value * slopes[output * design_.inputs + term];
        }
      }
      if (levels > 0) checkpoint();
    }
  }

  const RidgeProblem& problem_;
  Workers& workers_;
  Design design_;
  std::size_t outputs_;
  Rows rows_;
  std::vector<double> weights_;
  std::vector<double> roots_;   // of the weights
  std::vector<double> scales_;  // by term
  bool is_dual_ = false;
  std::size_t side_ = 0;
};

}  // namespace

RidgeFit fit_ridge(const RidgeProblem& problem, const std::vector<double>& weights,
                   Workers& workers) {
  return Fitter(problem, weights, workers).fit();
}

std::vector<double> predict_ridge(const RidgeFit& fit, const Table& table, const Rows& rows) {
  const std::size_t outputs = fit.start.size();
  std::vector<double> predictions;
  for (const double start : fit.start) predictions.insert(predictions.end(), rows.size(), start);
  if (rows.empty()) return predictions;
  std::vector<double> values(rows.size());
  std::size_t offset = 0;
  for (std::size_t feature = 0; feature < table.columns.size(); ++feature) {
    const Column& column = table.columns[feature];
    const double* effects = fit.effects.data() + offset;
    offset += outputs * static_cast<std::size_t>(std::max(column.levels, 1));
    if (offset > fit.effects.size()) throw std::invalid_argument("The fit has other features.");
    Term{&column, 0, fit.centres.at(feature)}.read(rows.data(), rows.size(), values.data());
    for (std::size_t output = 0; output < outputs; ++output) {
      double* out = &predictions[output * rows.size()];
      for (std::size_t at = 0; at < rows.size(); ++at) {
        if (column.levels == 0) {
          out[at] += values[at] * effects[output];
        } else if (values[at] >= 1 && values[at] <= column.levels) {
          out[at] += effects[(static_cast<std::size_t>(values[at]) - 1) * outputs + output];
        }
      }
    }
    checkpoint();
  }
  return predictions;
}

}  // namespace featsift
