#ifndef FEATSIFT_BASE_CHECKPOINT_H
#define FEATSIFT_BASE_CHECKPOINT_H

#include <cstddef>

namespace featsift {

// Lets an interrupt through, by throwing, on any thread that works for a Workers; elsewhere it does
// nothing. Call it in any loop that can outlast 0.1 s.
void checkpoint();

// The same for a loop of very short steps.
inline void checkpoint_at(std::size_t step) {
  constexpr std::size_t kMask = (std::size_t{1} << 18U) - 1;
  if ((step & kMask) == kMask) checkpoint();
}

}  // namespace featsift

#endif
