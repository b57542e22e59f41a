#ifndef FEATSIFT_FOREST_LEVEL_ORDER_H
#define FEATSIFT_FOREST_LEVEL_ORDER_H

#include <cstdint>
#include <vector>

#include "base/random.h"
#include "forest/data.h"

namespace featsift {

// Puts a factor's levels, NA among them, in an order, so that it can be split by a threshold.
class LevelOrder {
 public:
  explicit LevelOrder(const ForestOutcome& outcome);

  // How many standard deviations the F statistic of the outcome by level, on `rows`, lies above its
  // mean under noise. Classes are scored in a random order.
  double measure_effect(const Feature& factor, const std::vector<std::uint32_t>& rows,
                        RandomStream& random);

  // Writes every row's code, with the levels in a random order or, if `by_outcome`, in that of the
  // means which measure_effect() has just found. Neighbours share a code if there are too many.
  CodedColumn write_codes(Feature factor, bool by_outcome, RandomStream& random,
                          std::uint8_t* codes);

 private:
  struct Level {
    double rows = 0;
    double sum = 0;
  };

  const ForestOutcome& outcome_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint8_t> level_codes_;
  std::vector<double> class_scores_;
};

}  // namespace featsift

#endif
