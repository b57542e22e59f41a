#include "shapley/step_predictor.h"

#include <algorithm>
#include <array>
#include <utility>

#include "permutation/linear_predictor.h"
#include "permutation/tree_predictor.h"
#include "shapley/order_sets.h"

namespace featsift {
namespace {

// A block's sums should stay in a core's own cache, or at least in the shared one.
constexpr std::size_t kNearSums = std::size_t{1} << 16U;
constexpr std::size_t kFarSums = std::size_t{1} << 18U;
constexpr std::size_t kMostBlockChains = 512;

class NativeSteps : public StepPredictor {
 public:
  NativeSteps(const Fit& fit, const std::vector<std::size_t>& players, ScoredColumns scored)
      : fit_(fit), scored_(scored) {
    for (const std::size_t group : players) columns_.push_back(fit.model->groups[group]);
  }

  std::size_t chains_at_once(std::size_t threads) const override {
    return block_chains() * threads;
  }

 protected:
  const NativeModel& model() const { return *fit_.model; }
  // Each player's columns of the design.
  const std::vector<ColumnSet>& columns() const { return columns_; }

  std::size_t chain_sums() const { return columns_.size() * kChainLanes * model().output.sums(); }
  virtual std::size_t block_chains() const {
    return std::clamp<std::size_t>(kNearSums / chain_sums(), 16, kMostBlockChains);
  }

  // Calls `use(begin, end, worker)` for blocks that cover the chains.
  template <typename Use>
  void for_each_block(const Chains& chains, Workers& workers, const Use& use) const {
    const std::size_t size = std::min(block_chains(), divide_up(chains.count, workers.threads()));
    workers.for_each(divide_up(chains.count, size), [&](std::size_t block, std::size_t worker) {
      use(block * size, std::min((block + 1) * size, chains.count), worker);
    });
  }

  // Predicts `count` cells from `first` on, whose sums `fill(sums)` writes output after output.
  template <typename Fill>
  void finish(const Chains& chains, std::size_t first, std::size_t count, const Fill& fill,
              std::vector<double>& scratch, double* predictions) const {
    scratch.resize(count * model().output.columns());
    fill(scratch.data() + model().output.first_sum() * count);
    model().predict(scratch.data(), count, scored_.first, [&](std::size_t at) {
      return chains.rows[(first + at) / chains.cells_per_chain()];
    });
    for (std::size_t column = 0; column < scored_.count; ++column) {
      const double* values = scratch.data() + (scored_.first + column) * count;
      std::transform(values, values + count, predictions + column * chains.cells() + first,
                     [centre = fit_.centre](double value) { return value - centre; });
    }
  }

 private:
  Fit fit_;
  ScoredColumns scored_;
  std::vector<ColumnSet> columns_;
};

// One descent of each tree for each chain, whatever the number of players.
template <typename Bin>
class TreeSteps : public NativeSteps {
 public:
  TreeSteps(const Fit& fit, const std::vector<std::size_t>& players, ScoredColumns scored,
            const TreePredictor& trees)
      : NativeSteps(fit, players, scored),
        trees_(trees),
        plan_(trees.ensemble(), {all_columns()}),
        moved_(trees.ensemble(), columns(), model().rows) {}

  void predict(const Chains& chains, double* predictions, Workers& workers) override {
    walkers_.resize(workers.threads());
    const RowSample rows{chains.count, chains.rows, {}};
    const Ensemble& ensemble = trees_.ensemble();
    for_each_block(chains, workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
      if (!walkers_[worker]) walkers_[worker] = std::make_unique<Walker>(trees_, plan_);
      Walker& own = *walkers_[worker];
      own.walk.load(rows, begin, end);
      own.sets.load(moved_, ensemble.outputs(), chains, begin, end);
      for (const std::size_t tree : plan_.trees) {
        own.walk.walk(tree, own.sets);
        checkpoint();
      }
      const std::size_t cells = chains.cells_per_chain();
      for (std::size_t chain = begin; chain < end; ++chain) {
        const auto fill = [&](double* sums) {
          for (std::size_t output = 0; output < ensemble.outputs(); ++output) {
            own.sets.read(chain - begin, output, trees_.own_sum(chains.rows[chain], output),
                          ensemble.unit(), sums + output * cells);
          }
        };
        finish(chains, chain * cells, cells, fill, own.scratch, predictions);
      }
    });
  }

 private:
  struct Walker {
    Walker(const TreePredictor& trees, const WalkPlan& plan)
        : walk(trees.ensemble(), trees.bag(), plan) {}

    TreeWalk<Bin, OrderSets<Bin>> walk;
    OrderSets<Bin> sets;
    std::vector<double> scratch;
  };

  // Only long lists make up for the fixed cost of a large tree's many nodes.
  std::size_t block_chains() const override {
    const std::size_t wanted = std::min(plan_.nodes_per_tree, kFarSums / chain_sums());
    return std::max(NativeSteps::block_chains(), std::min(wanted, 4 * kMostBlockChains));
  }

  ColumnSet all_columns() const {
    ColumnSet all;
    for (const ColumnSet& own : columns()) all.insert(all.end(), own.begin(), own.end());
    return all;
  }

  const TreePredictor& trees_;
  WalkPlan plan_;
  MovedBins<Bin> moved_;
  std::vector<std::unique_ptr<Walker>> walkers_;
};

// A step changes only the terms that hold its player, so a chain costs one prediction per lane.
class LinearSteps : public NativeSteps {
 public:
  LinearSteps(const Fit& fit, const std::vector<std::size_t>& players, ScoredColumns scored,
              const LinearPredictor& linear)
      : NativeSteps(fit, players, scored), linear_(linear), factors_(linear.design().terms()) {
    for (std::size_t player = 0; player < columns().size(); ++player) {
      for (SplitTerm& split : linear.design().split_by(columns()[player])) {
        factors_[split.term].push_back({player, std::move(split.moved)});
      }
    }
  }

  void predict(const Chains& chains, double* predictions, Workers& workers) override {
    const std::size_t cells = chains.cells_per_chain();
    const std::size_t outputs = model().output.sums();
    blocks_.resize(workers.threads());
    for_each_block(chains, workers, [&](std::size_t begin, std::size_t end, std::size_t worker) {
      Block& block = blocks_[worker];
      block.rows.assign(&chains.donors[begin * kChainLanes],
                        chains.donors.data() + end * kChainLanes);
      block.rows.insert(block.rows.end(), &chains.rows[begin], chains.rows.data() + end);
      block.changes.assign((end - begin) * outputs * cells, 0);
      for (std::size_t term = 0; term < factors_.size(); ++term) {
        add_term(term, chains, begin, end, block);
      }
      for (std::size_t chain = begin; chain < end; ++chain) {
        const auto fill = [&](double* sums) {
          for (std::size_t output = 0; output < outputs; ++output, sums += cells) {
            const double* changes = &block.changes[((chain - begin) * outputs + output) * cells];
            const double own = linear_.own_sum(chains.rows[chain], output);
            for (std::size_t cell = cells; cell-- > 0;) {
              const std::size_t next = cell + kChainLanes;
              sums[cell] = (next < cells ? sums[next] : own) + changes[cell];
            }
          }
        };
        finish(chains, chain * cells, cells, fill, block.scratch, predictions);
      }
    });
  }

 private:
  // The columns of a term that belong to one player.
  struct Factor {
    std::size_t player;
    ColumnSet columns;
  };

  struct Block {
    std::vector<std::uint32_t> rows;  // the chains' donors, and then their own rows
    std::vector<double> values;       // of one term, by factor and such row
    std::vector<double> changes;      // by chain, output and cell: its sum minus the next step's
    std::vector<double> scratch;
  };

  void add_term(std::size_t term, const Chains& chains, std::size_t begin, std::size_t end,
                Block& block) const {
    const std::vector<Factor>& factors = factors_[term];
    const std::vector<double>& coefficients = linear_.coefficients(term);
    const std::size_t size = block.rows.size();
    block.values.assign(factors.size() * size, 1.0);
    for (std::size_t at = 0; at < factors.size(); ++at) {
      linear_.design().multiply(factors[at].columns, block.rows.data(), size,
                                &block.values[at * size]);
    }
    for (std::size_t chain = 0; chain < end - begin; ++chain) {
      const double* donated = block.values.data() + chain * kChainLanes;
      const double* own = block.values.data() + (end - begin) * kChainLanes + chain;
      for (std::size_t at = 0; at < factors.size(); ++at) {
        const std::size_t step = chains.place(begin + chain, factors[at].player);
        std::array<double, kChainLanes> change;
        for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
          change[lane] = donated[at * size + lane] - own[at * size];
        }
        for (std::size_t other = 0; other < factors.size(); ++other) {
          const bool is_own = chains.place(begin + chain, factors[other].player) < step;
          for (std::size_t lane = 0; lane < kChainLanes && other != at; ++lane) {
            change[lane] *= is_own ? own[other * size] : donated[other * size + lane];
          }
        }
        for (std::size_t output = 0; output < coefficients.size(); ++output) {
          double* out =
              &block.changes[((chain * coefficients.size() + output) * chains.steps + step) *
                             kChainLanes];
          for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
            out[lane] += coefficients[output] * change[lane];
          }
        }
      }
    }
  }

  const LinearPredictor& linear_;
  std::vector<std::vector<Factor>> factors_;  // by term
  std::vector<Block> blocks_;
};

// Any model: each cell is predicted as a row of its own.
class MixedSteps : public NativeSteps {
 public:
  using NativeSteps::NativeSteps;

  void predict(const Chains& chains, double* predictions, Workers& workers) override {
    const std::size_t most = kMixedValues / (model().design_columns + 1) + 1;
    for (std::size_t first = 0; first < chains.cells(); first += most) {
      const RowSample sample = mix(chains, first, std::min(first + most, chains.cells()));
      const auto fill = [&](double* sums) { model().predictor->sum_rows(sample, sums, workers); };
      finish(chains, first, sample.count, fill, scratch_, predictions);
    }
  }

 private:
  static constexpr std::size_t kMixedValues = std::size_t{1} << 19U;

  RowSample mix(const Chains& chains, std::size_t begin, std::size_t end) const {
    RowSample sample;
    sample.count = end - begin;
    for (std::size_t cell = begin; cell < end; ++cell) {
      sample.rows.push_back(chains.rows[cell / chains.cells_per_chain()]);
    }
    for (std::size_t player = 0; player < chains.steps; ++player) {
      std::vector<std::uint32_t> rows = sample.rows;
      const std::size_t size = chains.cells_per_chain();
      for (std::size_t chain = begin / size; chain * size < end; ++chain) {
        const std::size_t donated = (chains.place(chain, player) + 1) * kChainLanes;
        for (std::size_t cell = std::max(chain * size, begin);
             cell < std::min(chain * size + donated, end); ++cell) {
          rows[cell - begin] = chains.donors[chain * kChainLanes + cell % kChainLanes];
        }
      }
      for (const std::uint32_t column : columns()[player]) sample.mixed.emplace(column, rows);
    }
    return sample;
  }

  std::vector<double> scratch_;
};

}  // namespace

std::unique_ptr<StepPredictor> native_steps(const Fit& fit, const std::vector<std::size_t>& players,
                                            ScoredColumns scored) {
  const Predictor* predictor = fit.model->predictor.get();
  if (const auto* linear = dynamic_cast<const LinearPredictor*>(predictor)) {
    return std::make_unique<LinearSteps>(fit, players, scored, *linear);
  }
  const auto* trees = dynamic_cast<const TreePredictor*>(predictor);
  if (trees == nullptr || players.size() > OrderSets<std::uint16_t>::kMostSteps) {
    return std::make_unique<MixedSteps>(fit, players, scored);
  }
  if (trees->ensemble().fits_16_bits()) {
    return std::make_unique<TreeSteps<std::uint16_t>>(fit, players, scored, *trees);
  }
  return std::make_unique<TreeSteps<std::uint32_t>>(fit, players, scored, *trees);
}

}  // namespace featsift
