#ifndef FEATSIFT_LINEAR_REWEIGHTING_H
#define FEATSIFT_LINEAR_REWEIGHTING_H

#include <RcppArmadillo.h>

namespace featsift {

// A design matrix, known only by its products. Its first row of coefficients has no penalty.
class GlmTerms {
 public:
  virtual ~GlmTerms() = default;
  // The linear predictor, with a column per output.
  virtual arma::mat times(const arma::mat& coefficients) const = 0;
  virtual arma::mat transposed_times(const arma::mat& residuals) const = 0;
};

struct GlmTargets {
  // Numbers, or each class's probability. A single class is that of a logistic model.
  arma::mat values;
  arma::vec weights;
  bool are_classes = false;
};

// The coefficients with the least loss, summed over rows, plus `penalty` / 2 times their squares.
// The loss is half the squared error, or the negative log-likelihood.
arma::mat fit_by_reweighting(const GlmTerms& terms, const GlmTargets& targets, double penalty);

}  // namespace featsift

#endif
