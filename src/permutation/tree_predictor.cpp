#include "permutation/tree_predictor.h"

#include "permutation/box_sweep.h"
#include "permutation/lane_sets.h"

namespace featsift {
namespace {

constexpr std::size_t kSpareBytes = std::size_t{32} << 20U;  // for the sums of further shares

// Divides a walk among threads: into equal blocks of rows and, where that would leave the blocks
// too short for their trees, into shares of the trees. Each share has its own sums, which are
// exact, so the division cannot change a result.
struct Division {
  Division(const WalkPlan& plan, std::size_t row_count, std::size_t sums_per_row,
           std::size_t threads)
      : rows(row_count), sums(rows * sums_per_row) {
    const std::size_t fewest_blocks =
        divide_up(rows, plan.block_rows(sums_per_row * sizeof(std::int64_t)));
    shares = std::clamp<std::size_t>(threads / fewest_blocks, 1,
                                     1 + kSpareBytes / (sums * sizeof(std::int64_t)));
    const std::size_t together = threads / shares;
    block_rows = divide_up(rows, divide_up(fewest_blocks, together) * together);
  }

  std::size_t items() const { return divide_up(rows, block_rows) * shares; }
  std::size_t share(std::size_t item) const { return item % shares; }
  std::size_t begin(std::size_t item) const { return item / shares * block_rows; }
  std::size_t end(std::size_t item) const { return std::min(begin(item) + block_rows, rows); }

  // Adds the other shares' sums to the first's.
  void join(std::int64_t* all) const {
    for (std::size_t first = sums; first < shares * sums; first += sums) {
      std::transform(all, all + sums, all + first, all, std::plus<>());
    }
  }

  std::size_t rows;
  std::size_t sums;
  std::size_t shares;
  std::size_t block_rows;
};

}  // namespace

std::size_t TreePredictor::pass_bytes(std::size_t draws) const {
  return ensemble_.outputs() * padded_lanes(draws) * sizeof(std::int64_t);
}

template <typename Bin>
std::vector<std::int64_t> TreePredictor::walk_rows(const RowSample& sample,
                                                   Workers& workers) const {
  const WalkPlan plan(ensemble_, {});
  const Division work(plan, sample.count, ensemble_.outputs(), workers.threads());
  std::vector<std::int64_t> sums(work.shares * work.sums);
  workers.for_each(work.items(), [&](std::size_t item, std::size_t /*worker*/) {
    TreeWalk<Bin, LaneSets<Bin>> walk(ensemble_, bag_, plan);
    LaneSets<Bin> no_donors;
    walk.load(sample, work.begin(item), work.end(item));
    for (std::size_t at = work.share(item); at < plan.trees.size(); at += work.shares) {
      walk.walk(plan.trees[at], no_donors);
      walk.add_own_leaves(&sums[work.share(item) * work.sums + work.begin(item)], sample.count);
      checkpoint();
    }
  });
  work.join(sums.data());
  sums.resize(work.sums);
  return sums;
}

std::vector<std::int64_t> TreePredictor::sweep_rows(const RowSample& sample,
                                                    Workers& workers) const {
  std::vector<std::int64_t> sums(sample.count * ensemble_.outputs());
  const std::size_t step = BoxSweep::block_rows(*boxes(), sample.count, workers.threads());
  workers.for_each(divide_up(sample.count, step), [&](std::size_t block, std::size_t /*worker*/) {
    BoxSweep sweep(ensemble_, *boxes());
    sweep.load(sample, block * step, std::min(sample.count, (block + 1) * step));
    sweep.sum_rows(&sums[block * step], sample.count);
  });
  return sums;
}

void TreePredictor::sum_rows(const RowSample& sample, double* sums, Workers& workers) {
  std::vector<std::int64_t> exact;
  if (boxes() != nullptr) {
    exact = sweep_rows(sample, workers);
  } else if (ensemble_.fits_16_bits()) {
    exact = walk_rows<std::uint16_t>(sample, workers);
  } else {
    exact = walk_rows<std::uint32_t>(sample, workers);
  }
  for (const std::int64_t sum : exact) *sums++ = static_cast<double>(sum) * ensemble_.unit();
  if (sample.rows.empty()) own_sums_ = std::move(exact);
}

template <typename Bin>
void TreePredictor::walk_pass(const Pass& pass, const Donors& donors, Workers& workers) {
  const WalkPlan plan(ensemble_, pass.columns);
  const std::size_t row_size = pass.groups.size() * ensemble_.outputs() * padded_lanes(pass.draws);
  const Division work(plan, pass.rows(), row_size, workers.threads());
  block_rows_ = work.block_rows;
  changes_.reserve(work.shares * work.sums);
  using Walk = TreeWalk<Bin, LaneSets<Bin>>;
  std::vector<std::unique_ptr<Walk>> walks(workers.threads());
  std::vector<LaneSets<Bin>> sets(workers.threads());
  workers.for_each(work.items(), [&](std::size_t item, std::size_t worker) {
    const std::size_t begin = pass.begin + work.begin(item);
    const std::size_t end = pass.begin + work.end(item);
    if (!walks[worker]) walks[worker] = std::make_unique<Walk>(ensemble_, bag_, plan);
    walks[worker]->load(donors.receivers(), begin, end);
    sets[worker].load(ensemble_, pass, donors, begin, end,
                      &changes_[work.share(item) * work.sums + work.begin(item) * row_size]);
    for (std::size_t at = work.share(item); at < plan.trees.size(); at += work.shares) {
      walks[worker]->walk(plan.trees[at], sets[worker]);
      checkpoint();
    }
  });
  work.join(changes_.data());
}

void TreePredictor::sweep_pass(const Pass& pass, const Donors& donors, Workers& workers) {
  const std::size_t lanes = padded_lanes(pass.draws);
  const std::size_t slots = pass.groups.size();
  const std::size_t slot_size = ensemble_.outputs() * lanes;
  block_rows_ = BoxSweep::block_rows(*boxes(), pass.rows(), workers.threads());
  changes_.reserve(pass.rows() * slots * slot_size);
  workers.for_each(divide_up(pass.rows(), block_rows_),
                   [&](std::size_t block, std::size_t /*worker*/) {
                     const std::size_t first = block * block_rows_;
                     const std::size_t rows = std::min(block_rows_, pass.rows() - first);
                     BoxSweep sweep(ensemble_, *boxes());
                     sweep.load(donors.receivers(), pass.begin + first, pass.begin + first + rows);
                     for (std::size_t slot = 0; slot < slots; ++slot) {
                       sweep.sum_changes(pass, slot, donors, lanes,
                                         &changes_[(first * slots + slot * rows) * slot_size]);
                     }
                   });
}

void TreePredictor::start(const Pass& pass, const Donors& donors, Workers& workers) {
  if (boxes() != nullptr && BoxSweep::suits(ensemble_, *boxes(), pass)) {
    sweep_pass(pass, donors, workers);
  } else if (ensemble_.fits_16_bits()) {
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
        const std::int64_t* own = own_sums_.data() + output * rows_;
        double* out = sums + output * pass.rows() + first;
        donors.receivers().with_rows([&, begin = pass.begin + first](const auto row_at) {
          for (std::size_t at = 0; at < rows; ++at) {
            out[at] = static_cast<double>(own[row_at(begin + at)] + changes[at * lanes]) * unit;
          }
        });
      }
    }
    take(pass.first_draw + lane);
  }
}

}  // namespace featsift
