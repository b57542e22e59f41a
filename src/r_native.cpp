#include "r_native.h"

#include <string>
#include <vector>

#include "permutation/tree_predictor.h"

using featsift::NativeModel;

std::vector<featsift::Fit> featsift::as_fits(const Rcpp::List& fits) {
  std::vector<Fit> all;
  for (const Rcpp::List fit : fits) {
    SEXP handle = fit["handle"];
    const std::size_t begin = all.empty() ? 0 : all.back().end;
    all.push_back({Rf_isNull(handle) ? nullptr : Rcpp::XPtr<NativeModel>(handle).checked_get(),
                   begin, begin + static_cast<std::size_t>(Rf_xlength(fit["positions"])),
                   Rcpp::as<double>(fit["centre"])});
  }
  return all;
}

// R's collector cannot see how large it is, so it is freed by hand.
// [[Rcpp::export(rng = false)]]
void cpp_native_free(SEXP handle) { Rcpp::XPtr<NativeModel>(handle).release(); }

// For each group, whether it is `used` and a `step` function; and what Predictor says of the rest.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_native_describe(SEXP handle) {
  const NativeModel& model = *Rcpp::XPtr<NativeModel>(handle);
  std::vector<bool> used;
  std::vector<bool> step;
  for (std::size_t group = 0; group < model.groups.size(); ++group) {
    used.push_back(!model.groups[group].empty());
    step.push_back(featsift::is_step_function(model, group));
  }
  return Rcpp::List::create(Rcpp::Named("used") = used, Rcpp::Named("step") = step,
                            Rcpp::Named("can_update") = model.predictor->can_update(),
                            Rcpp::Named("row_cost") = model.predictor->row_cost());
}

// Predicts `rows`, each with one group's values from its donor (group 0 is none), or all rows as
// they are if `rows` is empty. All count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_native_predict(SEXP handle, const std::vector<int>& rows,
                                       const std::vector<int>& donors,
                                       const std::vector<int>& groups, int threads) {
  NativeModel& model = *Rcpp::XPtr<NativeModel>(handle);
  featsift::RowSample sample;
  sample.count = rows.empty() ? model.rows : rows.size();
  for (const int row : rows) sample.rows.push_back(static_cast<std::uint32_t>(row - 1));
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (groups[at] == 0) continue;
    for (const std::uint32_t column : model.groups[static_cast<std::size_t>(groups[at] - 1)]) {
      sample.mixed.try_emplace(column, sample.rows).first->second[at] =
          static_cast<std::uint32_t>(donors[at] - 1);
    }
  }
  Rcpp::NumericMatrix result(static_cast<int>(sample.count),
                             static_cast<int>(model.output.columns()));
  featsift::Workers workers = featsift::make_workers(threads);
  model.predictor->sum_rows(sample, result.begin() + model.output.first_sum() * sample.count,
                            workers);
  model.predict(result.begin(), sample.count, 0, [&](std::size_t at) { return sample[at]; });
  const auto predicted = static_cast<int>(model.output.predicted());
  return predicted == result.ncol() ? result
                                    : Rcpp::NumericMatrix(result.nrow(), predicted, result.begin());
}

// Applies a link of native_output() to a matrix with a column for each output.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_apply_link(const Rcpp::NumericMatrix& scores, const std::string& link) {
  Rcpp::NumericMatrix result = Rcpp::clone(scores);
  const std::vector<double> no_offset(static_cast<std::size_t>(scores.ncol()));
  featsift::Output(no_offset, 1, link, false)
      .predict(result.begin(), static_cast<std::size_t>(scores.nrow()));
  return result;
}

// From now on a model of labels predicts `codes[k]` for its k-th label, where it predicted k.
// [[Rcpp::export(rng = false)]]
void cpp_native_recode(SEXP handle, const std::vector<double>& codes) {
  Rcpp::XPtr<NativeModel>(handle)->output.pooling().recode(codes);
}

// From now on a forest predicts each row with the trees that did not draw it: see Bag. Returns
// whether it is a model of as many trees as `counts` has columns. NULL undoes it.
// [[Rcpp::export(rng = false)]]
bool cpp_native_leave_out(SEXP handle, SEXP counts, const Rcpp::IntegerVector& rows, int threads) {
  NativeModel& model = *Rcpp::XPtr<NativeModel>(handle);
  auto* trees = dynamic_cast<featsift::TreePredictor*>(model.predictor.get());
  if (trees != nullptr && Rf_isNull(counts)) {
    trees->set_bag({});
    model.row_scales.clear();
    return true;
  }
  const featsift::Table table = featsift::view_table(counts);
  if (trees == nullptr || trees->ensemble().trees() != table.columns.size()) return false;
  featsift::Workers workers = featsift::make_workers(threads);
  trees->set_bag(
      {table, featsift::from_zero<std::uint32_t>(rows, table.rows), model.rows, workers});
  model.row_scales = trees->bag().row_scales();
  return true;
}

// After cpp_native_leave_out(), whether each tree drew all rows of a unit or none.
// [[Rcpp::export(rng = false)]]
bool cpp_native_draws_whole(SEXP handle, SEXP units) {
  const featsift::Workers interruptible = featsift::make_workers(1);
  const auto& predictor = *Rcpp::XPtr<NativeModel>(handle)->predictor;
  return dynamic_cast<const featsift::TreePredictor&>(predictor).bag().keeps_whole(
      featsift::as_codes(units));
}

// Gives a sink the predictions of some fits, each a list of a `handle`, its `positions` and its
// `centre`. `on_draw` is NULL or an R function of (group, draw, predictions).
// [[Rcpp::export(rng = false)]]
void cpp_native_run(const Rcpp::List& fits, SEXP sink_handle, int first_column, SEXP on_draw,
                    const Rcpp::Function& on_progress, int threads) {
  featsift::Sink& sink = *Rcpp::XPtr<featsift::Sink>(sink_handle);
  featsift::Progress progress;
  featsift::Workers workers = featsift::make_workers(
      threads, [&](double share) { on_progress(progress.start + progress.span * share); });
  const featsift::NativeRun run{featsift::as_fits(fits), sink,
                                static_cast<std::size_t>(first_column - 1), workers, progress};
  featsift::DrawObserver observer;
  if (!Rf_isNull(on_draw)) {
    observer = [&](std::size_t group, std::size_t draw, const featsift::Predictions& predictions) {
      const double* first = predictions.values;
      const Rcpp::Function observe(on_draw);
      observe(static_cast<double>(group + 1), static_cast<double>(draw + 1),
              Rcpp::NumericVector(first, first + predictions.count * sink.width()));
    };
  }
  if (auto* scorer = dynamic_cast<featsift::Scorer*>(&sink)) featsift::score_steps(run, *scorer);
  progress = {};
  featsift::predict_draws(run, observer);
}
