# Check `learner`, and give every kind one shape. Returns a list:
# * `spec`: what the user gave, and `fit(spec, x, y, weights)`, which returns a fitted model.
# * `label` (`character(1)`): a few words for a header.
# * `task` (`NULL` or `character(1)`): the one kind of outcome that it is made for.
# * `outcome` (`NULL` or `character`): the columns that a workflow takes its outcome from.
# * `predictors` (`NULL` or `character`): the only columns that a workflow predicts from.
# * `takes` (`character(1)`): `"any"` table as it comes; a `"frame"`; or a `"plain"` frame of
#   numbers and factors, under names that any formula takes.
# * `without(spec, columns)`, for a learner that names columns: `spec` with no mention of those.
# * `packages`, `user_functions`: what `map_jobs()` must send to a worker.
as_learner <- function(learner) {
  check_given(learner)
  if (identical(learner, learner_ridge)) {
    learner <- learner_ridge()
  }
  parts <- if (inherits(learner, "featsift_ridge")) {
    list(fit = fit_ridge, label = format(learner), takes = "any")
  } else if (inherits(learner, "model_spec")) {
    parsnip_learner(learner)
  } else if (inherits(learner, "workflow")) {
    workflow_learner(learner)
  } else if (inherits(learner, "Learner")) {
    mlr3_learner(learner)
  } else if (is.function(learner)) {
    list(
      fit = fit_function, label = "a function", takes = "any", user_functions = list(learner),
      packages = if (any(c("glmnet", "cv.glmnet") %in% all.names(body(learner)))) "glmnet"
    )
  } else {
    stop_argument(
      learner, "learner",
      "learner_ridge(), a function(x, y), a parsnip model, a workflow or an mlr3 learner"
    )
  }
  c(list(spec = learner), parts)
}

# Fit a learner. Returns a list of `object` and `predict_fn(object, new_data)`, which is `NULL`
# where `object` is a model for `as_sift_model()`.
# * `weights`: their case weights, for a learner that can use them.
# * `without`: the user's columns that were taken out of `x`.
fit_learner <- function(learner, x, y, weights = NULL, without = character()) {
  spec <- learner$spec
  if (!is.null(learner$without) && length(without) > 0) {
    spec <- learner$without(spec, without)
  }
  prepare <- frame_preparer(learner, x)
  as_taken <- prepare %||% if (learner$takes == "any") identity else learner_frame
  object <- learner$fit(spec, as_taken(x), y, weights)
  predict_fn <- if (!is.null(prepare)) {
    with_settings(predict_prepared, prepare)
  } else if (is_predictor(object)) {
    predict_function
  }
  list(object = object, predict_fn = predict_fn)
}

# Whether a learner returned a `function(new_data)`; a PyTorch module takes no table.
is_predictor <- function(object) {
  is.function(object) && !inherits(object, "python.builtin.object")
}

# Fit the user's function.
fit_function <- function(spec, x, y, weights) {
  takes_weights <- !is.null(weights) && "weights" %in% names(formals(spec))
  object <- if (takes_weights) spec(x, y, weights = weights) else spec(x, y)
  if (is.null(object) || (is.atomic(object) && !is.object(object))) {
    stop_featsift("learner", c(
      "{.arg learner} must return a function of new data or a model, not {describe(object)}.",
      i = "End it with the fit, or with {.code function(new_data) predict(fit, new_data)}."
    ))
  }
  object
}

# The `predict_fn` of a model that is a function.
predict_function <- function(object, new_data) {
  object(new_data)
}

# The `predict_fn` of a model that was fitted on a changed table.
# * `prepare`, a `function(x)`: from `frame_preparer()`.
predict_prepared <- function(object, new_data, prepare) {
  new_data <- prepare(new_data)
  if (is_predictor(object)) {
    return(object(new_data))
  }
  as_sift_model(object, x = new_data, threads = 1L)$predict(object, new_data)
}
