#ifndef FEATSIFT_FILTER_TALLY_H
#define FEATSIFT_FILTER_TALLY_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/table.h"
#include "base/value_sort.h"

namespace featsift {

// Some rows of a table, with their classes.
struct ClassSample {
  struct Row {
    std::uint32_t label = 0;  // from 0
    std::uint32_t count = 0;  // how often the row is taken
  };
  std::vector<Row> rows;
  std::vector<std::uint32_t> class_sizes;
};

// Turns a column into its present values in ascending order, tagged by class. It counts where
// there are few distinct values, and sorts otherwise. Each thread needs its own.
class ClassTally {
 public:
  explicit ClassTally(const ClassSample& sample) : sample_(&sample) {}

  // The result lasts until the next call. No item has a count of 0.
  const std::vector<TaggedValue>& operator()(const Column& column);

 private:
  template <typename Value>
  bool count_values(const Value* values, const int* rows, std::size_t size);
  template <typename Value>
  void list_values(const Value* values, const int* rows, std::size_t size);
  template <typename Value>
  void tally(const Value* values, const int* rows, std::size_t size);
  void insert_zeros(const Column& column);

  const ClassSample* sample_;
  ValueSorter sorter_;
  std::vector<TaggedValue> items_;
  std::vector<TaggedValue> distinct_;   // tagged by their place in `counts_`
  std::vector<std::uint64_t> keys_;     // a hash table of the distinct values' bits
  std::vector<std::uint32_t> offsets_;  // for each key, its place in `counts_`
  std::vector<std::uint32_t> counts_;   // for each distinct value, one count per class
};

}  // namespace featsift

#endif
