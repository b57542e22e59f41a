// Solves (x'x + penalty I) b = x'y or, with more terms than rows, (x x' + penalty I) a = y, where
// b = x'a. In both, x is centred and scaled, and each row carries the root of its weight.

#include "linear/ridge_fit.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/columns.h"
#include "linear/gram.h"
#include "linear/ridge_design.h"
#include "linear/ridge_factor.h"

namespace featsift {
namespace {

double sum_of_squares(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

struct Solution {
  std::vector<double> values;  // by unknown, then output
  double explained = 0;        // the right side times `values`
  double freedom = 0;          // the trace of the hat matrix
};

// `system` has `side` rows of a symmetric matrix, a whole number of panels, then the right sides.
Solution solve(PanelCholesky system, std::size_t side, std::size_t outputs, double penalty,
               Workers& workers) {
  std::vector<double> floors(side);
  for (std::size_t at = 0; at < side; ++at) {
    floors[at] = kPivotRounding * system(at, at);
    system(at, at) += penalty;
  }
  system.factor(floors, workers);

  // Each panel of the factor's inverse gives eight unknowns and their part of the trace.
  Solution solution{std::vector<double>(side * outputs)};
  std::vector<double> freedoms(side);
  workers.for_each(side / kPanel, [&](std::size_t panel, std::size_t /*worker*/) {
    const std::size_t first = panel * kPanel;
    const std::vector<double> inverse = system.inverse_panel(panel);
    for (std::size_t lane = 0; lane < kPanel; ++lane) {
      double squares = 0;
      for (std::size_t at = first; at < side; ++at) {
        const double value = inverse[at * kPanel + lane];
        squares += value * value;
        for (std::size_t output = 0; output < outputs; ++output) {
          solution.values[(first + lane) * outputs + output] += value * system(side + output, at);
        }
      }
      freedoms[first + lane] = squares > 0 ? 1 - penalty * squares : 0;
    }
  });
  solution.freedom = std::accumulate(freedoms.begin(), freedoms.end(), 0.0);
  for (std::size_t at = 0; at < side * outputs; ++at) {
    const double value = system(side + at % outputs, at / outputs);
    solution.explained += value * value;
  }
  return solution;
}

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
      roots_.push_back(std::sqrt(weights[row]));
    }
    for (std::size_t term = 0; term < design_.terms.size(); ++term) {
      scales_.push_back(term < design_.inputs ? design_.terms[term].scale(problem.standardize) : 1);
    }
    is_dual_ = design_.inputs > rows_.size();
    side_ = is_dual_ ? count_panels(rows_.size()) * kPanel : design_.inputs;
  }

  RidgeFit fit() {
    const PanelCholesky system = is_dual_ ? dual_system() : primal_system();
    RidgeFit fit;
    Solution best;
    double least = HUGE_VAL;
    for (const double penalty : problem_.penalties) {
      Solution solution = solve(system, side_, outputs_, penalty, workers_);
      const double error = estimate_error(solution, penalty);
      if (fit.penalty > 0 && !(error <= least)) continue;
      least = error;
      fit.penalty = penalty;
      best = std::move(solution);
    }
    std::vector<double> slopes = is_dual_ ? primal_values(best.values) : std::move(best.values);
    rescale(slopes);
    for (std::size_t output = 0; output < outputs_; ++output) {
      fit.start.push_back(design_.terms[design_.inputs + output].centre);
    }
    for (std::size_t feature = 0; feature < design_.ends.size(); ++feature) {
      add_effects(feature, slopes, fit);
    }
    return fit;
  }

 private:
  void read(std::size_t term, std::size_t begin, std::size_t end, double* out) const {
    design_.terms[term].read(&rows_[begin], end - begin, out);
    for (std::size_t at = begin; at < end; ++at) out[at - begin] *= roots_[at] * scales_[term];
  }

  PanelCholesky multiply(std::size_t depth, std::size_t count,
                         const ReadColumn& read_column) const {
    PanelCholesky system(side_ + outputs_);
    const auto add = [&](std::size_t left, std::size_t right, const Tile& tile) {
      system.add(left, right, tile, 1);
    };
    cross_product(depth, count, read_column, add, workers_);
    return system;
  }

  PanelCholesky primal_system() const {
    return multiply(rows_.size(), design_.terms.size(), [this](auto... place) { read(place...); });
  }

  PanelCholesky dual_system() const {
    PanelCholesky system =
        multiply(design_.inputs, rows_.size(),
                 [this](std::size_t row, std::size_t begin, std::size_t end, double* out) {
                   for (std::size_t term = begin; term < end; ++term)
                     read(term, row, row + 1, out++);
                 });
    for (std::size_t output = 0; output < outputs_; ++output) {
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        read(design_.inputs + output, row, row + 1, &system(side_ + output, row));
      }
    }
    return system;
  }

  // `values` lie by term, then output.
  void rescale(std::vector<double>& values) const {
    for (std::size_t term = 0; term < design_.inputs; ++term) {
      for (std::size_t output = 0; output < outputs_; ++output) {
        values[term * outputs_ + output] *= scales_[term];
      }
    }
  }

  double estimate_error(const Solution& solution, double penalty) const {
    double residuals = penalty * penalty * sum_of_squares(solution.values);
    if (!is_dual_) {
      residuals = -solution.explained - residuals / penalty;
      for (std::size_t term = design_.inputs; term < design_.terms.size(); ++term) {
        residuals += design_.terms[term].variance * design_.terms[term].present;
      }
    }
    const double spare = static_cast<double>(rows_.size()) - 1 - solution.freedom;
    return spare > 0 ? residuals / (spare * spare) : HUGE_VAL;
  }

  std::vector<double> primal_values(const std::vector<double>& dual) const {
    std::vector<double> values(design_.inputs * outputs_);
    std::vector<double> by_row(problem_.features.rows);
    for (std::size_t output = 0; output < outputs_; ++output) {
      for (std::size_t at = 0; at < rows_.size(); ++at) {
        by_row[rows_[at]] = roots_[at] * dual[at * outputs_ + output];
      }
      for_each_column(
          by_row.size(), design_.ends.size(), workers_, [&](std::size_t at, std::size_t) {
            design_.multiply(at, by_row.data(), &values[design_.first_term(at) * outputs_ + output],
                             outputs_);
          });
    }
    rescale(values);
    return values;
  }

  void add_effects(std::size_t feature, const std::vector<double>& slopes, RidgeFit& fit) const {
    const std::size_t first = design_.first_term(feature);
    const auto levels = static_cast<std::size_t>(problem_.features.columns[feature].levels);
    fit.centres.push_back(levels > 0 ? 0 : design_.terms[first].centre);
    if (levels == 0) {
      const double* own = &slopes[first * outputs_];
      fit.effects.insert(fit.effects.end(), own, own + outputs_);
      return;
    }
    const std::size_t offset = fit.effects.size();
    fit.effects.resize(offset + levels * outputs_);
    for (std::size_t term = first; term < design_.ends[feature]; ++term) {
      for (std::size_t level = 0; level < levels; ++level) {
        const double value = design_.terms[term].at_level(static_cast<int>(level + 1));
        for (std::size_t output = 0; output < outputs_; ++output) {
          fit.effects[offset + level * outputs_ + output] +=
              value * slopes[term * outputs_ + output];
        }
      }
      checkpoint();
    }
  }

  const RidgeProblem& problem_;
  Workers& workers_;
  RidgeDesign design_;
  std::size_t outputs_;
  Rows rows_;
  std::vector<double> roots_;   // of the rows' weights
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
