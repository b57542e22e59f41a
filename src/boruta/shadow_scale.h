#ifndef FEATSIFT_BORUTA_SHADOW_SCALE_H
#define FEATSIFT_BORUTA_SHADOW_SCALE_H

#include <cstddef>
#include <vector>

#include "forest/round_scores.h"

namespace featsift {

// Puts one view's scores of all units on one scale: standard deviations above the mean of the
// unit's own shadows. Each standard deviation is drawn towards the common one as far as they differ
// by chance. Columns of one kind then share one that is far more exact than their own, and unlike
// columns or groups keep theirs. With very few shadows, scores stay as they are.
class ShadowScale {
 public:
  ShadowScale(const RoundScores& scores, std::size_t view);

  double real(std::size_t unit, double score) const {
    return (score - units_[unit].mean) / units_[unit].scale;
  }

  // A shadow is measured against the unit's other shadows, as the real score is against all.
  double shadow(std::size_t unit, double score) const;

 private:
  struct Unit {
    double mean = 0;
    double squares[2] = {0, 0};  // the summed squared deviations of the even and the odd draws
    double scale = 1;

    double total() const { return squares[0] + squares[1]; }
  };

  void find_pooling();
  double log_relative(double squares, double freedom) const;
  double pooled(double squares, double freedom) const;

  double draws_;
  std::vector<Unit> units_;
  double common_ = 1;  // the geometric mean of the standard deviations
  double own_share_ = 0;
};

}  // namespace featsift

#endif
