#include "forest/row_copy.h"

#include <algorithm>

namespace featsift {
namespace {

// Measured: a shorter table stays in the cache anyway, and a wider one's rows don't fit in it.
constexpr std::size_t kFewestRows = 30000;
constexpr std::size_t kFewestRowsPerColumn = 10;
constexpr std::size_t kRowsPerItem = 64;

}  // namespace

RowCopy::RowCopy(const std::vector<Feature>& features, std::size_t rows, Workers& workers) {
  std::vector<const std::uint8_t*> sources;
  for (const Feature& feature : features) {
    if (feature.codes != nullptr) sources.push_back(feature.codes);
  }
  const std::size_t stride = sources.size();
  if (rows < kFewestRows || rows < kFewestRowsPerColumn * stride) return;

  codes_.reserve(rows * stride);
  columns_.resize(features.size());
  const std::uint8_t* next = codes_.data();
  for (std::size_t index = 0; index < features.size(); ++index) {
    if (features[index].codes == nullptr) continue;
    columns_[index] = {next++, features[index].values, static_cast<std::uint32_t>(stride)};
  }
  workers.for_each(divide_up(rows, kRowsPerItem), [&](std::size_t item, std::size_t) {
    const std::size_t begin = item * kRowsPerItem;
    const std::size_t end = std::min(begin + kRowsPerItem, rows);
    std::uint8_t* out = codes_.data();
    for (const std::uint8_t* source : sources) {
      for (std::size_t row = begin; row < end; ++row) out[row * stride] = source[row];
      ++out;
    }
  });
}

}  // namespace featsift
