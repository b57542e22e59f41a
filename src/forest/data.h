#ifndef FEATSIFT_FOREST_DATA_H
#define FEATSIFT_FOREST_DATA_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

constexpr int kMostBins = 256;
// A loop over more rows than this is worth a checkpoint().
constexpr std::size_t kCheckedRows = 10000;

// A column as the forest sees it. Exactly one of `codes` and `levels` is set.
struct Feature {
  const std::uint8_t* codes = nullptr;  // ranks, from bin_column()
  const int* levels = nullptr;          // an unordered factor, coded from 1, with NA as in R
  int values = 0;                       // the number of codes, or of levels
  bool has_missing = false;             // whether the last code stands for NA
  bool is_evenly_binned = false;        // whether codes rise with the values and not their ranks
};

// NA, and any code outside the levels, is level 0.
inline std::size_t level_of(const Feature& factor, std::size_t row) {
  const auto level = static_cast<std::uint32_t>(factor.levels[row]);
  return level <= static_cast<std::uint32_t>(factor.values) ? level : 0;
}

// Ordered codes from 0 to `bins` - 1, one per row, `stride` bytes apart.
struct CodedColumn {
  const std::uint8_t* codes = nullptr;
  int bins = 0;
  std::uint32_t stride = 1;

  std::uint8_t operator[](std::size_t row) const { return codes[row * stride]; }
};

// What the trees predict. Exactly one of `labels` and `numbers` is filled.
struct ForestOutcome {
  std::vector<int> labels;  // from 0
  std::vector<double> numbers;
  std::vector<float> weights;  // positive, one per row
  int classes = 0;             // 0 for regression

  std::size_t rows() const { return weights.size(); }
};

struct ForestSettings {
  std::size_t trees = 0;
  std::size_t mtry = 0;     // the features that each node tries
  std::uint32_t min_n = 0;  // a node with this many bootstrap draws or fewer is a leaf
  std::uint32_t depth = 0;  // the most splits from the root to a leaf
};

}  // namespace featsift

#endif
