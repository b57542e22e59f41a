# The two yardsticks for any model: predictions that are all right, and a constant guess.

# The right predictions, in the form that is scored.
perfect_estimate <- function(task) {
  switch(task$kind,
    probabilities = as.double(outer(task$truth, seq_len(task$width) - 1, "==")),
    risk = rep(-task$truth[seq_len(task$rows)], task$width),
    task$truth
  )
}

# The same prediction for every row: the mean, the classes' shares, or the commonest label.
constant_estimate <- function(task) {
  weights <- task$weights %||% 1
  guess <- if (task$kind %in% c("labels", "probabilities")) {
    shares <- if (is.null(task$weights)) {
      tabulate(task$truth + 1, length(task$classes))
    } else {
      vapply(split(weights, factor(task$truth, seq_along(task$classes) - 1)), sum, numeric(1))
    }
    if (task$kind == "labels") which.max(shares) - 1 else shares[seq_len(task$width)] / sum(shares)
  } else if (task$kind == "risk") {
    numeric(task$width)
  } else if (is.null(task$weights) && is.null(task$cell_weights)) {
    .colMeans(task$truth, task$rows, task$width)
  } else {
    weights <- matrix(weights * (task$cell_weights %||% 1), task$rows, task$width)
    colSums(weights * task$truth) / colSums(weights)
  }
  rep.int(unname(guess), rep(task$rows, task$width))
}

# The value of each of a task's metrics for a constant guess; `NA` where it has none.
constant_scores <- function(task) {
  try_scores(replace(task, "decision", list(NULL)), constant_estimate(task))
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
