#ifndef FEATSIFT_R_NATIVE_H
#define FEATSIFT_R_NATIVE_H

#include <vector>

#include "permutation/native_engine.h"
#include "r_bridge.h"

namespace featsift {

// The `fits` of bind_model() in R. One with no `handle` has no model.
std::vector<Fit> as_fits(const Rcpp::List& fits);

}  // namespace featsift

#endif
