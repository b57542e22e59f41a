#ifndef FEATSIFT_MODEL_POOLING_H
#define FEATSIFT_MODEL_POOLING_H

#include <cstddef>
#include <string>
#include <vector>

namespace featsift {

// How a row's outputs become its classes' probabilities or its label: see native_output() in R.
class Pooling {
 public:
  // Throws std::invalid_argument unless the rule can take that many outputs.
  Pooling(const std::string& rule, std::size_t outputs);

  std::size_t columns() const;
  bool is_none() const { return rule_ == Rule::kNone; }
  // A label is given as its class's code, which is at first its position from 1.
  void recode(const std::vector<double>& codes);

  // Replaces the outputs by columns() columns. Each has `count` rows, and there is room for both.
  void apply(double* values, std::size_t count) const;

 private:
  enum class Rule {
    kNone,
    kCumulative,
    kDeflated,
    kSoftmax,
    kLargest,
    kVotes,
    kIteratedCoupling,
    kSolvedCoupling
  };

  // `row` holds the outputs, and `result` receives columns() values.
  void pool_row(const double* row, double* result, double* scratch) const;

  Rule rule_;
  std::size_t outputs_;
  std::size_t classes_;
  std::vector<double> codes_;
};

}  // namespace featsift

#endif
