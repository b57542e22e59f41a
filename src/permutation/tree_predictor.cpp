#include "permutation/tree_predictor.h"

#include "permutation/lane_sets.h"

namespace featsift {
namespace {

// Equal blocks, as many for each thread.
std::size_t even_blocks(std::size_t rows, std::size_t wanted, std::size_t threads) {
  return divide_up(rows, divide_up(rows, wanted * threads) * threads);
}

}  // namespace

std::size_t TreePredictor::pass_bytes(std::size_t draws) const {
  return ensemble_.outputs() * padded_lanes(draws) * sizeof(std::int64_t);
}

template <typename Bin>
void TreePredictor::walk_rows(const RowSample& sample, std::int64_t* sums, Workers& workers) const {
  const WalkPlan plan(ensemble_, {});
  const std::size_t block_rows = even_blocks(sample.count, plan.block_rows(0), workers.threads());
  workers.for_each(divide_up(sample.count, block_rows), [&](std::size_t block, std::size_t) {
    const std::size_t begin = block * block_rows;
    TreeWalk<Bin, LaneSets<Bin>> walk(ensemble_, plan);
    LaneSets<Bin> no_donors;
    walk.load(sample, begin, std::min(begin + block_rows, sample.count));
    for (const std::size_t tree : plan.trees) {
      walk.walk(tree, no_donors);
      walk.add_own_leaves(sums + begin, sample.count);
      workers.checkpoint();
    }
  });
}

void TreePredictor::sum_rows(const RowSample& sample, double* sums, Workers& workers) {
  std::vector<std::int64_t> exact(ensemble_.outputs() * sample.count);
  if (ensemble_.fits_16_bits()) {
    walk_rows<std::uint16_t>(sample, exact.data(), workers);
  } else {
    walk_rows<std::uint32_t>(sample, exact.data(), workers);
  }
  for (const std::int64_t sum : exact) *sums++ = static_cast<double>(sum) * ensemble_.unit();
  if (sample.rows.empty()) own_sums_ = std::move(exact);
}

template <typename Bin>
void TreePredictor::walk_pass(const Pass& pass, const Donors& donors, Workers& workers) {
  const WalkPlan plan(ensemble_, pass.columns);
  const std::size_t row_size = pass.groups.size() * ensemble_.outputs() * padded_lanes(pass.draws);
  block_rows_ =
      even_blocks(pass.rows(), plan.block_rows(row_size * sizeof(std::int64_t)), workers.threads());
  changes_.reserve(row_size * pass.rows());
  using Walk = TreeWalk<Bin, LaneSets<Bin>>;
  std::vector<std::unique_ptr<Walk>> walks(workers.threads());
  std::vector<LaneSets<Bin>> sets(workers.threads());
  workers.for_each(divide_up(pass.rows(), block_rows_), [&](std::size_t block, std::size_t worker) {
    const std::size_t begin = pass.begin + block * block_rows_;
    const std::size_t end = std::min(begin + block_rows_, pass.end);
    if (!walks[worker]) walks[worker] = std::make_unique<Walk>(ensemble_, plan);
    walks[worker]->load({}, begin, end);
    sets[worker].load(ensemble_, pass, donors, begin, end,
                      changes_.data() + block * block_rows_ * row_size);
    for (const std::size_t tree : plan.trees) {
      walks[worker]->walk(tree, sets[worker]);
      workers.checkpoint();
    }
  });
}

void TreePredictor::start(const Pass& pass, const Donors& donors, Workers& workers) {
  if (ensemble_.fits_16_bits()) {
    walk_pass<std::uint16_t>(pass, donors, workers);
  } else {
    walk_pass<std::uint32_t>(pass, donors, workers);
  }
}

void TreePredictor::sum_draws(const Pass& pass, std::size_t slot, const Donors& donors,
                              double* sums, const std::function<void(std::size_t)>& take) const {
  const std::size_t lanes = padded_lanes(pass.draws);
  const std::size_t outputs = ensemble_.outputs();
  const double unit = ensemble_.unit();
  for (std::size_t lane = 0; lane < pass.draws_of(slot, donors); ++lane) {
    for (std::size_t first = 0; first < pass.rows(); first += block_rows_) {
      const std::size_t rows = std::min(block_rows_, pass.rows() - first);
      const std::int64_t* block = changes_.data() + first * pass.groups.size() * outputs * lanes;
      for (std::size_t output = 0; output < outputs; ++output) {
        const std::int64_t* changes = block + (slot * outputs + output) * rows * lanes + lane;
        const std::int64_t* own = own_sums_.data() + output * rows_ + pass.begin + first;
        double* out = sums + output * pass.rows() + first;
        for (std::size_t row = 0; row < rows; ++row) {
          out[row] = static_cast<double>(own[row] + changes[row * lanes]) * unit;
        }
      }
    }
    take(pass.first_draw + lane);
  }
}

}  // namespace featsift
