#ifndef FEATSIFT_LINEAR_RIDGE_FORWARD_H
#define FEATSIFT_LINEAR_RIDGE_FORWARD_H

#include <cstddef>
#include <vector>

#include "base/parallel.h"
#include "linear/ridge_path.h"

namespace featsift {

struct ForwardPlan {
  std::vector<std::size_t> forced;  // distinct features that enter first
  std::size_t steps = 0;            // how many features are chosen in all
  // Both empty, or else a chosen feature's group enters with it, in the same step.
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::size_t> group_of;
};

struct ForwardRanking {
  std::vector<std::size_t> entered;  // as chosen; fewer than planned if only constants are left
  // For each feature, the share of the outcome's sum of squares by which it lowered the ridge loss
  // or, if it never entered, would lower it next. It is missing for a constant.
  std::vector<double> gains;
};

// On each sample of rows, adds one feature after another: that which most lowers the ridge loss
// under the first penalty. A step costs one pass over the table, which is read in place.
std::vector<ForwardRanking> rank_forward(const RidgeProblem& problem,
                                         const std::vector<Rows>& samples, const ForwardPlan& plan,
                                         Workers& workers);

}  // namespace featsift

#endif
