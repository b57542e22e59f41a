#ifndef FEATSIFT_PERMUTATION_SUM_SINK_H
#define FEATSIFT_PERMUTATION_SUM_SINK_H

#include <cstddef>
#include <utility>
#include <vector>

#include "permutation/sink.h"

namespace featsift {

// The sink that sums over the draws how far each position's prediction moves.
class SumSink : public Sink {
 public:
  using Sink::Sink;

  // Hands over a group's sums, by column and position. They are empty if nothing moved.
  std::vector<double> release(std::size_t group) { return std::exchange(sums_[group], {}); }

 private:
  void take(std::size_t group, std::size_t /*draw*/, std::size_t first,
            const Predictions& predictions) override {
    sums_[group].resize(width() * positions());
    const Predictions own = baseline().slice(first, predictions.count);
    for (std::size_t column = 0; column < width(); ++column) {
      double* sums = sums_[group].data() + column * positions() + first;
      for (std::size_t at = 0; at < predictions.count; ++at) {
        sums[at] += predictions.at(at, column) - own.at(at, column);
      }
    }
  }

  std::vector<std::vector<double>> sums_ = std::vector<std::vector<double>>(groups());
};

}  // namespace featsift

#endif
