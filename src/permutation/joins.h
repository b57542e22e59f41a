#ifndef FEATSIFT_PERMUTATION_JOINS_H
#define FEATSIFT_PERMUTATION_JOINS_H

#include <cstddef>
#include <vector>

#include "permutation/native_engine.h"

namespace featsift {

// For a model's first `count` groups, which have no column in common: by one group and another,
// whether a tree's path or a term holds both. If none does, their effects on its sums just add up.
std::vector<bool> joined_groups(const NativeModel& model, std::size_t count);

}  // namespace featsift

#endif
