#ifndef FEATSIFT_PERMUTATION_NATIVE_ENGINE_H
#define FEATSIFT_PERMUTATION_NATIVE_ENGINE_H

#include <functional>
#include <memory>
#include <vector>

#include "model/output.h"
#include "permutation/predictor.h"
#include "permutation/scorer.h"

namespace featsift {

// One fitted model, bound to every row of the table.
struct NativeModel {
  std::unique_ptr<Predictor> predictor;
  Output output;
  std::size_t rows = 0;
  std::size_t design_columns = 0;
  std::size_t design_bytes = 0;
  std::vector<ColumnSet> groups{};  // each with only the columns that the model uses
  // Each is empty, or has for each row a factor on its sums and then a term to add to them.
  std::vector<double> row_scales{};
  std::vector<double> row_offsets{};

  // Output::predict() for the sums of the rows `row_at(0)` to `row_at(count - 1)`.
  template <typename RowAt>
  void predict(double* values, std::size_t count, std::size_t first_needed,
               const RowAt& row_at) const {
    for (std::size_t index = 0; index < output.sums(); ++index) {
      double* sums = values + (output.first_sum() + index) * count;
      for (std::size_t at = 0; at < count && !row_scales.empty(); ++at) {
        sums[at] *= row_scales[row_at(at)];
      }
      for (std::size_t at = 0; at < count && !row_offsets.empty(); ++at) {
        sums[at] += row_offsets[row_at(at)];
      }
    }
    output.predict(values, count, first_needed);
  }
};

// A model, and the positions [begin, end) that it predicts.
struct Fit {
  NativeModel* model;
  std::size_t begin;
  std::size_t end;
  double centre;  // is taken from its predictions, so that the risks of several fits compare

  // The pass over those of some groups that it uses.
  Pass pass_over(const std::vector<std::size_t>& groups) const;
};

// How much of the work is done, for a progress bar: the current loop covers [start, start + span).
struct Progress {
  double start = 0;
  double span = 0;
};

// What one run of the engine works with.
struct NativeRun {
  std::vector<Fit> fits;  // their positions follow each other
  Sink& sink;
  std::size_t first_column;  // the first column of a model's predictions that the sink takes
  Workers& workers;
  Progress& progress;
};

// Called on the main thread with each draw's predictions for all positions.
using DrawObserver = std::function<void(std::size_t group, std::size_t draw, const Predictions&)>;

// Predicts every group that has draws and that some fit uses. `observer` may be empty.
void predict_draws(const NativeRun& run, const DrawObserver& observer);

// Whether score_steps() can take a group: one column of a tree model, tested by thresholds only.
bool is_step_function(const NativeModel& model, std::size_t group);

// Scores the groups that have no draws over all pairs of a row and a donor. Each is a step function
// in the fits that use it, and `scorer` is the run's sink.
void score_steps(const NativeRun& run, Scorer& scorer);

// The groups that some fit uses, and that have draws or else have none.
std::vector<std::size_t> used_groups(const NativeRun& run, bool with_draws);

// Splits groups into sets of at most `most`, whose members have no column in common in any fit.
std::vector<std::vector<std::size_t>> plan_passes(const NativeRun& run,
                                                  const std::vector<std::size_t>& groups,
                                                  std::size_t most);

// How many groups the sink can keep open within the memory that a run may take.
std::size_t affordable_groups(const NativeRun& run);

}  // namespace featsift

#endif
