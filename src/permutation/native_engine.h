#ifndef FEATSIFT_PERMUTATION_NATIVE_ENGINE_H
#define FEATSIFT_PERMUTATION_NATIVE_ENGINE_H

#include <functional>
#include <memory>
#include <vector>

#include "model/output.h"
#include "permutation/predictor.h"
#include "permutation/scorer.h"

namespace featsift {

struct NativeModel {
  std::unique_ptr<Predictor> predictor;
  Output output;
  std::size_t rows = 0;
  std::size_t design_columns = 0;
  std::size_t design_bytes = 0;
  std::vector<ColumnSet> groups;  // each with only the columns that the model uses
};

// How much of the work is done, for a progress bar: the current loop covers [start, start + span).
struct Progress {
  double start = 0;
  double span = 0;
};

// What one scoring of a model works with.
struct NativeRun {
  NativeModel& model;
  Scorer& scorer;
  std::size_t first_column;  // the first column of the model's predictions that is scored
  Workers& workers;
  Progress& progress;
};

// Called on the main thread with each draw's predictions for all rows.
using DrawObserver = std::function<void(std::size_t group, std::size_t draw, const Predictions&)>;

// Scores every group that has draws and that the model uses. `observer` may be empty.
void score_draws(const NativeRun& run, const DrawObserver& observer);

// Whether score_steps() can take a group: one column of a tree model, tested by thresholds only.
bool is_step_function(const NativeModel& model, std::size_t group);

// Scores all such groups over all pairs of a row and a donor.
void score_steps(const NativeRun& run);

// Splits groups into passes, each of at most `most` groups with no column in common.
std::vector<Pass> plan_passes(const NativeModel& model, const std::vector<std::size_t>& groups,
                              std::size_t most);

// How many groups the scorer can keep open within the memory that a run may take.
std::size_t affordable_groups(const NativeRun& run);

}  // namespace featsift

#endif
