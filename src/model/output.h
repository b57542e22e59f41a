#ifndef FEATSIFT_MODEL_OUTPUT_H
#define FEATSIFT_MODEL_OUTPUT_H

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "model/pooling.h"

namespace featsift {

// How a model's sums become predictions: see native_output() in R.
class Output {
 public:
  // `complement`: the one output is a probability, and a column of 1 - p goes before it.
  Output(std::vector<double> offset, double scale, const std::string& link, bool complement,
         const std::string& pooling = "none");

  std::size_t sums() const { return offset_.size(); }
  std::size_t predicted() const { return first_sum() + pooling_.columns(); }
  // The room that predict() needs.
  std::size_t columns() const { return std::max(first_sum() + sums(), predicted()); }
  std::size_t first_sum() const { return complement_ ? 1 : 0; }
  Pooling& pooling() { return pooling_; }
  // Whether each prediction is a constant plus scale() times its sum.
  bool is_linear() const;
  double scale() const { return scale_; }

  // `values` has columns() columns of `count` rows, with the sums from column first_sum() on. They
  // are replaced by predicted() columns, of which those before `first_needed` may be left unset.
  void predict(double* values, std::size_t count, std::size_t first_needed = 0) const;

 private:
  using Link = void (*)(double* values, std::size_t count, std::size_t columns);

  std::vector<double> offset_;
  double scale_;
  Link link_;
  bool complement_;
  Pooling pooling_;
};

}  // namespace featsift

#endif
