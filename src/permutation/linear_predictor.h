#ifndef FEATSIFT_PERMUTATION_LINEAR_PREDICTOR_H
#define FEATSIFT_PERMUTATION_LINEAR_PREDICTOR_H

#include "permutation/predictor.h"
#include "permutation/term_design.h"

namespace featsift {

// A shuffle changes only the terms that hold the group's columns, so a draw costs O(rows).
class LinearPredictor : public Predictor {
 public:
  // `coefficients` has one for each term and output, and no term's are all 0.
  LinearPredictor(TermDesign design, std::vector<std::vector<double>> coefficients,
                  std::size_t outputs);

  bool uses(std::uint32_t column) const override { return design_.uses(column); }
  double row_cost() const override { return static_cast<double>(outputs_); }
  bool can_update() const override;
  std::size_t pass_bytes(std::size_t /*draws*/) const override { return 0; }
  void sum_rows(const RowSample& sample, double* sums, Workers& workers) override;
  void start(const Pass& /*pass*/, const Donors& /*donors*/, Workers& /*workers*/) override {}
  void sum_draws(const Pass& pass, std::size_t slot, const Donors& donors, double* sums,
                 const std::function<void(std::size_t)>& take) const override;

  const TermDesign& design() const { return design_; }
  const std::vector<double>& coefficients(std::size_t term) const { return coefficients_[term]; }
  // A row's sum with nothing shuffled.
  double own_sum(std::size_t row, std::size_t output) const {
    return own_sums_[output * design_.rows() + row];
  }

 private:
  struct Effect;

  void add_term(const std::vector<double>& coefficients, const ColumnSet& columns,
                const RowSample& sample, std::size_t begin, std::size_t end, double* sums) const;
  std::vector<Effect> effects_of(const ColumnSet& group) const;

  TermDesign design_;
  std::vector<std::vector<double>> coefficients_;
  std::size_t outputs_;
  std::vector<double> own_sums_;
};

}  // namespace featsift

#endif
