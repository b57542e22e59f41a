#ifndef FEATSIFT_R_SINK_H
#define FEATSIFT_R_SINK_H

#include "permutation/sink.h"
#include "r_bridge.h"

namespace featsift {

// The rows that a sampler from R predicts.
RowSample as_receivers(const Rcpp::List& sampler);

// `sampler` comes from new_sampler() in R. When it is exact, `twins` has each group's twins, from
// 0: see Donors. Otherwise only its length counts.
Donors as_donors(const Rcpp::List& sampler, const Rcpp::List& twins);

}  // namespace featsift

#endif
