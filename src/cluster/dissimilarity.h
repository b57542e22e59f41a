#ifndef FEATSIFT_CLUSTER_DISSIMILARITY_H
#define FEATSIFT_CLUSTER_DISSIMILARITY_H

#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Writes 1 - association for each pair of columns, as a lower triangle without its diagonal,
// column by column; `out` starts as zeros. The association is the absolute correlation, the
// correlation ratio or Cramer's V on the rows that both columns have, and 0 for a constant.
// Without `by_rank`, no value may be infinite.
void column_dissimilarities(Table table, bool by_rank, Workers& workers, double* out);

}  // namespace featsift

#endif
