#ifndef FEATSIFT_FOREST_ROW_COPY_H
#define FEATSIFT_FOREST_ROW_COPY_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/parallel.h"
#include "forest/data.h"

namespace featsift {

// The binned features again, with each row's codes together. In a tall table a small node's rows
// lie far apart in every column, so each code would be a cache miss; read by row, a whole subtree
// stays in the cache. The copy is left empty where it would not pay.
class RowCopy {
 public:
  RowCopy(const std::vector<Feature>& features, std::size_t rows, Workers& workers);

  bool empty() const { return columns_.empty(); }

  // Only for a feature that has `codes`.
  CodedColumn column(std::uint32_t feature) const { return columns_[feature]; }

 private:
  Buffer<std::uint8_t> codes_;
  std::vector<CodedColumn> columns_;
};

}  // namespace featsift

#endif
