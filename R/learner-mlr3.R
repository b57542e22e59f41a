# An mlr3 learner's part of `as_learner()`.
mlr3_learner <- function(spec) {
  rlang::check_installed("mlr3", "to fit an mlr3 learner.")
  tasks <- c(classif = "classification", regr = "regression")
  if (!spec$task_type %in% names(tasks)) {
    stop_featsift("learner", c(
      "{.arg learner} is for mlr3 tasks of type {.val {spec$task_type}}.",
      i = "Use one for classification or regression, or wrap it in a {.code function(x, y)}."
    ))
  }
  list(
    fit = fit_mlr3, label = spec$id, takes = "plain", task = tasks[[spec$task_type]],
    packages = spec$packages
  )
}

# Train a copy of an mlr3 learner.
fit_mlr3 <- function(spec, x, y, weights) {
  outcome <- free_name("y", x)
  x[[outcome]] <- if (is.factor(y)) factor(y, ordered = FALSE) else y
  weight <- free_name("weight", x)
  x[[weight]] <- if ("weights" %in% spec$properties) weights
  as_task <- if (spec$task_type == "classif") mlr3::as_task_classif else mlr3::as_task_regr
  task <- as_task(x, target = outcome, id = "training")
  if (weight %in% names(x)) {
    task$set_col_roles(weight, roles = "weights_learner")
  }
  spec$clone(deep = TRUE)$train(task)
}
