# The most numbers that are stored for the rows of all sizes.
ridge_max_values <- 2^28

# The penalties that the path chooses from, for standardised columns. Only the size depends on the
# choice, so a coarse grid will do.
ridge_path_penalties <- c(0.01, 1, 10, 100, 1000)

# Settle what the ridge path does, and refuse what it cannot do, before any ranking. Returns the
# plan with settled `metrics`, and with the `outcome`, the `penalties`, the features' `widths`, the
# most `rows` of a fold, and the `smooth` metric that chooses the penalty.
ridge_plan <- function(plan, threads) {
  data <- plan$data
  outcome <- table_outcome(data)
  smooth <- builtin_metrics[if (is.factor(outcome)) "brier" else "rmse"]
  metrics <- plan$metrics %||% smooth
  widths <- ridge_widths(data, outcome)
  terms <- largest_total(plan, widths, max(plan$sizes))
  rows <- max(lengths(lapply(plan$folds, `[[`, "training")))
  check_ridge_size(terms, rows, "set `sizes`")
  cells <- as.double(terms) * sum(lengths(lapply(plan$folds, `[[`, "held_out")))
  if (!is_summed_in_path(metrics[[1]], data$task) && cells > ridge_max_values) {
    stop_featsift("limit", c(
      "{.val {names(metrics)}} would need {format_count(cells)} stored values for all sizes.",
      i = "The limit is {format_count(ridge_max_values)}: set {.arg sizes}."
    ))
  }
  penalties <- ridge_penalties(plan$learner$spec, data, data$rows, ridge_path_penalties, threads)
  c(plan[names(plan) != "metrics"], list(
    metrics = metrics, smooth = smooth, outcome = outcome, penalties = penalties, widths = widths,
    rows = rows
  ))
}

# Whether C++ sums a metric's loss as it goes, so that no prediction is stored.
is_summed_in_path <- function(metric, task) {
  losses <- list(classification = c("miss", "brier"), regression = c("squared", "absolute"))
  isTRUE(metric$loss %in% losses[[task]])
}

# As `score_refits()`, with ridge; the result also has the chosen `ridge` settings.
validate_ridge <- function(plan, orders, threads, progress) {
  along <- feature_paths(plan, orders)
  search <- if (length(plan$penalties) > 1) search_penalty(plan, along, threads, progress)
  ridge <- plan$learner$spec
  ridge$penalty <- search$penalty %||% plan$penalties
  metric <- plan$metrics[[1]]
  guesses <- lapply(plan$folds, guess_fold, plan$data$y)
  values <- if (!is_summed_in_path(metric, plan$data$task)) {
    paths <- ridge_paths(plan, along$features, ridge$penalty, NULL, threads, progress)
    score_ridge_paths(paths, plan, along$cuts, guesses)
  } else if (identical(search$cuts, along$cuts) && identical(metric$loss, plan$smooth[[1]]$loss)) {
    summarise_losses(search$losses, metric, plan)
  } else {
    losses <- ridge_losses(plan, along$features, ridge$penalty, metric, threads, progress)
    summarise_losses(at_cuts(losses, along$cuts), metric, plan)
  }
  pooled <- pool_held_out(plan$data, guesses, plan$metrics)
  list(
    pooled = values[, 1], by_fold = values[, -1, drop = FALSE],
    guess = constant_scores(pooled$task, pooled$guesses), metrics = plan$metrics,
    ridge = unclass(ridge),
    label = paste0(format(ridge), if (!is.null(search)) ", tuned in the same folds"),
    tries = length(plan$sizes) + NROW(search$cuts) * (length(plan$penalties) - 1)
  )
}

# Try every penalty at the smaller sizes: the best `penalty`, and its `losses` at those `cuts`.
# Leaving out the larger sizes keeps the search about as cheap as one whole path.
# * `along`: from `feature_paths()`.
search_penalty <- function(plan, along, threads, progress) {
  terms <- cumsum(plan$widths[along$features[[1]]])
  most <- max(128, min(terms[[length(terms)]] / 3, 2 * plan$rows, 1000))
  count <- max(sum(terms <= most), 1L)
  tried <- seq_len(min(sum(rowSums(along$cuts < count) > 0) + 1, length(plan$sizes)))
  cuts <- pmin(along$cuts[tried, , drop = FALSE], count)
  orders <- lapply(along$features, `[`, seq_len(count))
  losses <- ridge_losses(plan, orders, plan$penalties, plan$smooth[[1]], threads, progress)
  losses <- lapply(seq_along(plan$penalties), function(at) at_cuts(losses, (at - 1) * count + cuts))
  best <- which.min(vapply(losses, function(own) {
    means <- summarise_losses(own, plan$smooth[[1]], plan)[, 1]
    min(charge_features(means, rowMeans(cuts), length(plan$data$rows)))
  }, numeric(1)))
  list(penalty = plan$penalties[[best]], cuts = cuts, losses = losses[[best]])
}

# Each fold's losses at its own cuts.
at_cuts <- function(losses, cuts) {
  matrix(losses[cbind(c(cuts), c(col(cuts)))], nrow(cuts))
}

# The mean of a metric's loss, by size and penalty, and by fold.
ridge_losses <- function(plan, orders, penalties, metric, threads, progress) {
  metric$summary <- "mean"
  do.call(cbind, ridge_paths(plan, orders, penalties, metric, threads, progress))
}

# The metric on all held-out rows and then on each fold, from `ridge_losses()`.
summarise_losses <- function(losses, metric, plan) {
  held_out <- lapply(plan$folds, `[[`, "held_out")
  losses <- cbind(losses %*% proportions(lengths(held_out)), losses)
  y <- plan$data$y[unlist(held_out)]
  switch(metric$summary,
    mean = losses,
    root = sqrt(losses),
    complement = 1 - losses,
    explained = 1 - losses / mean((y - mean(y))^2)
  )
}

# What `cpp_ridge_paths()` gives for each fold.
ridge_paths <- function(plan, orders, penalties, metric, threads, progress) {
  data <- plan$data
  is_complement <- function(fold) {
    all(tabulate(c(fold$training, fold$held_out), length(data$rows)) == 1)
  }
  settings <- list(
    penalty = penalties, standardize = plan$learner$spec$standardize, metric = metric,
    max_side = ridge_max_side,
    folds_are_complements = all(vapply(plan$folds, is_complement, logical(1)))
  )
  folds <- Map(function(fold, order) {
    c(lapply(fold[c("training", "held_out")], function(at) data$rows[at]), list(features = order))
  }, plan$folds, orders)
  outcome <- list(plan$outcome)
  cpp_ridge_paths(data$table, data$columns, outcome, folds, settings, progress, threads)
}

# Score any metric by adding up the predictions, term by term.
# * `paths`: for each fold, a `RidgePath` as src/linear/ridge.h describes it.
# * `fits`: stand-ins for the folds' fits.
score_ridge_paths <- function(paths, plan, cuts, fits) {
  classes <- levels(plan$data$y)
  steps <- Map(function(path, fold, number) {
    rows <- length(fold$held_out)
    dim(path$terms) <- c(rows, length(path$terms) / rows)
    dim(path$loadings) <- c(length(path$start), ncol(path$terms))
    scores <- matrix(path$start, rows, length(path$start), TRUE, list(NULL, classes))
    ends <- c(0, path$ends[cuts[, number]])
    function(index) {
      added <- ends[[index]] + seq_len(ends[[index + 1]] - ends[[index]])
      scores <<- scores +
        tcrossprod(path$terms[, added, drop = FALSE], path$loadings[, added, drop = FALSE])
    }
  }, paths, plan$folds, seq_along(paths))
  truth <- plan$data$y[unlist(lapply(plan$folds, `[[`, "held_out"))]
  task <- NULL
  score <- NULL
  values <- lapply(seq_along(plan$sizes), function(index) {
    prediction <- do.call(rbind, lapply(steps, function(step) step(index)))
    if (is.null(classes)) {
      prediction <- prediction[, 1]
    } else if (plan$metrics[[1]]$needs == "labels") {
      # As in C++, a later class must win by more than rounding.
      handicap <- 1e-10 * (col(prediction) - 1)
      prediction <- classes[max.col(prediction - handicap, ties.method = "first")]
    } else if (plan$metrics[[1]]$needs != "ranks") {
      prediction <- calibrated_probabilities(prediction, truth)
    }
    if (is.null(task)) {
      parts <- fit_positions(fits)
      for (at in seq_along(fits)) fits[[at]]$prediction <- slice_rows(prediction, parts[[at]])
      task <<- pool_held_out(plan$data, fits, plan$metrics)$task
      score <<- part_scorer(task, parts)
    }
    score(conform_predictions(prediction, task))
  })
  unname(do.call(rbind, values))
}
