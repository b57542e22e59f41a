# Fitting a learner in one fold.

# Some of the outcome, without the classes that those rows lack.
outcome_of <- function(data, cases) {
  without_unused_classes(slice_rows(data$y, cases))
}

# Some columns of all the user's rows, as a learner gets them. A framework gets text as factors with
# the levels of all rows, so that every fold has the same.
learner_columns <- function(data, learner, columns) {
  if (learner$takes == "any") {
    return(slice_columns(data$x, columns))
  }
  if (is.list(data$table)) {
    return(vctrs::new_data_frame(data$table[columns]))
  }
  rlang::set_names(learner_frame(slice_columns(data$x, columns)), data$names[columns])
}

# Fit a learner on a fold's training rows, and predict its held-out ones. Returns a list of
# `values`, the model's own `labels` if they are not its most probable classes, and the `response`
# that it predicts, as `new_sift_model()` describes it.
predict_held_out <- function(data, learner, columns, fold, threads) {
  if (inherits(learner$spec, "featsift_ridge")) {
    # Ridge reads the table in place.
    weights <- tabulate(data$rows[fold$training], data$row_count)
    own <- list(table = data$table, names = data$names, columns = columns)
    outcome <- table_outcome(data, fold$training)
    fit <- fit_ridge_columns(learner$spec, own, outcome, weights, threads)
    rows <- data$rows[fold$held_out]
    return(list(values = predict_ridge_columns(fit, data$table, columns, rows)))
  }
  x <- learner_columns(data, learner, columns)
  for (name in setdiff(intersect(learner$carried, data$names), colnames(x))) {
    x[[name]] <- pull_column(data$x, match(name, data$names))
  }
  y <- outcome_of(data, fold$training)
  training <- slice_rows(x, data$rows[fold$training])
  weights <- data$fit_weights[fold$training]
  fit <- fit_learner(learner, training, y, weights, without = data$names[-columns])
  new_data <- slice_rows(x, data$rows[fold$held_out])
  model <- if (is.null(fit$predict_fn)) {
    as_sift_model(fit$object, x = new_data, threads = threads)
  } else {
    list(predict = fit$predict_fn)
  }
  values <- plain_predictions(model$predict(fit$object, new_data), length(fold$held_out))
  if (any(is_unusable_row(values))) {
    stop_featsift("predictions", c(
      "{.arg learner} predicted missing values.",
      i = "If {.arg x} has NA, fill them in inside the learner, or use {.fn learner_ridge}."
    ))
  }
  if (nlevels(y) < nlevels(data$y) && is.matrix(values) && ncol(values) == nlevels(y)) {
    colnames(values) <- colnames(values) %||% levels(y)
  }
  labels <- if (!is.null(model$labels)) {
    model$labels(fit$object, new_data)
  } else if (!is.null(model$decision)) {
    scores <- values[, rownames(model$decision), drop = FALSE] %*% model$decision
    colnames(scores)[max.col(scores, "first")]
  }
  list(values = values, labels = labels, response = model$response)
}

# Say where a learner failed, and keep the cause and its class.
# * `number`, `size`: the fold's number, and the number of features.
blame_learner <- function(code, number, size) {
  withCallingHandlers(code, error = function(cause) {
    kind <- c("learner", if (inherits(cause, "featsift_error_predictions")) "predictions")
    stop_featsift(
      kind, "{.arg learner} failed in fold {number} with {size} feature{?s}.",
      parent = cause
    )
  })
}
