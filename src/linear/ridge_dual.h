#ifndef FEATSIFT_LINEAR_RIDGE_DUAL_H
#define FEATSIFT_LINEAR_RIDGE_DUAL_H

#include "linear/design.h"
#include "linear/ridge_path.h"

namespace featsift {

// The path for many more terms than rows, in time that is linear in the terms. It runs on one
// thread.
RidgePath solve_dual(const RidgeProblem& problem, const Design& design, const RidgeFold& fold,
                     double penalty);

}  // namespace featsift

#endif
