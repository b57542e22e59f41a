#ifndef FEATSIFT_LINEAR_FORWARD_STEPS_H
#define FEATSIFT_LINEAR_FORWARD_STEPS_H

#include <cmath>
#include <cstddef>
#include <vector>

#include "base/checkpoint.h"
#include "linear/vectors.h"

namespace featsift {

// Forward selection by Gram-Schmidt. For each candidate it follows its pivot, which is the sum of
// squares that the steps so far leave of it, and its products with the residuals.
template <typename Value>
struct ForwardSteps {
  using Values = std::vector<Value>;

  // By how much a candidate would lower the residuals' sum of squares.
  double gain(std::size_t candidate) const {
    double sum = 0;
    for (std::size_t at = candidate * outputs; at < (candidate + 1) * outputs; ++at) {
      sum += products[at] * products[at];
    }
    return sum / pivots[candidate];
  }

  // What the steps so far leave of some values.
  Values remainder(const Values& values) const {
    Values rest = values;
    for (const Values& direction : directions) add_scaled(direction, -dot(direction, values), rest);
    checkpoint();
    return rest;
  }

  // Takes a step along `rest`, a candidate's remainder().
  void take(std::size_t candidate, const Values& rest) {
    const double scale = 1 / std::sqrt(pivots[candidate]);
    add_scaled(rest, scale, directions.emplace_back(rest.size()));
    for (std::size_t output = 0; output < outputs; ++output) {
      loadings.push_back(products[candidate * outputs + output] * scale);
    }
  }

  // Applies a step to a candidate. `overlap` is its product with the step's direction.
  void update(std::size_t candidate, std::size_t step, double overlap) {
    pivots[candidate] -= overlap * overlap;
    for (std::size_t output = 0; output < outputs; ++output) {
      products[candidate * outputs + output] -= overlap * loadings[step * outputs + output];
    }
  }

  std::size_t outputs = 1;
  std::vector<double> pivots;      // by candidate
  std::vector<double> products;    // by candidate, then output
  std::vector<Values> directions;  // by step
  std::vector<double> loadings;    // by step, then output
};

}  // namespace featsift

#endif
