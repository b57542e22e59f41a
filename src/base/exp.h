#ifndef FEATSIFT_BASE_EXP_H
#define FEATSIFT_BASE_EXP_H

#include <cstddef>

namespace featsift {

// These replace each value by a function of it, several times faster than a loop over std::exp and
// within a few units in the last place of it. A result does not depend on the value's position.
void exponentiate(double* values, std::size_t count);
void apply_logistic(double* values, std::size_t count);

}  // namespace featsift

#endif
