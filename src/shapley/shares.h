#ifndef FEATSIFT_SHAPLEY_SHARES_H
#define FEATSIFT_SHAPLEY_SHARES_H

#include <cstddef>
#include <vector>

#include "base/buffer.h"
#include "permutation/scorer.h"
#include "shapley/step_predictor.h"

namespace featsift {

// Turns the predictions along chains into each player's share of the loss that a model saves.
//
// A step's loss is that of the mean prediction over all donors, but a chain has only a few. Leaving
// out one lane at a time, as the jackknife does, removes the bias that this brings: all of it under
// a squared loss, and otherwise its leading term. It also gives each donor's influence.
class Shares {
 public:
  // `scorer` has one segment. Predictions that differ by no more than `rounding` are the same.
  Shares(Scorer& scorer, const ChainPlan& plan, double rounding);

  // Takes positions [begin, end) through all their chains. Returns false if some prediction is not
  // finite.
  bool add(StepPredictor& predictor, std::size_t begin, std::size_t end, Workers& workers,
           Progress& progress);

  // Makes the shares add up to the gain over each position's exact mean prediction. The sampled
  // total's error is split by each share's regression on it, so it serves as a control variate.
  void fit_total(const Predictions& means);

  // Gives the scorer the players' shares.
  void finish(Workers& workers);

  // A player's share of the mean loss in one repeat.
  double in_repeat(std::size_t player, std::size_t loss, std::size_t repeat) const {
    return repeats_[repeat * series() + loss * players_ + player] *
           static_cast<double>(plan_.repeats()) / static_cast<double>(scorer_.positions());
  }

 private:
  // What a chain gives each series: each lane's influence, the share itself, and the product of the
  // lanes' influences on the share and on the total.
  static constexpr std::size_t kOwn = kChainLanes;
  static constexpr std::size_t kWithTotal = kChainLanes + 1;
  static constexpr std::size_t kParts = kChainLanes + 2;

  struct Scratch {
    std::vector<std::size_t> kind_of_step;  // steps with the same predictions are of one kind
    std::vector<std::size_t> first_steps;   // by kind, from 1; kind 0 is the row itself
    std::vector<double> means;
    std::vector<double> losses;
  };

  // A series is one player under one loss.
  std::size_t series() const { return scorer_.losses().size() * players_; }
  void find_kinds(const Predictions& cells, std::size_t position, Scratch& scratch) const;
  void average(const Predictions& cells, Scratch& scratch) const;
  void jackknife(std::size_t loss, std::size_t position, Scratch& scratch) const;
  void score_chain(const Chains& chains, std::size_t chain, const Predictions& cells,
                   Scratch& scratch);
  void collect(const Chains& chains, std::size_t first_series, std::size_t end_series);

  Scorer& scorer_;
  const ChainPlan& plan_;
  double rounding_;
  std::size_t players_;
  Buffer<double> parts_;            // of the chains at hand: by chain, part and series
  Buffer<double> chain_starts_;     // and by chain and loss: the loss at the first step
  std::vector<double> influence_;   // by row of the table and series
  std::vector<double> repeats_;     // by repeat and series
  std::vector<double> with_total_;  // by series
  // The weighted loss at the first step, by loss and position, and by loss and repeat.
  std::vector<double> position_starts_;
  std::vector<double> repeat_starts_;
};

}  // namespace featsift

#endif
