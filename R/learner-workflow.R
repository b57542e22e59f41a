# A workflow's part of `as_learner()`.
workflow_learner <- function(spec) {
  rlang::check_installed("workflows", "to fit a workflow.")
  if (is.null(spec$fit$actions$model) || length(workflow_outcome(spec)) == 0) {
    stop_featsift("learner", "{.arg learner} needs a model, and a preprocessor with an outcome.")
  }
  model <- parsnip_learner(workflows::extract_spec_parsnip(spec))
  preprocessor <- workflows::extract_preprocessor(spec)
  code <- if (inherits(preprocessor, "recipe")) {
    unlist(lapply(preprocessor$steps, function(step) c(as.list(step$terms), as.list(step$inputs))))
  } else if (is.list(preprocessor)) {
    unclass(preprocessor)
  } else {
    list(preprocessor)
  }
  list(
    fit = fit_workflow, label = paste("a workflow with", model$label), takes = "frame",
    task = model$task, outcome = workflow_outcome(spec), without = workflow_without,
    predictors = listed_predictors(preprocessor),
    packages = union("workflows", parsnip::required_pkgs(spec)),
    user_functions = c(model$user_functions, as_user_functions(code))
  )
}

# The only columns that a workflow predicts from; `NULL` if it may take any.
listed_predictors <- function(preprocessor) {
  if (inherits(preprocessor, "recipe")) {
    return(preprocessor$var_info$variable[preprocessor$var_info$role %in% "predictor"])
  }
  code <- if (is.list(preprocessor)) preprocessor$predictors else preprocessor
  code <- rlang::f_rhs(code)
  # Any other function in a tidy selection may choose columns that it does not name.
  is_listed <- !is.list(preprocessor) || all(all.names(code) %in% c("c", all.vars(code)))
  if (is_listed && length(all.vars(code)) > 0 && !"." %in% all.vars(code)) all.vars(code)
}

# Fit a workflow, with the outcome and the weights in the columns where it looks for them.
fit_workflow <- function(spec, x, y, weights) {
  outcome <- workflow_outcome(spec)
  if (padding_name %in% names(x)) {
    spec <- workflow_with_padding(spec)
  }
  if (length(outcome) == 1) {
    x[[outcome]] <- y
  } else {
    x[outcome] <- as.data.frame(unclass(y))
  }
  column <- spec$pre$actions$case_weights$col
  if (!is.null(column) && !is.null(weights) && is.null(x[[rlang::as_name(column)]])) {
    x[[rlang::as_name(column)]] <- parsnip::importance_weights(weights)
  }
  parsnip::fit(spec, x)
}
