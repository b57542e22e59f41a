# Bind a model to a data set, once: find out all that the engines need to know of it. Returns a list
# of the `data` without the rows that the model cannot predict, its `caller`, the `task` from
# `scoring_task()`, the `baseline` predictions in the form that is scored, and either the `handle`
# of the model in C++ or the `reason` why the native engine cannot have it. `response` names the
# function of the outcome that is scored, and `other_metrics` need another output of the model than
# the first metric does.
bind_model <- function(object, data, groups, settings) {
  repeat {
    caller <- new_caller(object, data_features(data), settings)
    chosen <- choose_output(caller$model, data$y, settings)
    found <- first_predictions(with_output(caller, chosen$output), data$y, groups, settings)
    unusable <- found$unusable %||% is_unusable_row(found$prediction)
    if (!any(unusable)) {
      y <- on_model_scale(data$y, found$prediction, caller$model$response)
      if (!any(is_unusable_row(y))) break
    }
    # A reading holds its rows, and text is coded by them, so the model is bound to those left.
    data <- if (any(unusable)) {
      drop_rows(data, unusable, "prediction")
    } else {
      drop_rows(data, is_unusable_row(y), "outcome")
    }
  }
  model <- found$caller$model
  task <- scoring_task(
    y, found$prediction, chosen$metrics, data$weights, settings$event, model,
    if (chosen$output$name == "survival") settings$eval_time, data$whole
  )
  bound <- list(
    data = data, caller = found$caller, task = task, other_metrics = chosen$other_metrics,
    baseline = conform_predictions(found$prediction, task),
    response = if (!is.factor(y)) model$response$label
  )
  if (!is.null(found$labels)) {
    cpp_native_recode(found$handle, conform_predictions(found$labels, task, length(found$labels)))
    return(c(bound, handle = found$handle))
  }
  if (!is.null(found$handle) && task$kind != "labels" && all(diff(task$columns) == 1)) {
    return(c(bound, handle = found$handle))
  }
  reason <- found$reason %||% "the model's outputs do not line up with `y`"
  check_engine_allowed(reason, settings)
  by_row <- with_seed(settings$seed, predicts_by_row(bound))
  with_seed(settings$seed, check_rows_apart(bound, settings$times))
  bound$caller <- c(found$caller, by_row = by_row)
  c(bound, reason = reason)
}

# The model's `prediction` for every row, from its reading if it can be read, with its `caller`.
# There is also the reading's `handle` and any `labels`, or else the `reason`. A reader that can do
# without some rows gives only those, as `unusable`.
first_predictions <- function(caller, y, groups, settings) {
  read <- tryCatch(
    with_seed(settings$seed, read_natively(caller, groups, settings)),
    featsift_not_native = function(refusal) {
      list(reason = conditionMessage(refusal), unusable = refusal$unusable)
    }
  )
  if (is.null(read$reason) || !is.null(read$unusable)) {
    return(c(read, list(caller = caller)))
  }
  check_engine_allowed(read$reason, settings)
  baseline <- with_seed(settings$seed, predict_baseline(caller))
  revised <- if (!is.null(caller$model$revise)) caller$model$revise(baseline$prediction, y)
  if (!is.null(revised)) {
    caller$model <- revised
    baseline <- with_seed(settings$seed, predict_baseline(caller))
  }
  list(
    prediction = baseline$prediction, reason = read$reason,
    caller = c(caller, edits_data = baseline$edits_data)
  )
}

# Refuse the predict engine to a user who asked for the native one.
check_engine_allowed <- function(reason, settings) {
  if (settings$engine == "native") {
    stop_featsift("engine", c(
      "The native engine cannot be used, because {reason}.",
      i = "Use {.code engine = \"auto\"}."
    ))
  }
}
