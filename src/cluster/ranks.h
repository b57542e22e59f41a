#ifndef FEATSIFT_CLUSTER_RANKS_H
#define FEATSIFT_CLUSTER_RANKS_H

#include <vector>

#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Points each numeric column of `table` at its ranks, up to a shift, and returns their storage.
// Ties share their mean rank, a missing value stays missing, and a sparse column stays sparse.
std::vector<std::vector<double>> rank_columns(Table& table, Workers& workers);

}  // namespace featsift

#endif
