#ifndef FEATSIFT_MODEL_OUTPUT_H
#define FEATSIFT_MODEL_OUTPUT_H

#include <cstddef>
#include <string>
#include <vector>

namespace featsift {

// How a model's sums become predictions: see native_output() in R.
class Output {
 public:
  // `complement`: the one output is a probability, and a column of 1 - p goes before it.
  Output(std::vector<double> offset, double scale, const std::string& link, bool complement);

  std::size_t sums() const { return offset_.size(); }
  std::size_t columns() const { return sums() + first_sum(); }
  std::size_t first_sum() const { return complement_ ? 1 : 0; }

  // `values` has columns() columns of `count` rows, with the sums from column first_sum() on. They
  // are replaced by predictions; columns before `first_needed` may be left unset.
  void predict(double* values, std::size_t count, std::size_t first_needed = 0) const;

 private:
  using Link = void (*)(double* values, std::size_t count, std::size_t columns);

  std::vector<double> offset_;
  double scale_;
  Link link_;
  bool complement_;
};

}  // namespace featsift

#endif
