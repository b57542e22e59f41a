#ifndef FEATSIFT_LINEAR_RIDGE_SCORER_H
#define FEATSIFT_LINEAR_RIDGE_SCORER_H

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "linear/design.h"
#include "linear/gram.h"
#include "linear/ridge_path.h"

namespace featsift {

// A path with room for its results, and only `ends` and `start` filled in.
RidgePath start_path(const RidgeProblem& problem, const Design& design, const RidgeFold& fold);

// Follows the predictions for one panel of held-out rows as terms are added.
class PanelScorer {
 public:
  PanelScorer(const RidgeProblem& problem, const RidgeFold& fold, std::size_t panel,
              RidgePath& path);

  // Takes terms [first, first + count) from `terms`, a panel that starts at the first of them, and
  // their loadings from the path. Adds the rows' loss after each term to `losses[term]`.
  void add(const double* terms, std::size_t first, std::size_t count, double* losses);

 private:
  using Lanes = std::array<double, kPanel>;

  // Each adds one term to the predictions, and returns the rows' losses.
  inline Lanes misses(const Lanes& values, const double* loadings);
  inline Lanes briers(const Lanes& values, const double* loadings);
  inline Lanes errors(const Lanes& values, double loading);

  std::optional<Loss> loss_;
  RidgePath* path_;
  std::size_t first_row_;
  std::size_t all_rows_;
  std::size_t rows_;
  Lanes truth_{};
  std::array<std::size_t, kPanel> own_outputs_{};  // the output of each row's class
  std::vector<Lanes> predictions_;                 // one per output
};

}  // namespace featsift

#endif
