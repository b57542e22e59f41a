#include "permutation/native_engine.h"

#include <algorithm>
#include <utility>

#include "base/buffer.h"
#include "base/columns.h"

namespace featsift {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{64} << 20U;
// Fewer rows than this in a pass leave the threads short of work.
constexpr std::size_t kFewestPassRows = 4096;

void score_slot(const NativeRun& run, const Pass& pass, std::size_t slot,
                const DrawObserver& observer, Buffer<double>& buffer) {
  const Output& output = run.model.output;
  const std::size_t rows = pass.rows();
  const std::size_t group = pass.groups[slot];
  buffer.reserve(rows * output.columns());
  double* sums = buffer.data() + output.first_sum() * rows;
  run.model.predictor->sum_draws(pass, slot, run.scorer.donors(), sums, [&](std::size_t draw) {
    output.predict(buffer.data(), rows, run.first_column);
    const Predictions predictions{buffer.data() + run.first_column * rows, rows, rows};
    run.scorer.add(group, draw, pass.begin, predictions);
    if (observer && !run.scorer.failed(group)) observer(group, draw, predictions);
    checkpoint();
  });
}

void score_pass(const NativeRun& run, const Pass& pass, const DrawObserver& observer,
                std::vector<Buffer<double>>& buffers) {
  Predictor& predictor = *run.model.predictor;
  const double span = run.progress.span;
  // A model that needs no buffer does all its work while it is scored.
  const double walk_span = predictor.pass_bytes(pass.draws) > 0 ? span * 0.9 : 0.0;
  run.progress.span = walk_span;
  predictor.start(pass, run.scorer.donors(), run.workers);
  run.progress = {run.progress.start + walk_span, span - walk_span};
  if (observer) {
    for (std::size_t slot = 0; slot < pass.groups.size(); ++slot) {
      score_slot(run, pass, slot, observer, buffers[0]);
    }
  } else {
    run.workers.for_each(pass.groups.size(), [&](std::size_t slot, std::size_t worker) {
      score_slot(run, pass, slot, observer, buffers[worker]);
    });
  }
  run.progress.start += run.progress.span;
}

}  // namespace

std::size_t affordable_groups(const NativeRun& run) {
  const std::size_t bytes = std::max(kBufferBytes, run.model.design_bytes);
  return std::clamp<std::size_t>(bytes / (run.scorer.open_group_bytes() + 1), 1, kMostPassGroups);
}

std::vector<Pass> plan_passes(const NativeModel& model, const std::vector<std::size_t>& groups,
                              std::size_t most) {
  std::vector<Pass> passes;
  // A group goes in the first pass with room after every pass that holds one of its columns.
  std::vector<std::size_t> first_free(model.design_columns);
  std::size_t first_open = 0;
  for (const std::size_t group : groups) {
    std::size_t index = first_open;
    for (const std::uint32_t column : model.groups[group]) {
      index = std::max(index, first_free[column]);
    }
    while (index < passes.size() && passes[index].groups.size() == most) ++index;
    if (index == passes.size()) passes.emplace_back();
    passes[index].groups.push_back(group);
    passes[index].columns.push_back(model.groups[group]);
    for (const std::uint32_t column : model.groups[group]) first_free[column] = index + 1;
    if (index == first_open && passes[index].groups.size() == most) ++first_open;
  }
  return passes;
}

void score_draws(const NativeRun& run, const DrawObserver& observer) {
  Donors& donors = run.scorer.donors();
  const std::size_t rows = run.model.rows;
  std::vector<std::size_t> groups;
  std::size_t most_draws = 0;
  for (std::size_t group = 0; group < run.model.groups.size(); ++group) {
    if (run.model.groups[group].empty() || donors.draws(group) == 0) continue;
    groups.push_back(group);
    most_draws = std::max(most_draws, donors.draws(group));
  }
  if (groups.empty()) return;

  const bool all_rows = observer || run.scorer.needs_all_rows();
  const std::size_t fewest_rows = all_rows ? rows : std::min(rows, kFewestPassRows);
  const std::size_t budget =
      all_rows ? std::max(kBufferBytes, run.model.design_bytes) : kBufferBytes;
  const Predictor& predictor = *run.model.predictor;
  std::size_t lanes = divide_up(most_draws, divide_up(most_draws, kLanes));
  while (lanes > 4 && predictor.pass_bytes(lanes) * fewest_rows > budget) lanes /= 2;
  const std::size_t bytes = predictor.pass_bytes(lanes);
  const std::size_t most_groups =
      std::clamp<std::size_t>(budget / (bytes * fewest_rows + 1), 1, affordable_groups(run));

  std::vector<Buffer<double>> buffers(run.workers.threads());
  for (Pass& pass : plan_passes(run.model, groups, most_groups)) {
    const std::size_t slots = pass.groups.size();
    const std::size_t affordable_rows = all_rows ? rows : budget / (bytes * slots + 1);
    const std::size_t parts = divide_up(rows, std::max(affordable_rows, kScoreChunk));
    const std::size_t step = round_up(divide_up(rows, parts), kScoreChunk);
    std::size_t draws = 0;
    for (const std::size_t group : pass.groups) draws = std::max(draws, donors.draws(group));
    for (pass.first_draw = 0; pass.first_draw < draws; pass.first_draw += lanes) {
      pass.draws = std::min(lanes, draws - pass.first_draw);
      run.progress.span = 0;
      for_each_column(rows, pass.draws, run.workers, [&](std::size_t lane, std::size_t) {
        donors.prepare(pass.first_draw + lane);
      });
      for (pass.begin = 0; pass.begin < rows; pass.begin = pass.end) {
        pass.end = std::min(pass.begin + step, rows);
        run.progress.span = static_cast<double>(slots * pass.draws * pass.rows()) /
                            static_cast<double>(groups.size() * draws * rows);
        score_pass(run, pass, observer, buffers);
      }
    }
  }
}

}  // namespace featsift
