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
  if (!is.null(predict) && !is.null(caller$offset)) {
    stop_featsift("metric", "{.arg offset} can't be used with {.arg eval_time}.")
  }
  if (!is.null(predict)) {
    model$predict <- predict
    read <- model[[paste0("read_", output$name)]]
    if (output$name == "survival" && !is.null(read)) {
      read <- with_settings(read, output$eval_time)
    }
    model$read <- read %||% with_settings(refuse_output, output$name)
    model[c("predict_shuffles", "revise")] <- NULL
  }
  replace(caller, c("model", "output"), list(model, output))
}

# The mean chance of the event over the times for which `predict` gives chances of survival.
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

# Whether a forest is scored on rows that it was grown on: its loss on them is far below its stored
# loss out of bag. bench/training-rows.R measures how often this is wrong.
is_training_rows <- function(bound) {
  stored <- bound$fits[[1]]$caller$model$training
  task <- bound$task
  if (is.null(stored)) {
    return(FALSE)
  }
  # As many rows as in training are evidence already. Any others must show it at the 0.1% level.
  is_all <- stored$rows %in% c(task$rows, bound$data$row_count)
  errors <- if (is_all) 2 else stats::qnorm(0.999)
  if (inherits(task$y, "Surv")) {
    chances <- matrix(bound$baseline, task$rows)
    risk <- if (task$kind == "risk") bound$baseline else -rowMeans(chances)
    ranked <- list(kind = "risk", rows = task$rows, width = 1L, truth = c(unclass(task$y)))
    loss <- 1 - cpp_score(ranked, builtin_metrics["concordance"], risk)
    # A concordance has a standard error of at most about this, as has Kendall's tau over 2.
    chance <- if (is_all) 0 else errors / (3 * sqrt(sum(unclass(task$y)[, 2])))
    return(isTRUE(loss < min(0.75 * stored$loss, stored$loss - chance)))
  }
  is_labels <- stored$metric == "accuracy" && !is.null(task$classes)
  row_losses <- function(estimate) {
    if (is_labels) {
      return(predicted_classes(task, estimate) != task$truth + 1)
    }
    squares <- (estimate - perfect_estimate(task))^2
    .rowSums(squares, task$rows, task$width) / if (task$kind == "probabilities") 2 else 1
  }
  losses <- row_losses(bound$baseline)
  # Other rows may just be easier, with fewer outliers or events. Then a constant does better too,
  # so the loss is judged beside a constant's.
  guessed <- row_losses(constant_estimate(task))
  expected <- stored$loss * if (is_all) 1 else min(mean(guessed) / stored$spread, 1)
  # How much the ratio of the two would vary on new rows, as a share of it.
  variation <- if (is_labels) {
    1 / sqrt(expected)
  } else {
    stats::sd(losses / mean(losses) - if (is_all) 0 else guessed / mean(guessed))
  }
  isTRUE(mean(losses) / expected < min(0.6, 1 - errors * variation / sqrt(task$rows), na.rm = TRUE))
}
