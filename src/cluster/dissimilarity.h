#ifndef FEATSIFT_CLUSTER_DISSIMILARITY_H
#define FEATSIFT_CLUSTER_DISSIMILARITY_H

#include "base/parallel.h"
#include "base/table.h"
#include "cluster/pair_table.h"

namespace featsift {

// 1 - association for each pair of columns. The association is the absolute correlation, the
// correlation ratio or Cramer's V on the rows that both columns have, and 0 for a constant.
// Without `by_rank`, no value may be infinite.
PairTable column_dissimilarities(Table table, bool by_rank, Workers& workers);

}  // namespace featsift

#endif
