#ifndef FEATSIFT_CONDITIONAL_PLACES_H
#define FEATSIFT_CONDITIONAL_PLACES_H

#include <cstddef>
#include <vector>

#include "base/parallel.h"
#include "conditional/dictionary.h"

namespace featsift::conditional {

// Where the other columns place each row, as far as one of a group's tied_parts() goes. Rows in the
// same place have the same distribution of its values, so they may swap them.
struct Places {
  std::vector<std::size_t> columns;
  // By axis and row: the predicted values, and for a number perhaps their predicted spread. Rows
  // are 1 apart if their predictions differ by as much as a typical error.
  std::vector<Floats> axes = {};
  // For a group's number whose errors are alike everywhere: each row's, on the scale of its axis.
  Floats residuals = {};
  double predictability = 0;  // the share of the variance that is predicted, summed over columns
  bool is_determined = true;
};

// By group and part. Constant columns are in none.
std::vector<std::vector<Places>> place_rows(const Problem& problem, Workers& workers);

}  // namespace featsift::conditional

#endif
