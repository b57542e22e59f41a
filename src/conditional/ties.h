#ifndef FEATSIFT_CONDITIONAL_TIES_H
#define FEATSIFT_CONDITIONAL_TIES_H

#include <cstddef>
#include <vector>

#include "conditional/terms.h"

namespace featsift::conditional {

// Whether `target` merely recodes `source`: it is a function of a factor, rises or falls with a
// number, or is a factor that cuts a number into bands. No regression fits these exactly.
bool is_recoding(const Column& target, const Column& source, std::size_t rows);

// Splits a group into the parts whose values must come from one row: a column with its recodings,
// and columns of two values of which some combination never occurs, such as a factor's dummies.
std::vector<std::vector<std::size_t>> tied_parts(const std::vector<std::size_t>& group,
                                                 const std::vector<Profile>& profiles,
                                                 std::size_t rows);

}  // namespace featsift::conditional

#endif
