#ifndef FEATSIFT_BORUTA_CALIBRATION_H
#define FEATSIFT_BORUTA_CALIBRATION_H

#include <vector>

#include "forest/round_scores.h"

namespace featsift {

// Scores here are standard scores, each in the view where its unit or shadow stands out most.
struct Calibration {
  std::vector<double> p_values;  // not adjusted
  std::vector<double> medians;   // of each unit over the rounds
  std::vector<int> hits;         // how often each unit is above the round's best shadow
  std::vector<double> shadows;   // each round's lowest, mean and highest
};

// Compares each unit's median with the scores of all units' shadows. Writes the units' scores to
// `importance`, round after round.
Calibration calibrate(const RoundScores& scores, double* importance);

}  // namespace featsift

#endif
