#ifndef FEATSIFT_BASE_BUFFER_H
#define FEATSIFT_BASE_BUFFER_H

#include <cstddef>
#include <memory>

namespace featsift {

// An array that is not zeroed, so that its pages are first touched by the threads that fill it.
template <typename Value>
class Buffer {
 public:
  // Makes room for `size` values. What it held may be lost.
  void reserve(std::size_t size) {
    if (size <= capacity_) return;
    values_.reset();
    capacity_ = 0;
    values_.reset(new Value[size]);
    capacity_ = size;
  }

  Value* data() const { return values_.get(); }
  Value& operator[](std::size_t index) const { return values_[index]; }

 private:
  std::unique_ptr<Value[]> values_;
  std::size_t capacity_ = 0;
};

inline std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

inline std::size_t round_up(std::size_t count, std::size_t size) {
  return divide_up(count, size) * size;
}

}  // namespace featsift

#endif
