#include "permutation/sink.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace featsift {

Sink::Sink(Donors donors, std::size_t groups, const Predictions& baseline, std::size_t width)
    : donors_(std::move(donors)), width_(width), failed_(groups) {
  for (std::size_t column = 0; column < width; ++column) {
    const double* first = baseline.values + column * baseline.stride;
    baseline_.insert(baseline_.end(), first, first + positions());
  }
}

void Sink::add(std::size_t group, std::size_t draw, std::size_t first,
               const Predictions& predictions) {
  if (!all_finite(predictions, width_)) return fail(group);
  take(group, draw, first, predictions);
}

bool all_finite(const Predictions& predictions, std::size_t width) {
  for (std::size_t column = 0; column < width; ++column) {
    const double* first = predictions.values + column * predictions.stride;
    if (!std::all_of(first, first + predictions.count, [](double x) { return std::isfinite(x); })) {
      return false;
    }
  }
  return true;
}

}  // namespace featsift
