#include "base/sort.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace featsift {
namespace {

constexpr unsigned kDigitBits = 11;
constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;
constexpr std::size_t kFewForRadix = 256;

// Bits that compare as unsigned integers in the order of the numbers.
std::uint64_t ordered_bits(double value) {
  value += 0.0;  // -0 becomes +0
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits ^ ((0 - (bits >> 63U)) | (std::uint64_t{1} << 63U));
}

void sort_by_upper_half(std::vector<std::uint64_t>& keys) {
  if (keys.size() < kFewForRadix) return std::sort(keys.begin(), keys.end());
  std::vector<std::uint64_t> moved(keys.size());
  for (unsigned shift = 32; shift < 64; shift += kDigitBits) {
    std::array<std::uint32_t, kDigits> starts{};
    for (const std::uint64_t key : keys) ++starts[(key >> shift) % kDigits];
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) {
      const std::uint32_t size = std::exchange(start, total);
      total += size;
    }
    for (const std::uint64_t key : keys) moved[starts[(key >> shift) % kDigits]++] = key;
    keys.swap(moved);
  }
}

}  // namespace

// A radix sort on the 32 highest bits that vary leaves few and short runs to finish by comparison.
std::vector<std::uint32_t> order_by_value(const double* values, std::size_t count) {
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  for (std::size_t at = 0; at < count; ++at) {
    if (std::isnan(values[at])) continue;
    lowest = std::min(lowest, ordered_bits(values[at]));
    highest = std::max(highest, ordered_bits(values[at]));
  }
  unsigned shift = 0;
  while (((highest - lowest) >> shift) > UINT32_MAX) ++shift;

  std::vector<std::uint64_t> keys;
  keys.reserve(count);
  for (std::size_t at = 0; at < count; ++at) {
    if (std::isnan(values[at])) continue;
    keys.push_back((((ordered_bits(values[at]) - lowest) >> shift) << 32U) | at);
  }
  sort_by_upper_half(keys);

  std::vector<std::uint32_t> order(keys.begin(), keys.end());
  const auto by_value = [values](std::uint32_t a, std::uint32_t b) {
    return values[a] < values[b];
  };
  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && (keys[end] >> 32U) == (keys[begin] >> 32U)) ++end;
    std::uint32_t* run = order.data();
    if (!std::is_sorted(run + begin, run + end, by_value)) {
      std::stable_sort(run + begin, run + end, by_value);
    }
  }
  return order;
}

}  // namespace featsift
