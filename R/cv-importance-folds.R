# Fit and measure in every fold. Returns, for each fold, what `measure_importance()` does, and the
# `subjects` of its rows.
measure_folds <- function(learner, data, folds, groups, method, settings, progress) {
  x <- learner_table(learner, data_features(data))
  rows <- seq_len(nrow(x))
  own <- list(
    x = x, names = data$names[data$columns], columns = seq_along(data$columns), rows = rows,
    row_count = nrow(x), whole = data[c("y", "weights")]
  )
  if (!is.null(settings$conditioning)) {
    settings$conditioning$rows <- rows
  }
  functions <- user_functions(settings$predict_fn, settings$metrics)
  shared <- list(
    learner = learner, data = replace(data, names(own), own), groups = groups, method = method,
    settings = settings,
    user_functions = c(learner$user_functions, functions)
  )
  jobs <- fold_jobs(folds)
  map_jobs(jobs, measure_some_folds, shared, settings$threads, progress, learner$packages)
}

# The work of one process.
measure_some_folds <- function(folds, shared, threads, progress) {
  lapply(seq_along(folds), function(index) {
    report <- function(share, status = NULL) progress((index - 1 + share) / length(folds))
    report(0)
    measure_fold(folds[[index]], shared, threads, report)
  })
}

# Fit on one fold's training rows, and measure on its held-out ones.
# * `fold`: one of `resample_folds()`, with its `number` and `seed`.
measure_fold <- function(fold, shared, threads, progress) {
  data <- shared$data
  training <- slice_rows(data$x, fold$training)
  y <- outcome_of(data, fold$training)
  fit_without <- function(columns) {
    columns <- columns[!data$names[columns] %in% shared$learner$carried]
    kept <- setdiff(data$columns, columns)
    x <- if (length(columns) > 0) slice_columns(training, kept) else training
    weights <- data$fit_weights[fold$training]
    fit <- blame_learner(number = fold$number, size = length(kept), with_seed(
      fold$seed, fit_learner(shared$learner, model_data(x), y, weights, data$names[columns])
    ))
    list(object = fit$object, predict_fn = shared$settings$predict_fn %||% fit$predict_fn)
  }
  fit <- fit_without(integer())
  settings <- replace(
    shared$settings, c("predict_fn", "seed", "threads"), list(fit$predict_fn, fold$seed, threads)
  )
  held_out <- drop_rows(data, !data$rows %in% fold$held_out)
  # One fold shows what is wrong with all, and each check may be fooled by chance.
  measured <- measure_importance(
    fit$object, held_out, shared$groups, settings, progress,
    is_checked = fold$number == 1, refit = if (shared$method == "drop") fit_without
  )
  c(measured, list(subjects = data$subjects[measured$rows]))
}
