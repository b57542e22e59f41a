# What a model is compared with: perfect predictions, and a constant guess.

# The right predictions, in the form that is scored.
perfect_estimate <- function(task) {
  switch(task$kind,
    probabilities = as.double(outer(task$truth, seq_len(task$width) - 1, "==")),
    risk = rep(-task$truth[seq_len(task$rows)], task$width),
    task$truth
  )
}

# The mean outcome, the classes' shares or the commonest label, as one row of predictions.
mean_guess <- function(task) {
  weights <- task$weights %||% rep(1, task$rows)
  if (task$kind == "risk") {
    return(numeric(task$width))
  }
  if (task$kind %in% c("labels", "probabilities")) {
    class <- structure(as.integer(task$truth) + 1L, levels = task$classes, class = "factor")
    shares <- vapply(split(weights, class), sum, numeric(1), USE.NAMES = FALSE) / sum(weights)
    return(if (task$kind == "labels") which.max(shares) - 1 else shares[seq_len(task$width)])
  }
  weights <- matrix(weights * (task$cell_weights %||% 1), task$rows, task$width)
  colSums(weights * task$truth) / colSums(weights)
}

# One row of predictions for all of a task's rows.
constant_estimate <- function(task, guess = mean_guess(task)) {
  rep(guess, each = task$rows)
}

# The one row of predictions that a metric rates best on some outcomes; `NULL` if none is known.
# Every constant is as good as chance under a rank metric. It gets the same one for any outcomes, so
# that the guesses of several folds do not rank their rows.
best_constant <- function(metric, task, y = task$y, weights = task$weights) {
  if (metric$needs %in% c("ranks", "risk") || identical(metric$summary, "balanced_accuracy")) {
    return(numeric(task$width))
  }
  if (!identical(y, task$y) || !identical(weights, task$weights)) {
    task <- with_outcome(task, y, weights)
  }
  if (is.null(metric$loss)) {
    return(search_constant(replace(task, c("metrics", "decision"), list(list(metric), NULL))))
  }
  if (!metric$loss %in% c("absolute", "pinball")) {
    return(mean_guess(task))
  }
  share <- metric$parameter %||% 0.5
  apply(matrix(task$truth, task$rows), 2, weighted_quantile, task$weights, share)
}

# The least value with a given share of the weight at or below it.
weighted_quantile <- function(values, weights, share) {
  order <- order(values)
  below <- cumsum((weights %||% rep(1, length(values)))[order])
  values[order][[which.max(below >= share * below[[length(below)]])]]
}

# `best_constant()` by trial, for a task's one metric, which is computed in R.
search_constant <- function(task) {
  metric <- task$metrics[[1]]
  badness <- function(guess) {
    value <- as_badness(try_scores(task, constant_estimate(task, guess)), metric)
    min(value, .Machine$double.xmax, na.rm = TRUE)
  }
  is_labels <- metric$needs == "labels"
  guesses <- if (task$kind == "risk") {
    list(numeric(task$width))
  } else if (is_labels && task$width > 1) {
    asplit(diag(task$width), 1)
  } else if (is_labels) {
    seq_along(task$classes) - 1
  } else if (task$width == 1) {
    # The deciles keep the search from a plateau or a lesser dip.
    sort(unique(c(mean_guess(task), stats::quantile(task$truth, 0:10 / 10, names = FALSE))))
  }
  values <- vapply(guesses, badness, numeric(1))
  if (!any(values < .Machine$double.xmax)) {
    return(NULL)
  }
  best <- which.min(values)
  if (is_labels || length(guesses) == 1) {
    return(as.vector(guesses[[best]]))
  }
  around <- guesses[c(max(best - 1, 1), min(best + 1, length(guesses)))]
  found <- stats::optimize(badness, around, tol = 1e-4 * diff(around))
  if (found$objective < values[[best]]) found$minimum else guesses[[best]]
}

# The value of each of a task's metrics for its best constant guess; `NA` where it has none.
# * `parts`: for each fold, its `rows` among the task's, and the `y` and `weights` to guess from.
constant_scores <- function(task, parts = NULL) {
  vapply(unname(task$metrics), function(metric) {
    task[c("metrics", "decision")] <- list(list(metric), NULL)
    estimate <- guess_estimate(task, parts, otherwise = NULL)
    if (is.null(estimate)) NA_real_ else try_scores(task, estimate)
  }, numeric(1))
}

# The best constant guess of each part under a task's first metric, as an estimate for all rows.
# * `otherwise`: a `function(task)` for the guess where the metric has no best one.
guess_estimate <- function(task, parts = NULL, otherwise = mean_guess) {
  parts <- parts %||% list(list(rows = seq_len(task$rows), y = task$y, weights = task$weights))
  estimate <- matrix(0, task$rows, task$width)
  for (part in parts) {
    guess <- best_constant(task$metrics[[1]], task, part$y, part$weights)
    if (is.null(guess) && is.null(otherwise)) {
      return(NULL)
    }
    guess <- guess %||% otherwise(with_outcome(task, part$y, part$weights))
    estimate[part$rows, ] <- rep(guess, each = length(part$rows))
  }
  c(estimate)
}

# The value of each of a task's metrics for the right predictions; `NA` where it has none.
perfect_scores <- function(task) {
  perfect <- perfect_estimate(task)
  if (task$kind %in% c("second_class", "probabilities")) {
    # A probability of exactly 0 would leave a logarithm undefined.
    perfect <- 0.999 * perfect + 0.001 * constant_estimate(task)
  }
  try_scores(replace(task, "decision", list(NULL)), perfect)
}

# `score_predictions()` on made-up predictions or some of the rows, which may defeat a metric in R.
try_scores <- function(task, estimate) {
  vapply(seq_along(task$metrics), function(index) {
    task$metrics <- task$metrics[index]
    or_else(suppressWarnings(score_predictions(task, estimate)), NA_real_)
  }, numeric(1))
}
