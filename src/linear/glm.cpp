#include "linear/glm.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/exp.h"
#include "linear/glm_design.h"

namespace featsift {
namespace {

constexpr double kGradientTolerance = 1e-8;  // relative to the first gradient
constexpr int kMostNewtonSteps = 200;
constexpr int kMostConjugateSteps = 500;
constexpr int kMostHalvings = 30;

// Armadillo would call the BLAS, whose own threads then keep the cores busy.
double sum_products(const arma::mat& left, const arma::mat& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

// The loss of a linear predictor with a column per output, and its derivatives at the last one
// that was evaluated.
class Likelihood {
 public:
  explicit Likelihood(const GlmOutcome& outcome)
      : weights_(outcome.weights), classes_(outcome.classes) {
    if (classes_ <= 2) {
      targets_ = arma::vec(outcome.values);
      return;
    }
    targets_.zeros(weights_.n_elem, static_cast<arma::uword>(classes_));
    for (arma::uword row = 0; row < weights_.n_elem; ++row) {
      targets_(row, static_cast<arma::uword>(outcome.values[row])) = 1;
    }
  }

  const arma::vec& weights() const { return weights_; }
  arma::uword outputs() const { return targets_.n_cols; }
  bool is_quadratic() const { return classes_ == 0; }

  double evaluate(const arma::mat& predictor) {
    if (is_quadratic()) {
      fitted_ = predictor;
      return sum_products(weights_, arma::square(predictor - targets_)) / 2;
    }
    // The logistic model is the multinomial one with a second class fixed at 0.
    arma::vec top = arma::max(predictor, 1);
    if (classes_ == 2) top = arma::clamp(top, 0, arma::datum::inf);
    checkpoint();
    fitted_ = predictor.each_col() - top;
    checkpoint();
    exponentiate(fitted_.memptr(), fitted_.n_elem);
    arma::vec total = arma::sum(fitted_, 1);
    checkpoint();
    double loss = -sum_products(weights_, arma::sum(predictor % targets_, 1));
    for (arma::uword row = 0; row < total.n_elem; ++row) {
      checkpoint_at(row);
      if (classes_ == 2) total[row] += std::exp(-top[row]);
      loss += weights_[row] * (top[row] + std::log(total[row]));
    }
    fitted_ = fitted_.each_col() / total;
    checkpoint();
    return loss;
  }

  arma::mat gradient() const {
    arma::mat residuals = fitted_ - targets_;
    residuals = residuals.each_col() % weights_;
    checkpoint();
    return residuals;
  }

  arma::mat curvature_times(arma::mat change) const {
    if (is_quadratic()) {
      change.each_col() %= weights_;
      return change;
    }
    arma::vec mean(change.n_rows, arma::fill::zeros);
    for (arma::uword output = 0; output < outputs(); ++output) {
      mean += change.unsafe_col(output) % fitted_.unsafe_col(output);
    }
    for (arma::uword output = 0; output < outputs(); ++output) {
      checkpoint();
      arma::vec column = change.unsafe_col(output);
      column = (column - mean) % fitted_.unsafe_col(output) % weights_;
    }
    return change;
  }

 private:
  arma::vec weights_;
  std::size_t classes_;
  arma::mat targets_;
  arma::mat fitted_;
};

// Newton's method, with each step found by conjugate gradients. No Hessian is formed, so wide data
// and many classes cost no more memory than the design.
class RidgeSolver {
 public:
  RidgeSolver(const GlmDesign& design, Likelihood& likelihood, double penalty)
      : design_(design), likelihood_(likelihood), penalty_(penalty) {}

  arma::mat fit() {
    coefficients_.zeros(design_.terms(), likelihood_.outputs());
    predictor_.zeros(likelihood_.weights().n_elem, likelihood_.outputs());
    objective_ = likelihood_.evaluate(predictor_);
    double first_size = 0;
    for (int step = 0; step < kMostNewtonSteps; ++step) {
      const arma::mat gradient =
          design_.transposed_times(likelihood_.gradient()) + penalised(coefficients_);
      const double size = std::sqrt(sum_products(gradient, gradient));
      if (step == 0) first_size = size;
      const double enough = kGradientTolerance * first_size;
      if (size <= enough) break;
      // Far from the optimum, an exact step of a mere approximation would be wasted.
      const double share = likelihood_.is_quadratic() ? 0 : std::sqrt(size / first_size);
      const double tolerance = std::max(std::min(share, 0.3) * size, enough / 2);
      if (!descend(newton_step(gradient, tolerance))) break;
    }
    return coefficients_;
  }

 private:
  arma::mat penalised(const arma::mat& coefficients) const {
    arma::mat result = penalty_ * coefficients;
    result.row(result.n_rows - 1).zeros();
    return result;
  }

  arma::mat newton_step(const arma::mat& gradient, double tolerance) const {
    arma::mat step(arma::size(gradient), arma::fill::zeros);
    arma::mat residual = -gradient;
    arma::mat direction = residual;
    double squares = sum_products(residual, residual);
    for (int count = 0; count < kMostConjugateSteps && std::sqrt(squares) > tolerance; ++count) {
      const arma::mat bent =
          design_.transposed_times(likelihood_.curvature_times(design_.times(direction))) +
          penalised(direction);
      const double curvature = sum_products(direction, bent);
      if (!(curvature > 0)) break;
      step += (squares / curvature) * direction;
      residual -= (squares / curvature) * bent;
      const double last_squares = squares;
      squares = sum_products(residual, residual);
      direction = residual + (squares / last_squares) * direction;
    }
    return step;
  }

  // Takes as much of the step as lowers the objective. None does once only rounding is left.
  bool descend(arma::mat step) {
    arma::mat change = design_.times(step);
    for (int halvings = 0; halvings < kMostHalvings; ++halvings, step /= 2, change /= 2) {
      checkpoint();
      const arma::mat moved = coefficients_ + step;
      const double objective =
          likelihood_.evaluate(predictor_ + change) + sum_products(moved, penalised(moved)) / 2;
      if (objective < objective_) {
        coefficients_ = moved;
        predictor_ += change;
        objective_ = objective;
        return true;
      }
      if (objective - objective_ <= 1e-13 * objective_) break;
    }
    return false;
  }

  const GlmDesign& design_;
  Likelihood& likelihood_;
  double penalty_;
  arma::mat coefficients_;
  arma::mat predictor_;
  double objective_ = 0;
};

}  // namespace

std::vector<double> glm_importance(const std::vector<Column>& features,
                                   const std::vector<Column>& shadowed, const GlmOutcome& outcome,
                                   double penalty, const BorutaRound& round, Workers& workers) {
  Likelihood likelihood(outcome);
  const GlmDesign design(features, shadowed, likelihood.weights(), round, workers);
  return design.sizes(RidgeSolver(design, likelihood, penalty).fit());
}

}  // namespace featsift
