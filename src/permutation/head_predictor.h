#ifndef FEATSIFT_PERMUTATION_HEAD_PREDICTOR_H
#define FEATSIFT_PERMUTATION_HEAD_PREDICTOR_H

#include "base/buffer.h"
#include "model/head.h"
#include "permutation/predictor.h"
#include "permutation/term_design.h"

namespace featsift {

// Units are held for only a few rows at a time, which then go through all groups and draws.
class HeadPredictor : public Predictor {
 public:
  // The design's terms are the head's inputs. Throws std::invalid_argument unless all are finite.
  HeadPredictor(TermDesign design, Head head);

  bool uses(std::uint32_t column) const override { return design_.uses(column); }
  double row_cost() const override;
  std::size_t pass_bytes(std::size_t draws) const override {
    return draws * head_.outputs() * sizeof(double);
  }
  void sum_rows(const RowSample& sample, double* sums, Workers& workers) override;
  void start(const Pass& pass, const Donors& donors, Workers& workers) override;
  void sum_draws(const Pass& pass, std::size_t slot, const Donors& donors, double* sums,
                 const std::function<void(std::size_t)>& take) const override;
  void end_passes() override { pass_sums_ = {}; }

 private:
  struct Block;

  // Calls `use(block)` for blocks that cover positions [begin, end) of a sample.
  void for_each_block(const RowSample& sample, std::size_t begin, std::size_t end, Workers& workers,
                      const std::function<void(Block&)>& use) const;
  void sum_slot(const Pass& pass, std::size_t slot, const std::vector<SplitTerm>& terms,
                const Donors& donors, Block& block) const;

  TermDesign design_;
  Head head_;
  Buffer<double> pass_sums_;  // by slot, draw, output and row
};

}  // namespace featsift

#endif
