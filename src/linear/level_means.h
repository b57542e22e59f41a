#ifndef FEATSIFT_LINEAR_LEVEL_MEANS_H
#define FEATSIFT_LINEAR_LEVEL_MEANS_H

#include <vector>

#include "base/moments.h"
#include "base/table.h"

namespace featsift {

// A factor as one number per row: its level's mean outcome, shrunk towards 0. A row of the sample
// takes the mean of the level's other rows, so that it does not predict itself.
struct LevelMeans {
  // The sample's outcome must be centred.
  LevelMeans(const Column& factor, const Sample& sample);
  LevelMeans(const LevelMeans&) = delete;
  LevelMeans& operator=(const LevelMeans&) = delete;

  std::vector<double> by_level;  // for rows outside the sample
  std::vector<double> by_row;
  Column column;  // views `by_row`
};

}  // namespace featsift

#endif
