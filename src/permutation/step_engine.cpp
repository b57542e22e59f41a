// Exact importance of single columns of a tree model: a row's loss is constant between the steps
// of its prediction, so all donors cost one weighted sum over those steps.

#include <numeric>
#include <utility>

#include "permutation/native_engine.h"
#include "permutation/step_sets.h"
#include "permutation/tree_predictor.h"

namespace featsift {
namespace {

constexpr std::size_t kStepBytes = std::size_t{256} << 20U;  // over all threads
constexpr std::size_t kMostSlabRows = 1024;

// One column's donors, sorted into kinds: the rows of one stratum and bin.
struct DonorKinds {
  DonorKinds(const BinnedColumn& column, const Strata& strata) : starts(1), weight_before(1) {
    std::vector<std::pair<std::uint32_t, double>> sorted;
    for (std::size_t stratum = 0; stratum < strata.count(); ++stratum) {
      if (strata.count() == 1) {
        // Every bin is a kind, so find() needs no search.
        bins.resize(column.count);
        std::iota(bins.begin(), bins.end(), 0);
        weight_before.resize(column.count + 1);
        for (const std::uint32_t row : strata.rows)
          weight_before[column[row] + 1] += strata.weight(row);
        std::partial_sum(weight_before.begin(), weight_before.end(), weight_before.begin());
      } else {
        sorted.clear();
        for (std::size_t at = strata.starts[stratum]; at < strata.starts[stratum + 1]; ++at) {
          sorted.emplace_back(column[strata.rows[at]], strata.weight(strata.rows[at]));
        }
        std::sort(sorted.begin(), sorted.end());
        for (std::size_t at = 0; at < sorted.size(); ++at) {
          if (at == 0 || sorted[at].first != sorted[at - 1].first) {
            bins.push_back(sorted[at].first);
            weight_before.push_back(weight_before.back());
          }
          weight_before.back() += sorted[at].second;
        }
      }
      starts.push_back(bins.size());
    }
  }

  // The first kind of the stratum at or after a bin.
  std::size_t find(std::size_t stratum, std::uint32_t bin) const {
    if (starts.size() == 2) return bin;
    const std::uint32_t* first = bins.data();
    return static_cast<std::size_t>(
        std::lower_bound(first + starts[stratum], first + starts[stratum + 1], bin) - first);
  }

  std::vector<std::uint32_t> bins;
  std::vector<std::size_t> starts;
  std::vector<double> weight_before;
};

// By slot, then loss, segment and kind: the jumps in what the kinds donate. Its prefix sums are the
// totals.
using DonatedJumps = std::vector<std::vector<double>>;

// By loss, segment and row of the table: see Scorer::set_exact(). Every fit adds its part.
struct PairSums {
  std::vector<double> received;
  std::vector<double> donated;
};

class StepPass {
 public:
  StepPass(const NativeRun& run, const Scorer& scorer, const NativeModel& model, const Pass& pass,
           std::vector<PairSums>& by_group)
      : run_(run),
        scorer_(scorer),
        model_(model),
        by_group_(by_group),
        pass_(pass),
        trees_(dynamic_cast<const TreePredictor&>(*model.predictor)),
        losses_(scorer.losses().size()),
        cells_(losses_ * scorer.segments()),
        plan_(trees_.ensemble(), pass.columns) {
    for (const ColumnSet& columns : pass.columns) {
      kinds_.emplace_back(trees_.ensemble().columns()[columns[0]], strata_of(kinds_.size()));
      donated_.emplace_back(cells_ * (kinds_.back().bins.size() + 1));
    }
  }

  // Slabs of rows do not depend on the thread count, and what they donate is added in their order.
  void run() {
    const std::size_t rows = pass_.rows();
    const std::size_t slab_rows = divide_up(rows, divide_up(rows, kMostSlabRows * 8) * 8);
    const std::size_t slabs = divide_up(rows, slab_rows);
    const std::size_t threads = std::min(run_.workers.threads(), slabs);
    std::vector<Worker> workers(threads, Worker{StepSets(trees_.ensemble(), pass_), donated_});
    run_.progress.span /= static_cast<double>(divide_up(slabs, threads));
    for (std::size_t first = 0; first < slabs; first += threads) {
      const std::size_t wave = std::min(threads, slabs - first);
      run_.workers.for_each(wave, [&](std::size_t item, std::size_t /*worker*/) {
        const std::size_t begin = pass_.begin + (first + item) * slab_rows;
        score_slab(begin, std::min(begin + slab_rows, pass_.end), workers[item]);
      });
      for (std::size_t item = 0; item < wave; ++item) collect(workers[item].donated);
      run_.progress.start += run_.progress.span;
    }
    run_.workers.for_each(plan_.slots, [this](std::size_t slot, std::size_t) { finish(slot); });
  }

 private:
  struct Worker {
    StepSets sets;
    DonatedJumps donated;
    std::vector<std::size_t> first_kinds{};  // of each stretch between steps, and the end
    std::vector<std::int64_t> sums{};        // by stretch and output
    std::vector<double> predictions{};
    std::vector<double> losses{};
    Predictions stretches{};
  };

  const Strata& strata_of(std::size_t slot) const {
    return scorer_.donors().strata(pass_.groups[slot]);
  }

  void score_slab(std::size_t begin, std::size_t end, Worker& worker) {
    TreeWalk<std::uint32_t, StepSets> walk(trees_.ensemble(), trees_.bag(), plan_);
    const RowSample& receivers = scorer_.donors().receivers();
    for (std::size_t first = begin, last = 0; first < end; first = last) {
      const std::size_t row_bytes = worker.sets.row_bytes();
      const std::size_t wanted = std::min(plan_.block_rows(row_bytes),
                                          kStepBytes / run_.workers.threads() / row_bytes + 1);
      last = first + divide_up(end - first, divide_up(end - first, wanted));
      worker.sets.make_room(last - first);
      walk.load(receivers, first, last);
      for (const std::size_t tree : plan_.trees) {
        walk.walk(tree, worker.sets);
        checkpoint();
      }
      for (std::size_t position = first; position < last; ++position) {
        worker.sets.open_row(position - first);
        for (std::size_t slot = 0; slot < plan_.slots; ++slot) {
          predict_stretches(slot, receivers[position], position - first, worker);
          score_stretches(slot, position, receivers[position], worker);
        }
        checkpoint();
      }
    }
  }

  // Finds the stretches that hold donors of the row's stratum, and the row's prediction in each.
  void predict_stretches(std::size_t slot, std::size_t row, std::size_t block_row, Worker& worker) {
    const DonorKinds& kinds = kinds_[slot];
    const Output& output = model_.output;
    const std::size_t outputs = output.sums();
    const std::size_t stratum = strata_of(slot).of_row[row];
    const std::size_t most = kinds.starts[stratum + 1] - kinds.starts[stratum] + 2;
    if (worker.first_kinds.size() < most) {
      worker.first_kinds.resize(most);
      worker.sums.resize(most * outputs);
      worker.predictions.resize(most * output.columns());
      worker.losses.resize(most);
    }
    std::size_t* first_kinds = worker.first_kinds.data();
    std::int64_t* sums = worker.sums.data();
    std::size_t count = 0;
    first_kinds[0] = kinds.starts[stratum];
    for (std::size_t index = 0; index < outputs; ++index) sums[index] = trees_.own_sum(row, index);
    const auto end_stretch = [&](std::size_t kind) {
      count += kinds.weight_before[kind] > kinds.weight_before[first_kinds[count]] ? 1 : 0;
      first_kinds[count] = kind;
    };
    worker.sets.drain(slot, block_row, [&](std::uint32_t bin, const std::int64_t* jumps) {
      const std::int64_t* before = sums + count * outputs;
      end_stretch(kinds.find(stratum, bin));
      for (std::size_t index = 0; index < outputs; ++index) {
        sums[count * outputs + index] = before[index] + jumps[index];
      }
    });
    end_stretch(kinds.starts[stratum + 1]);

    const double unit = trees_.ensemble().unit();
    for (std::size_t index = 0; index < outputs; ++index) {
      double* out = worker.predictions.data() + (output.first_sum() + index) * count;
      for (std::size_t at = 0; at < count; ++at) {
        out[at] = static_cast<double>(sums[at * outputs + index]) * unit;
      }
    }
    model_.predict(worker.predictions.data(), count, run_.first_column,
                   [row](std::size_t /*at*/) { return row; });
    worker.stretches = {worker.predictions.data() + run_.first_column * count, count, count};
  }

  void score_stretches(std::size_t slot, std::size_t position, std::size_t row, Worker& worker) {
    const DonorKinds& kinds = kinds_[slot];
    const Truth& truth = scorer_.truth();
    const Strata& strata = strata_of(slot);
    const double weight = truth.weight(position) * strata.pair_scales[strata.of_row[row]];
    const bool is_finite = all_finite(worker.stretches, truth.width);
    const std::size_t* first_kinds = worker.first_kinds.data();
    for (std::size_t loss = 0; loss < losses_; ++loss) {
      losses_of_row(scorer_.losses()[loss], truth, position, worker.stretches,
                    worker.losses.data());
      const std::size_t cell = loss * scorer_.segments() + scorer_.segment_of(position);
      double* donated = worker.donated[slot].data() + cell * (kinds.bins.size() + 1);
      const double before = scorer_.baseline_loss(loss, position);
      double received = 0;
      double previous = 0;
      for (std::size_t at = 0; at < worker.stretches.count; ++at) {
        const double change = (worker.losses[at] - before) * weight;
        received += change * (kinds.weight_before[first_kinds[at + 1]] -
                              kinds.weight_before[first_kinds[at]]);
        donated[first_kinds[at]] += change - previous;
        previous = change;
      }
      donated[first_kinds[worker.stretches.count]] -= previous;
      by_group_[pass_.groups[slot]].received[cell * model_.rows + row] +=
          is_finite ? received : kMissing;
    }
  }

  void collect(DonatedJumps& part) {
    for (std::size_t slot = 0; slot < part.size(); ++slot) {
      for (std::size_t at = 0; at < part[slot].size(); ++at) {
        donated_[slot][at] += std::exchange(part[slot][at], 0.0);
      }
    }
  }

  void finish(std::size_t slot) {
    const DonorKinds& kinds = kinds_[slot];
    const BinnedColumn& column = trees_.ensemble().columns()[pass_.columns[slot][0]];
    const std::size_t rows = model_.rows;
    std::vector<double>& donated = by_group_[pass_.groups[slot]].donated;
    const Strata& strata = strata_of(slot);
    for (std::size_t cell = 0; cell < cells_; ++cell) {
      double* totals = donated_[slot].data() + cell * (kinds.bins.size() + 1);
      std::partial_sum(totals, totals + kinds.bins.size(), totals);
      for (std::size_t row = 0; row < rows; ++row) {
        donated[cell * rows + row] +=
            strata.weight(row) * totals[kinds.find(strata.of_row[row], column[row])];
      }
    }
  }

  const NativeRun& run_;
  const Scorer& scorer_;
  const NativeModel& model_;
  std::vector<PairSums>& by_group_;
  const Pass& pass_;
  const TreePredictor& trees_;
  std::size_t losses_;
  std::size_t cells_;
  WalkPlan plan_;
  std::vector<DonorKinds> kinds_;
  DonatedJumps donated_;
};

}  // namespace

bool is_step_function(const NativeModel& model, std::size_t group) {
  const auto* trees = dynamic_cast<const TreePredictor*>(model.predictor.get());
  const ColumnSet& columns = model.groups[group];
  return trees != nullptr && columns.size() == 1 &&
         trees->ensemble().columns()[columns[0]].set_bits.empty();
}

void score_steps(const NativeRun& run, Scorer& scorer) {
  const std::vector<std::size_t> groups = used_groups(run, false);
  const std::size_t size =
      scorer.losses().size() * scorer.segments() * scorer.donors().table_rows();
  std::vector<PairSums> by_group(scorer.groups());
  for (const std::vector<std::size_t>& members : plan_passes(run, groups, affordable_groups(run))) {
    for (const std::size_t group : members) {
      by_group[group] = {std::vector<double>(size), std::vector<double>(size)};
    }
    for (const Fit& fit : run.fits) {
      const Pass pass = fit.pass_over(members);
      run.progress.span = static_cast<double>(members.size()) /
                          static_cast<double>(groups.size() * run.fits.size());
      if (!pass.groups.empty()) StepPass(run, scorer, *fit.model, pass, by_group).run();
    }
    run.progress.span = 0;
    run.workers.for_each(members.size(), [&](std::size_t slot, std::size_t /*worker*/) {
      PairSums sums = std::move(by_group[members[slot]]);
      if (!all_finite({sums.received.data(), size, 0}, 1)) return scorer.fail(members[slot]);
      scorer.set_exact(members[slot], std::move(sums.received), sums.donated);
    });
  }
}

}  // namespace featsift
