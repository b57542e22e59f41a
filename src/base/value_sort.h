#ifndef FEATSIFT_BASE_VALUE_SORT_H
#define FEATSIFT_BASE_VALUE_SORT_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

// A value that occurs `count` times with one tag, such as a class or a row.
struct TaggedValue {
  double value;
  std::uint32_t tag;
  std::uint32_t count;
};

// Sorts by dealing values into equal-width buckets, which takes linear time on most data and falls
// back on comparisons for the rest. Each thread needs its own sorter.
class ValueSorter {
 public:
  // No value may be NaN.
  void sort(std::vector<TaggedValue>& items);

 private:
  void sort_range(TaggedValue* items, std::size_t size, std::size_t depth);
  void split_by_comparison(TaggedValue* items, std::size_t size);

  std::vector<TaggedValue> copy_;
  std::vector<std::vector<std::uint32_t>> bucket_ends_;  // one list per depth
};

}  // namespace featsift

#endif
