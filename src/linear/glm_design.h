#ifndef FEATSIFT_LINEAR_GLM_DESIGN_H
#define FEATSIFT_LINEAR_GLM_DESIGN_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include <RcppArmadillo.h>

#include "base/boruta_round.h"
#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// The standardised columns of features and shadows. A number is centred and scaled, with NA at the
// mean. A factor, with NA as a level, is never expanded; it acts as centred indicators, scaled so
// that its squared coefficients add up to the variance of its effect, as a number's do.
// Coefficients have a column per output, and rows for the numbers, the levels, and the intercept.
class GlmDesign {
 public:
  GlmDesign(const std::vector<Column>& features, const std::vector<Column>& shadowed,
            const arma::vec& weights, const BorutaRound& round, Workers& workers);

  arma::uword terms() const { return terms_; }

  arma::mat times(const arma::mat& coefficients) const;
  arma::mat transposed_times(const arma::mat& residuals) const;

  // For each feature and shadow, the root of its squared coefficients per degree of freedom.
  std::vector<double> sizes(const arma::mat& coefficients) const;

 private:
  struct Factor {
    std::vector<std::uint32_t> levels;  // of each row; 0 is NA
    std::vector<double> shares;         // of the weight, by level
    std::vector<double> scales;         // 0 for a level that does not occur
    arma::uword first_term = 0;
  };
  // Where a feature is: a column of `numbers_`, or an entry of `factors_`.
  struct Place {
    bool is_factor;
    std::size_t index;
  };

  void add_factor_effects(arma::mat effects, arma::mat& result) const;

  Workers& workers_;
  std::vector<Place> places_;
  arma::mat numbers_;
  arma::mat wide_;  // if not empty, the numbers, and `numbers_` holds their row_coordinates()
  std::vector<Factor> factors_;
  arma::uword terms_ = 0;
};

}  // namespace featsift

#endif
