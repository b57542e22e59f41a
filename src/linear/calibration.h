#ifndef FEATSIFT_LINEAR_CALIBRATION_H
#define FEATSIFT_LINEAR_CALIBRATION_H

#include <cstddef>
#include <functional>
#include <vector>

namespace featsift {

// The classes' probabilities are the softmax of `intercepts + slope * scores`.
struct ScoreCalibration {
  double slope = 0;
  std::vector<double> intercepts;
};

// A row's score for each class, from a fit that did not see it.
using HeldOutScores = std::function<std::vector<double>(std::size_t row)>;

// Platt scaling (Platt 1999) for any number of classes. Each row has a label from 0 and a weight.
ScoreCalibration calibrate_scores(const HeldOutScores& scores, const std::vector<int>& labels,
                                  const std::vector<double>& weights, std::size_t classes);

}  // namespace featsift

#endif
