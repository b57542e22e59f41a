# `as_learner()` for an mlr3 learner.
mlr3_learner <- function(spec) {
  rlang::check_installed("mlr3", "to fit an mlr3 learner.")
  tasks <- c(classif = "classification", regr = "regression")
  if (!spec$task_type %in% names(tasks)) {
    stop_featsift("learner", c(
      "{.arg learner} is for mlr3 tasks of type {.val {spec$task_type}}.",
      i = "Use one for classification or regression, or wrap it in a {.code function(x, y)}."
    ))
  }
  settings <- spec$param_set$values
  is_untuned <- vapply(settings, inherits, logical(1), "TuneToken")
  check_tuned(names(settings)[is_untuned], "mlr3tuning::auto_tuner")
  # A pipeline takes every type of column, and its steps may pick columns by name or by type.
  is_pipeline <- all(c("character", "POSIXct") %in% spec$feature_types)
  new_learner(
    spec, fit_mlr3, spec$id, if (is_pipeline) "factors" else "plain",
    task = tasks[[spec$task_type]], packages = spec$packages, user_functions = list(settings)
  )
}

# Train a copy of an mlr3 learner.
fit_mlr3 <- function(spec, x, y, weights) {
  outcome <- free_name("y", x)
  x[[outcome]] <- if (is.factor(y)) factor(y, ordered = FALSE) else y
  weight <- free_name("weight", x)
  x[[weight]] <- if (!is.null(weights) && mlr3_takes_weights(spec)) weights
  as_task <- if (spec$task_type == "classif") mlr3::as_task_classif else mlr3::as_task_regr
  task <- as_task(x, target = outcome, id = "training")
  if (weight %in% names(x)) {
    task$set_col_roles(weight, roles = "weights_learner")
  }
  spec$clone(deep = TRUE)$train(task)
}

# A pipeline claims to take weights whatever is in it, so its learners are asked.
mlr3_takes_weights <- function(spec) {
  inner <- Filter(Negate(is.null), lapply(spec$graph$pipeops, function(step) step$learner))
  "weights" %in% spec$properties && all(vapply(inner, mlr3_takes_weights, logical(1)))
}
