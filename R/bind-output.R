# What a model proves about its predictions: which of its outputs a metric needs, the scale that
# they are on, and whether it was trained on these rows.

# The `output` of a model that the first metric needs, the `metrics` that share it, and the others.
choose_output <- function(model, y, settings) {
  is_survival <- inherits(y, "Surv")
  has_times <- !is.null(settings$eval_time)
  if (is.null(y)) {
    name <- if (has_times) "survival" else "own"
    return(list(output = list(name = name, eval_time = settings$eval_time)))
  }
  if (identical(model$task, "survival") && !is_survival) {
    stop_featsift("model", c(
      "The model predicts the risk of an event over time, which can't be compared with {.arg y}.",
      i = "Give {.arg y} as {.code survival::Surv(time, status)}."
    ))
  }
  metrics <- settings$metrics
  names <- vapply(metrics, function(metric) {
    if (is_survival && has_times) {
      if (needs_survival(metric)) "survival" else "risk"
    } else if (metric$needs == "labels" && !is.null(model$labels)) {
      "labels"
    } else {
      "own"
    }
  }, character(1))
  name <- c(names, "own")[[1]]
  list(
    output = list(name = name, eval_time = settings$eval_time), metrics = metrics[names == name],
    other_metrics = metrics[names != name]
  )
}

# A caller whose model predicts one of its outputs. A model that does not declare itself a survival
# model gives the chances of survival at `eval_time`, so its risk is the mean chance of the event.
with_output <- function(caller, output) {
  model <- caller$model
  is_declared <- identical(model$task, "survival")
  predict <- switch(output$name,
    labels = model$labels,
    risk = if (!is_declared) with_settings(predict_mean_risk, model$predict),
    survival = if (is_declared) {
      with_settings(model$survival %||% stop_featsift("metric", c(
        "The model gives a risk, but no probabilities of survival at {.arg eval_time}.",
        i = "Use {.val concordance}, or give a {.arg predict_fn} that returns them."
      )), output$eval_time)
    }
  )
  if (!is.null(predict)) {
    model$predict <- predict
    read <- if (output$name == "labels") model$read_labels
    model$read <- read %||% with_settings(refuse_output, output$name)
    model[c("predict_shuffles", "revise", if (output$name == "survival") "training")] <- NULL
  }
  replace(caller, c("model", "output"), list(model, output))
}

# * `predict`, a `function(object, new_data)`: returns chances of survival.
predict_mean_risk <- function(object, new_data, predict) {
  1 - rowMeans(as.matrix(plain_predictions(predict(object, new_data), nrow(new_data))))
}

# The reader of an output that only the model's own code gives.
refuse_output <- function(object, x, name) {
  stop_not_native(paste("the metric needs the model's own", sub("survival", "curves", name)))
}

# The outcome on the scale that a model of a transformed outcome predicts. The user may have
# transformed it already, so of the two the one that the predictions explain better is taken.
# * `prediction`: `NULL` where the model is known to have been fitted to this `y`.
on_model_scale <- function(y, prediction, response) {
  if (is.null(response) || outcome_task(y) != "regression") {
    return(y)
  }
  changed <- withCallingHandlers(
    plain_outcome(suppressWarnings(response$transform(y)), length(y)),
    error = function(cause) {
      stop_featsift("scale", parent = cause, c(
        "The model predicts {.code {response$label}}, which can't be computed from {.arg y}.",
        i = "Give {.arg y} on that scale, with a {.arg predict_fn}."
      ))
    }
  )
  if (is.factor(changed)) {
    # Classes that were given as such would collapse into one.
    return(if (length(used_labels(changed)) > 1) changed else y)
  }
  if (is.null(prediction)) {
    return(changed)
  }
  unexplained <- function(values) {
    rows <- which(is.finite(values))
    gaps <- values[rows] - prediction[rows]
    if (length(rows) > length(y) / 2) mean(gaps^2) / stats::var(values[rows]) else Inf
  }
  is_comparable <- is.numeric(prediction) && length(prediction) == length(changed)
  if (is_comparable && !isTRUE(unexplained(y) < unexplained(changed))) changed else y
}

# Whether a forest is scored on the rows that it was grown on. They are as many, and its loss on
# them is far below that on the rows that each tree did not see.
is_training_rows <- function(bound) {
  stored <- bound$fits[[1]]$caller$model$training
  task <- bound$task
  if (!isTRUE(stored$rows %in% c(task$rows, bound$data$row_count))) {
    return(FALSE)
  }
  if (task$kind == "risk") {
    concordance <- cpp_score(task, builtin_metrics["concordance"], bound$baseline)
    return(isTRUE(1 - concordance < 0.75 * stored$loss))
  }
  losses <- if (stored$metric == "accuracy" && !is.null(task$classes)) {
    predicted_classes(task, bound$baseline) != task$truth + 1
  } else {
    squares <- (bound$baseline - perfect_estimate(task))^2
    .rowSums(squares, task$rows, task$width) / if (task$kind == "probabilities") 2 else 1
  }
  # How much the mean of such losses would vary on new rows, as a share of it.
  variation <- if (is.logical(losses)) 1 / sqrt(stored$loss) else stats::sd(losses) / mean(losses)
  share <- mean(losses) / stored$loss
  isTRUE(share < min(0.6, 1 - 2 * variation / sqrt(task$rows), na.rm = TRUE))
}
