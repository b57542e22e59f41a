#ifndef FEATSIFT_CLUSTER_PAIR_TABLE_H
#define FEATSIFT_CLUSTER_PAIR_TABLE_H

#include <algorithm>
#include <cstddef>

#include "base/buffer.h"
#include "base/columns.h"

namespace featsift {

// A number for each pair of `count` items, at first 0.
class PairTable {
 public:
  PairTable(std::size_t count, Workers& workers) : count_(count) {
    values_.reserve(count * (count - 1) / 2);
    transform(workers, [](double* first, std::size_t size) { std::fill_n(first, size, 0.0); });
  }

  std::size_t count() const { return count_; }

  // The pairs of `item` with each later item, in order.
  double* later(std::size_t item) const {
    return values_.data() + item * count_ - item * (item + 1) / 2;
  }

  double& operator()(std::size_t first, std::size_t second) const {
    const auto [low, high] = std::minmax(first, second);
    return later(low)[high - low - 1];
  }

  // Calls `change(first, size)` on runs that cover all pairs.
  template <typename Change>
  void transform(Workers& workers, const Change& change) {
    for_each_column(count_, count_, workers, [&](std::size_t item, std::size_t /*worker*/) {
      change(later(item), count_ - item - 1);
    });
  }

 private:
  std::size_t count_;
  Buffer<double> values_;
};

}  // namespace featsift

#endif
