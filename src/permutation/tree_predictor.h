#ifndef FEATSIFT_PERMUTATION_TREE_PREDICTOR_H
#define FEATSIFT_PERMUTATION_TREE_PREDICTOR_H

#include <optional>
#include <utility>

#include "model/ensemble.h"
#include "permutation/bag.h"
#include "permutation/predictor.h"
#include "permutation/tree_boxes.h"

namespace featsift {

class TreePredictor : public Predictor {
 public:
  TreePredictor(TreeArrays arrays, const Table& design, Workers& workers)
      : ensemble_(std::move(arrays), design, workers),
        rows_(design.rows),
        boxes_(Boxes::of(ensemble_, rows_)) {}

  bool uses(std::uint32_t column) const override { return ensemble_.columns()[column].count > 0; }
  double row_cost() const override { return static_cast<double>(ensemble_.trees() + 1); }
  std::size_t pass_bytes(std::size_t draws) const override;
  void sum_rows(const RowSample& sample, double* sums, Workers& workers) override;
  void start(const Pass& pass, const Donors& donors, Workers& workers) override;
  void sum_draws(const Pass& pass, std::size_t slot, const Donors& donors, double* sums,
                 const std::function<void(std::size_t)>& take) const override;
  void end_passes() override { changes_ = {}; }

  const Ensemble& ensemble() const { return ensemble_; }
  const Bag& bag() const { return bag_; }
  // From now on a row goes down only the trees that left it out. Call sum_rows() again.
  void set_bag(Bag bag) { bag_ = std::move(bag); }
  // A row's sum with nothing shuffled, in the ensemble's units.
  std::int64_t own_sum(std::size_t row, std::size_t output) const {
    return own_sums_[output * rows_ + row];
  }

 private:
  const Boxes* boxes() const { return boxes_ && bag_.empty() ? &*boxes_ : nullptr; }
  std::vector<std::int64_t> sweep_rows(const RowSample& sample, Workers& workers) const;
  void sweep_pass(const Pass& pass, const Donors& donors, Workers& workers);
  template <typename Bin>
  std::vector<std::int64_t> walk_rows(const RowSample& sample, Workers& workers) const;
  template <typename Bin>
  void walk_pass(const Pass& pass, const Donors& donors, Workers& workers);

  Ensemble ensemble_;
  Bag bag_;
  std::size_t rows_;
  std::optional<Boxes> boxes_;  // a quicker way to the same sums, for small trees with no bag
  std::vector<std::int64_t> own_sums_;
  std::size_t block_rows_ = 0;    // in the started pass
  Buffer<std::int64_t> changes_;  // block after block, each as LaneSets lays it out
};

}  // namespace featsift

#endif
