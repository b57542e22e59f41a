#include "linear/reweighting.h"

#include <algorithm>
#include <cmath>

#include "base/checkpoint.h"
#include "base/exp.h"
#include "linear/vectors.h"

namespace featsift {
namespace {

constexpr double kGradientTolerance = 1e-6;  // relative to the first gradient
constexpr int kMostSteps = 500;              // of each loop, in case rounding stalls it

double inner(const arma::mat& left, const arma::mat& right) {
  return dot(left.memptr(), right.memptr(), left.n_elem);
}

arma::mat penalised(const arma::mat& coefficients, double penalty) {
  arma::mat result = penalty * coefficients;
  result.row(0).zeros();
  return result;
}

// Turns a linear predictor into the fitted values, and returns their loss.
double apply_link(const GlmTargets& targets, arma::mat& values) {
  if (!targets.are_classes)
    return inner(targets.weights, arma::square(values - targets.values)) / 2;
  // The logistic model is the multinomial one with a second class fixed at 0.
  const bool is_logistic = values.n_cols == 1;
  arma::vec top = arma::max(values, 1);
  if (is_logistic) top = arma::clamp(top, 0, arma::datum::inf);
  double loss = -inner(targets.weights, arma::sum(values % targets.values, 1));
  checkpoint();
  values = values.each_col() - top;
  exponentiate(values.memptr(), values.n_elem);
  arma::vec total = arma::sum(values, 1);
  for (arma::uword row = 0; row < total.n_elem; ++row) {
    checkpoint_at(row);
    if (is_logistic) total[row] += std::exp(-top[row]);
    loss += targets.weights[row] * (top[row] + std::log(total[row]));
  }
  values = values.each_col() / total;
  checkpoint();
  return loss;
}

// Multiplies a change in the linear predictor by the loss's curvature at the fitted values.
arma::mat reweight(const GlmTargets& targets, const arma::mat& fitted, arma::mat change) {
  if (!targets.are_classes) return change % targets.weights;
  change %= fitted;
  const arma::vec mean = arma::sum(change, 1);
  checkpoint();
  change -= fitted.each_col() % mean;
  return change.each_col() % targets.weights;
}

// Solves `bend(step) = residual` by conjugate gradients. No Gram matrix is formed, since it would
// have a side of terms times classes.
template <typename Bend>
arma::mat solve_step(const Bend& bend, arma::mat residual, double tolerance) {
  arma::mat step(arma::size(residual), arma::fill::zeros);
  arma::mat direction = residual;
  double squares = inner(residual, residual);
  for (int count = 0; count < kMostSteps && std::sqrt(squares) > tolerance; ++count) {
    const arma::mat bent = bend(direction);
    const double curvature = inner(direction, bent);
    if (!(curvature > 0)) break;
    step += (squares / curvature) * direction;
    residual -= (squares / curvature) * bent;
    const double last_squares = squares;
    squares = inner(residual, residual);
    direction = residual + (squares / last_squares) * direction;
  }
  return step;
}

}  // namespace

arma::mat fit_by_reweighting(const GlmTerms& terms, const GlmTargets& targets, double penalty) {
  arma::mat predictor(arma::size(targets.values), arma::fill::zeros);
  arma::mat fitted = predictor;
  double objective = apply_link(targets, fitted);
  const auto loss_slope = [&] {
    return terms.transposed_times(arma::mat(targets.values - fitted).each_col() % targets.weights);
  };
  const auto bend = [&](const arma::mat& direction) -> arma::mat {
    return terms.transposed_times(reweight(targets, fitted, terms.times(direction))) +
           penalised(direction, penalty);
  };
  arma::mat downhill = loss_slope();
  arma::mat coefficients(arma::size(downhill), arma::fill::zeros);
  const double first_size = std::sqrt(inner(downhill, downhill));
  const double enough = kGradientTolerance * first_size;
  double size = first_size;
  for (int count = 0; count < kMostSteps && size > enough; ++count) {
    // Far from the optimum a rough step will do: this is the inexact Newton method.
    const double share = targets.are_classes ? std::min(0.3, std::sqrt(size / first_size)) : 0;
    arma::mat step = solve_step(bend, downhill, std::max(share * size, enough / 2));
    arma::mat change = terms.times(step);
    // The step is halved until it helps. None does once only rounding is left.
    for (;; step /= 2, change /= 2) {
      const arma::mat moved = coefficients + step;
      fitted = predictor + change;
      const double found =
          apply_link(targets, fitted) + inner(moved, penalised(moved, penalty)) / 2;
      if (found < objective) {
        objective = found;
        break;
      }
      if (!(found - objective > 1e-13 * objective)) return coefficients;
    }
    coefficients += step;
    predictor += change;
    downhill = loss_slope() - penalised(coefficients, penalty);
    size = std::sqrt(inner(downhill, downhill));
  }
  return coefficients;
}

}  // namespace featsift
