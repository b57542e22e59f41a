#include "cluster/linkage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace featsift {
namespace {

// A cluster goes by its first item, and is queued by its distance to the nearest later one. No
// merge brings clusters nearer, so a stale distance is a lower bound, and is renewed only when it
// comes up.
class Linker {
 public:
  Linker(PairTable distances, Linkage linkage)
      : distances_(std::move(distances)),
        linkage_(linkage),
        alive_(distances_.count()),
        sizes_(distances_.count(), 1) {
    std::iota(alive_.begin(), alive_.end(), 0);
    for (const std::size_t item : alive_) enqueue(item);
  }

  // Merges the nearest pair, and returns its distance and its two clusters.
  auto merge_next() {
    for (;;) {
      const auto [distance, first, second] = queue_.top();
      queue_.pop();
      if (sizes_[first] == 0) continue;
      const bool is_current = sizes_[second] > 0 && distances_(first, second) == distance;
      if (is_current) merge(first, second);
      enqueue(first);
      if (is_current) return Pair{distance, first, second};
    }
  }

 private:
  using Pair = std::tuple<double, std::size_t, std::size_t>;

  void enqueue(std::size_t item) {
    const double* later = distances_.later(item);
    double nearest = HUGE_VAL;
    std::size_t neighbour = item;
    for (auto at = std::upper_bound(alive_.begin(), alive_.end(), item); at != alive_.end(); ++at) {
      if (later[*at - item - 1] >= nearest) continue;
      nearest = later[*at - item - 1];
      neighbour = *at;
    }
    if (neighbour != item) queue_.emplace(nearest, item, neighbour);
    checkpoint();
  }

  void merge(std::size_t first, std::size_t second) {
    alive_.erase(std::lower_bound(alive_.begin(), alive_.end(), second));
    const double first_size = sizes_[first];
    const double second_size = std::exchange(sizes_[second], 0);
    sizes_[first] += second_size;
    for (const std::size_t other : alive_) {
      if (other == first) continue;
      double& own = distances_(first, other);
      const double joined = distances_(second, other);
      const double least = std::min(own, joined);
      const double most = std::max(own, joined);
      const double mean = (first_size * own + second_size * joined) / (first_size + second_size);
      // Rounding must not take a mean below its parts.
      own = linkage_ == Linkage::kComplete ? most
            : linkage_ == Linkage::kSingle ? least
                                           : std::clamp(mean, least, most);
    }
  }

  PairTable distances_;
  Linkage linkage_;
  std::vector<std::size_t> alive_;  // ascending
  std::vector<double> sizes_;       // 0 once merged into another
  std::priority_queue<Pair, std::vector<Pair>, std::greater<>> queue_;
};

std::vector<int> order_leaves(const Dendrogram& tree) {
  std::vector<int> order;
  for (std::vector<int> open{static_cast<int>(tree.left.size())}; !open.empty();) {
    const int node = open.back();
    open.pop_back();
    if (node < 0) {
      order.push_back(-node);
    } else {
      open.push_back(tree.right[static_cast<std::size_t>(node - 1)]);
      open.push_back(tree.left[static_cast<std::size_t>(node - 1)]);
    }
  }
  return order;
}

}  // namespace

Dendrogram link_clusters(PairTable distances, Linkage linkage) {
  std::vector<int> nodes(distances.count());
  for (std::size_t item = 0; item < nodes.size(); ++item) nodes[item] = -static_cast<int>(item + 1);
  Linker linker(std::move(distances), linkage);
  Dendrogram tree;
  while (tree.heights.size() + 1 < nodes.size()) {
    const auto [distance, first, second] = linker.merge_next();
    int left = nodes[first];
    int right = nodes[second];
    if (left > 0 && right < left) std::swap(left, right);
    tree.left.push_back(left);
    tree.right.push_back(right);
    tree.heights.push_back(distance);
    nodes[first] = static_cast<int>(tree.heights.size());
  }
  tree.order = order_leaves(tree);
  return tree;
}

}  // namespace featsift
