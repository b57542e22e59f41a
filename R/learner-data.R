# The data set that a learner is fitted on.

# The `x` and `y` that were given, or else those that the folds and a workflow hold.
learner_inputs <- function(learner, x, y, folds) {
  x <- x %||% resample_data(folds) %||% stop_featsift("argument", c(
    "{.arg x} is missing.",
    i = "Give the features, or an rsample object as {.arg folds}."
  ))
  outcome <- learner$outcome
  if (is.null(y) && length(outcome) == 2 && identical(learner$task, "survival")) {
    columns <- match_columns(outcome, column_names(check_table(x)))
    y <- survival::Surv(pull_column(x, columns[[1]]), pull_column(x, columns[[2]]))
    x <- slice_columns(x, seq_len(ncol(x))[-columns])
  }
  list(x = x, y = y %||% outcome)
}

# `selector_data()` for a verb that fits a learner, whose task or metrics may settle the outcome.
fitting_data <- function(x, y, data, subjects, learner, metrics) {
  wanted <- learner$task %||% metrics_task(metrics)
  data <- selector_data(x, y, data, subjects = subjects, wanted = wanted)
  if (!is.null(learner$predictors)) {
    data <- restrict_features(data, learner$predictors)
  }
  check_has_features(data)
  if (identical(wanted, "classification") && data$task == "regression") {
    stop_featsift("outcome", c(
      "The {if (is.null(learner$task)) 'metric' else 'learner'} is for classes, but {.arg y} is
       continuous.",
      i = "Choose one for regression, or make {.arg y} a factor."
    ))
  }
  needs <- vapply(metrics, `[[`, character(1), "needs")
  if (data$task == "survival" && any(needs %in% c("probabilities", "survival"))) {
    stop_featsift("metric", c(
      "A selection is scored by each row's risk, not by its chance of surviving given times.",
      i = "Use {.val concordance}."
    ))
  }
  if (!is.null(learner$task) && learner$task != data$task) {
    stop_featsift("outcome", c(
      "{.arg learner} is for {learner$task}, but {.arg y} asks for {data$task}.",
      i = "Choose a learner, or a mode, that fits the outcome."
    ))
  }
  data
}

# A data set with only some of its features.
restrict_features <- function(data, names) {
  is_kept <- data$features %in% names
  is_usable <- seq_along(is_kept) %in% data$usable
  replace(data, c("features", "usable", "columns"), list(
    data$features[is_kept], which(is_usable[is_kept]), data$columns[is_kept[data$usable]]
  ))
}

# A data set to fit on: its outcome settled, and no feature that gives the outcome away.
learner_data <- function(data, learner, wanted, subject_columns) {
  if (!is_table(data$x) && !is.function(learner$spec)) {
    stop_featsift("learner", c(
      "{.arg learner} takes one table, not an array or several inputs.",
      i = "For those it must be a {.code function(x, y)}."
    ))
  }
  data$y <- settle_outcome(data$y, wanted)
  if (is.null(learner$outcome)) {
    data$columns <- setdiff(data$columns, match(subject_columns, data$names))
  }
  if (data$may_repeat && length(dim(data$x)) == 2) {
    data$columns <- without_outcome_copies(data, data$columns)
  }
  check_has_columns(data$columns)
  data
}

# The features in the form that a framework takes, so that its fits can be read as they are.
learner_table <- function(learner, x) {
  prepare <- frame_preparer(learner, x)
  prepared <- if (!is.null(prepare) && !is_sparse(x)) prepare(x)
  if (!identical(ncol(prepared), ncol(x))) {
    return(x)
  }
  # Text that only identifies rows has come back as missing values, which most models refuse.
  prepared[vapply(prepared, function(values) all(is.na(values)), logical(1))] <- 0
  prepared
}
