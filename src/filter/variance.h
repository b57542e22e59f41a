#ifndef FEATSIFT_FILTER_VARIANCE_H
#define FEATSIFT_FILTER_VARIANCE_H

#include "base/moments.h"
#include "base/table.h"

namespace featsift {

// Half the mean squared distance between two values, which for numbers is the variance with
// divisor n. It is missing with no values, and infinite where a value is.
double variance_score(const Column& column, const Sample& sample);

}  // namespace featsift

#endif
