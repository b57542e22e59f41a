#include "forest/random_cuts.h"

#include <algorithm>

#include "base/checkpoint.h"

namespace featsift {

namespace {

using namespace block_kernels;

// Measured: with fewer, most of the time goes on dividing the rows and not on trying cuts.
constexpr std::size_t kLeastBlocks = 8;

}  // namespace

RandomCuts::RandomCuts(const ColumnBlocks& columns, const ForestOutcome& outcome, std::size_t mtry,
                       std::size_t first_tree)
    : columns_(columns),
      weights_(outcome.weights),
      mtry_(std::min(mtry, columns.lanes())),
      next_tree_(first_tree),
      is_weighted_(std::any_of(outcome.weights.begin(), outcome.weights.end(),
                               [](float weight) { return weight != 1; })),
      trials_(std::min(std::max(divide_up(mtry_, kBlockWidth), kLeastBlocks), columns.blocks())),
      class_sums_(static_cast<std::size_t>(outcome.classes)),
      records_(columns.blocks()) {}

void RandomCuts::gather_squared_weights(const SplitTarget& target) {
  squares_.resize(target.size);
  double total = 0;
  for (std::uint32_t at = 0; at < target.size; ++at) {
    squares_[at] = weights_[target.rows[at]] * weights_[target.rows[at]];
    total += squares_[at];
  }
  squared_weights_ = {squares_.data(), 0, target.size, static_cast<float>(total)};
}

// A cut lies halfway between the codes of two random rows, so it is inside the node's range.
__attribute__((flatten)) RandomCuts::Trial RandomCuts::try_block(std::size_t block,
                                                                 const SplitTarget& target,
                                                                 RandomStream& random) {
  CutBlock codes = {columns_.block(block), target.rows, {}};
  const Bytes one = codes.row(random.below(target.size));
  const Bytes two = codes.row(random.below(target.size));
  const Bytes middle = (one & two) + ((one ^ two) >> 1);
  const Bytes highest = load_bytes(columns_.highest_cuts(block));
  codes.cuts = middle < highest ? middle : highest;
  const Lanes scores =
      score_cuts(codes, target, is_weighted_ ? &squared_weights_ : nullptr, class_sums_.data());

  BlockRecord& record = records_[block];
  const auto rows = static_cast<float>(target.size);
  for_each_part([&](std::size_t part) {
    const Floats counted = scores[part] < 0 ? 0.0F : Floats{} + rows;
    record.rows[part] += counted;
    record.scores[part] += counted * scores[part];
    record.peak[part] = scores[part] > record.peak[part] ? scores[part] : record.peak[part];
  });
  return {block, codes.cuts, scores};
}

std::optional<Cut> RandomCuts::choose(const SplitTarget& target, const Bootstrap& /*sample*/,
                                      RandomStream& random) {
  const std::size_t blocks = columns_.blocks();
  std::size_t block = is_root_ ? next_tree_++ * trials_.size() % blocks
                               : random.below(static_cast<std::uint32_t>(blocks));
  is_root_ = false;
  if (is_weighted_) gather_squared_weights(target);
  for (Trial& trial : trials_) {
    if (target.size > kCheckedRows) checkpoint();
    trial = try_block(block, target, random);
    if (++block == blocks) block = 0;
  }

  // Only cuts that separate the rows count as rivals.
  const std::size_t mtry = next_tree_ % 2 == 0 ? 1 : mtry_;
  const std::size_t tried = trials_.size() * kBlockWidth;
  std::size_t at = random.below(static_cast<std::uint32_t>(tried));
  std::size_t winner = 0;
  float best = -1;
  for (std::size_t seen = 0, rivals = 0; seen < tried && rivals < mtry; ++seen) {
    const float score = lane_value(trials_[at / kBlockWidth].scores, at % kBlockWidth);
    rivals += static_cast<std::size_t>(score >= 0);
    winner = score > best ? at : winner;
    best = std::max(best, score);
    if (++at == tried) at = 0;
  }
  if (best < 0) return std::nullopt;
  const Trial& trial = trials_[winner / kBlockWidth];
  const std::size_t lane = trial.block * kBlockWidth + winner % kBlockWidth;
  const CodedColumn codes = columns_.column(lane);
  return Cut{codes, codes, static_cast<std::uint32_t>(lane), trial.cuts[winner % kBlockWidth]};
}

void RandomCuts::add_record(std::size_t lane, CutRecord& record) const {
  const BlockRecord& own = records_[lane / kBlockWidth];
  record.rows += lane_value(own.rows, lane % kBlockWidth);
  record.scores += lane_value(own.scores, lane % kBlockWidth);
  record.peak = std::max(record.peak, lane_value(own.peak, lane % kBlockWidth));
}

}  // namespace featsift
