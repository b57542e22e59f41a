#include "inference/units.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace featsift {

std::vector<std::uint8_t> deal_blocks(std::size_t count) {
  std::vector<std::uint8_t> blocks(count);
  for (std::size_t unit = 0; unit < count; ++unit) {
    blocks[unit] = static_cast<std::uint8_t>(unit % kBlocks);
  }
  RandomStream(0, 0).shuffle(blocks.data(), count);
  return blocks;
}

Units::Units(const std::vector<int>& codes, std::size_t rows,
             const std::vector<WeightedRows>& segments, const RowSample& receivers)
    : of_row_(codes.begin(), codes.end()),
      count_(codes.empty() ? rows : *std::max_element(of_row_.begin(), of_row_.end()) + 1),
      blocks_(deal_blocks(count_)) {
  for (const WeightedRows& segment : segments) {
    std::vector<double>& factors = factors_.emplace_back(count_);
    for (std::size_t at = 0; at < segment.size(); ++at) {
      factors[of(receivers[segment.rows[at]])] += segment.weights[at];
    }
    const double total = std::accumulate(factors.begin(), factors.end(), 0.0);
    const auto units = static_cast<double>(
        std::count_if(factors.begin(), factors.end(), [](double weight) { return weight > 0; }));
    const double scale = units > 1 ? std::sqrt((units - 1) / units) * total : std::nan("");
    for (double& factor : factors) factor = scale / (total - factor);
  }
}

Spread Units::moments(std::size_t segment, const double* influence) const {
  Spread moments;
  std::vector<double> sums(of_row_.empty() ? 0 : count_);
  for (std::size_t row = 0; row < of_row_.size(); ++row) {
    sums[of_row_[row]] += influence[row];
    moments.row_variance += influence[row] * influence[row];
  }
  const double* by_unit = of_row_.empty() ? influence : sums.data();
  for (std::size_t unit = 0; unit < count_; ++unit) {
    const double value = factors_[segment][unit] * by_unit[unit];
    moments.variance += value * value;
    moments.third += value * value * value;
    moments.fourth += value * value * value * value;
    moments.blocks[blocks_[unit]] += value;
  }
  if (of_row_.empty()) moments.row_variance = moments.variance;
  return moments;
}

}  // namespace featsift
