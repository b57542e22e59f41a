#ifndef FEATSIFT_FOREST_BOOTSTRAP_H
#define FEATSIFT_FOREST_BOOTSTRAP_H

#include <cstdint>
#include <vector>

#include "base/random.h"

namespace featsift {

// One tree's sample: as many draws as there are rows, with replacement, kept as counts.
struct Bootstrap {
  std::vector<std::uint32_t> counts;
  std::vector<std::uint32_t> in_bag;
  std::vector<std::uint32_t> out_of_bag;

  // `order` lists every row once. Both lists of rows keep that order.
  void draw(const std::vector<std::uint32_t>& order, RandomStream& random) {
    const auto rows = static_cast<std::uint32_t>(order.size());
    counts.assign(rows, 0);
    for (std::uint32_t drawn = 0; drawn < rows; ++drawn) ++counts[random.below(rows)];
    in_bag.resize(rows);
    out_of_bag.resize(rows);
    std::uint32_t inside = 0;
    for (std::uint32_t at = 0; at < rows; ++at) {
      in_bag[inside] = out_of_bag[at - inside] = order[at];
      inside += counts[order[at]] > 0 ? 1 : 0;
    }
    in_bag.resize(inside);
    out_of_bag.resize(rows - inside);
  }
};

}  // namespace featsift

#endif
