#include "shapley/shares.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/columns.h"

namespace featsift {
namespace {

constexpr double kLaneCount = kChainLanes;
// A step is scored without each lane, and then with all.
constexpr std::size_t kMeans = kChainLanes + 1;
// Threads that add to the same rows should seldom meet in a line of the cache.
constexpr std::size_t kSeriesPerItem = 64;

// Writes the mean of some lanes without each, and then that of all. `means` may be `lanes`.
void leave_each_out(const double* lanes, double* means) {
  const double sum = std::accumulate(lanes, lanes + kChainLanes, 0.0);
  for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
    means[lane] = (sum - lanes[lane]) * (1 / (kLaneCount - 1));
  }
  means[kChainLanes] = sum / kLaneCount;
}

}  // namespace

Shares::Shares(Scorer& scorer, const ChainPlan& plan, double rounding)
    : scorer_(scorer),
      plan_(plan),
      rounding_(rounding),
      players_(plan.players().size()),
      influence_(scorer.donors().table_rows() * series()),
      repeats_(plan.repeats() * series()),
      with_total_(series()),
      position_starts_(scorer.losses().size() * scorer.positions()),
      repeat_starts_(scorer.losses().size() * plan.repeats()) {}

// Goes back from the row itself. A player that changes no prediction so gets exactly 0.
void Shares::find_kinds(const Predictions& cells, std::size_t position, Scratch& scratch) const {
  const Predictions own = scorer_.baseline();
  scratch.kind_of_step.assign(players_ + 1, 0);
  scratch.first_steps.assign(1, players_);
  for (std::size_t step = players_; step-- > 0;) {
    const std::size_t later = scratch.first_steps.back();
    bool is_same = true;
    for (std::size_t column = 0; column < scorer_.width() && is_same; ++column) {
      for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
        const double next = later == players_ ? own.at(position, column)
                                              : cells.at(later * kChainLanes + lane, column);
        is_same &= std::fabs(cells.at(step * kChainLanes + lane, column) - next) <= rounding_;
      }
    }
    if (!is_same) scratch.first_steps.push_back(step);
    scratch.kind_of_step[step] = scratch.first_steps.size() - 1;
  }
}

// Labels have no mean, so they are scored as they are, and jackknife() averages their losses.
void Shares::average(const Predictions& cells, Scratch& scratch) const {
  const bool are_labels = scorer_.truth().kind == PredictionKind::kLabels;
  const std::size_t kinds = scratch.first_steps.size();
  scratch.means.resize(scorer_.width() * (kinds - 1) * kMeans);
  double* means = scratch.means.data();
  for (std::size_t column = 0; column < scorer_.width(); ++column) {
    for (std::size_t kind = 1; kind < kinds; ++kind, means += kMeans) {
      const double* lanes =
          cells.values + column * cells.stride + scratch.first_steps[kind] * kChainLanes;
      if (are_labels) {
        std::copy_n(lanes, kChainLanes, means);
        means[kChainLanes] = lanes[0];
      } else {
        leave_each_out(lanes, means);
      }
    }
  }
}

// Leaves for each kind of step the lanes' influences on its loss, and then that loss.
void Shares::jackknife(std::size_t loss, std::size_t position, Scratch& scratch) const {
  const std::size_t count = scratch.means.size() / std::max<std::size_t>(scorer_.width(), 1);
  scratch.losses.resize(kMeans + count);
  double* const first = scratch.losses.data();
  std::fill_n(first, kChainLanes, 0.0);
  first[kOwn] = scorer_.baseline_loss(loss, position);
  losses_of_row(scorer_.losses()[loss], scorer_.truth(), position,
                {scratch.means.data(), count, count}, first + kMeans);
  for (double* losses = first + kMeans; losses < first + kMeans + count; losses += kMeans) {
    if (scorer_.truth().kind == PredictionKind::kLabels) leave_each_out(losses, losses);
    const double without_one = std::accumulate(losses, losses + kChainLanes, 0.0) / kLaneCount;
    for (std::size_t lane = 0; lane < kChainLanes; ++lane)
      losses[lane] = without_one - losses[lane];
    losses[kOwn] += (kLaneCount - 1) * (losses[kOwn] - without_one);
  }
}

void Shares::score_chain(const Chains& chains, std::size_t chain, const Predictions& cells,
                         Scratch& scratch) {
  const std::size_t position = plan_.position_of(chains.first + chain);
  const double weight =
      scorer_.truth().weight(position) / static_cast<double>(plan_.chains_per_position());
  find_kinds(cells, position, scratch);
  average(cells, scratch);
  const std::size_t losses = scorer_.losses().size();
  const std::size_t stride = series();
  for (std::size_t loss = 0; loss < losses; ++loss) {
    jackknife(loss, position, scratch);
    const auto of_step = [&](std::size_t step) {
      return &scratch.losses[scratch.kind_of_step[step] * kMeans];
    };
    const double* start = of_step(0);
    chain_starts_[chain * losses + loss] = weight * start[kOwn];
    for (std::size_t player = 0; player < players_; ++player) {
      const double* before = of_step(chains.place(chain, player));
      const double* after = of_step(chains.place(chain, player) + 1);
      double* parts = &parts_[chain * kParts * stride + loss * players_ + player];
      double with_total = 0;
      for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
        const double influence = weight * (before[lane] - after[lane]);
        parts[lane * stride] = influence;
        with_total += influence * start[lane];
      }
      parts[kOwn * stride] = weight * (before[kOwn] - after[kOwn]);
      parts[kWithTotal * stride] = weight * with_total;
    }
  }
}

// Each sum runs in the order of the chains, however the work is divided.
void Shares::collect(const Chains& chains, std::size_t first_series, std::size_t end_series) {
  const std::size_t stride = series();
  for (std::size_t chain = 0; chain < chains.count; ++chain) {
    const auto add_part = [&](std::size_t part, double* sums) {
      const double* values = &parts_[(chain * kParts + part) * stride];
      for (std::size_t at = first_series; at < end_series; ++at) sums[at] += values[at];
    };
    for (std::size_t lane = 0; lane < kChainLanes; ++lane) {
      add_part(lane, &influence_[chains.donors[chain * kChainLanes + lane] * stride]);
    }
    add_part(kOwn, &influence_[chains.rows[chain] * stride]);
    add_part(kOwn, &repeats_[plan_.repeat_of(chains.first + chain) * stride]);
    add_part(kWithTotal, with_total_.data());
  }
}

bool Shares::add(StepPredictor& predictor, std::size_t begin, std::size_t end, Workers& workers,
                 Progress& progress) {
  const std::size_t losses = scorer_.losses().size();
  const std::size_t last = end * plan_.chains_per_position();
  const std::size_t most = round_up(predictor.chains_at_once(workers.threads()), 2);
  Chains chains;
  Buffer<double> predictions;
  std::vector<Scratch> scratch(workers.threads());
  for (std::size_t first = begin * plan_.chains_per_position(); first < last; first += most) {
    progress.start =
        static_cast<double>(plan_.position_of(first)) / static_cast<double>(scorer_.positions());
    plan_.draw(first, std::min(first + most, last), chains, workers);
    predictions.reserve(chains.cells() * scorer_.width());
    parts_.reserve(chains.count * kParts * series());
    chain_starts_.reserve(chains.count * losses);
    predictor.predict(chains, predictions.data(), workers);
    const std::size_t size = chains.cells_per_chain();
    std::atomic<bool> are_finite{true};
    for_each_column(size, chains.count, workers, [&](std::size_t chain, std::size_t worker) {
      const Predictions cells{&predictions[chain * size], size, chains.cells()};
      if (all_finite(cells, scorer_.width())) {
        score_chain(chains, chain, cells, scratch[worker]);
      } else {
        are_finite = false;
      }
    });
    if (!are_finite) return false;
    workers.for_each(divide_up(series(), kSeriesPerItem), [&](std::size_t item, std::size_t) {
      collect(chains, item * kSeriesPerItem, std::min((item + 1) * kSeriesPerItem, series()));
    });
    for (std::size_t chain = 0; chain < chains.count; ++chain) {
      for (std::size_t loss = 0; loss < losses; ++loss) {
        const double start = chain_starts_[chain * losses + loss];
        position_starts_[loss * scorer_.positions() + plan_.position_of(first + chain)] += start;
        repeat_starts_[loss * plan_.repeats() + plan_.repeat_of(first + chain)] += start;
      }
    }
  }
  return true;
}

void Shares::fit_total(const Predictions& means) {
  const std::size_t positions = scorer_.positions();
  std::vector<double> exact(positions);
  for (std::size_t loss = 0; loss < scorer_.losses().size(); ++loss) {
    const double* products = &with_total_[loss * players_];
    const double total = std::accumulate(products, products + players_, 0.0);
    if (!(total > 0)) continue;
    const auto spread = [&](double error, double* shares) {
      for (std::size_t player = 0; player < players_; ++player) {
        shares[loss * players_ + player] += products[player] * (error / total);
      }
    };
    losses_by_row(scorer_.losses()[loss], scorer_.truth(), 0, means, exact.data());
    double sum = 0;
    for (std::size_t position = 0; position < positions; ++position) {
      const double start = scorer_.truth().weight(position) * exact[position];
      sum += start;
      spread(start - position_starts_[loss * positions + position],
             &influence_[scorer_.donors().receivers()[position] * series()]);
    }
    for (std::size_t repeat = 0; repeat < plan_.repeats(); ++repeat) {
      spread(sum / static_cast<double>(plan_.repeats()) -
                 repeat_starts_[loss * plan_.repeats() + repeat],
             &repeats_[repeat * series()]);
    }
  }
}

void Shares::finish(Workers& workers) {
  const std::size_t rows = scorer_.donors().table_rows();
  for_each_column(rows, players_, workers, [&](std::size_t player, std::size_t /*worker*/) {
    std::vector<double> influence;
    influence.reserve(rows * scorer_.losses().size());
    for (std::size_t own = player; own < series(); own += players_) {
      for (std::size_t row = 0; row < rows; ++row) {
        influence.push_back(influence_[row * series() + own]);
      }
    }
    scorer_.set_influence(plan_.players()[player], std::move(influence));
  });
}

}  // namespace featsift
