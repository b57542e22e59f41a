#' @export
as_sift_model.tune_results <- function(object, ...) {
  stop_featsift("model", if (inherits(object, "last_fit")) {
    c(
      "A result of {.fn last_fit} brings its own test rows.",
      i = "Leave out {.arg x} and {.arg y}, or give the model from {.fn extract_workflow}."
    )
  } else {
    c(
      "{.arg object} holds the results of tuning, not a fitted model.",
      i = "Give the result of {.fn last_fit}, {.fn fit_best} or {.fn fit_resamples}."
    )
  })
}

# The fitted workflow (`object`) and test rows (`x`, `y`) of `tune::last_fit()`; else `NULL`.
held_out_fit <- function(object) {
  if (!inherits(object, "last_fit")) {
    return(NULL)
  }
  load_packages(c("tune", "rsample", "workflows"))
  workflow <- tune::extract_workflow(object)
  blueprint <- workflow_blueprint(workflow)
  test <- rsample::assessment(object$splits[[1]])
  outcomes <- names(blueprint$ptypes$outcomes)
  needed <- lapply(c(list(blueprint$ptypes$predictors), blueprint$extra_role_ptypes), names)
  # Several columns may make one outcome, as in Surv(time, status).
  y <- test[outcomes]
  if (length(outcomes) > 1) {
    y <- hardhat::forge(test, blueprint, outcomes = TRUE)$outcomes
  }
  list(
    object = workflow,
    x = test[names(test) %in% c(unlist(needed), names(case_weights_column(test)))],
    y = if (ncol(y) == 1) y[[1]] else y
  )
}
