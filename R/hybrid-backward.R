# Backward elimination: fit, measure importance on rows that the fit did not see, drop the weakest,
# and repeat. Each fit also predicts its fold's held-out rows, which validates its size.

# The descending sizes that elimination goes through, from `count` to the least of `sizes`. No step
# drops more than half.
backward_steps <- function(count, sizes) {
  steps <- count
  while (count > min(sizes)) {
    count <- max(sizes[sizes < count], ceiling(count / 2))
    steps <- c(steps, count)
  }
  steps
}

# The default sizes, ascending. Each step drops half, and from 32 on a quarter, so that all sizes up
# to 7 are tried.
backward_sizes <- function(count, smallest) {
  sizes <- count
  while (count > smallest) {
    count <- max(count - max(count %/% if (count > 32) 2 else 4, 1), smallest)
    sizes <- c(count, sizes)
  }
  as.integer(sizes)
}

# Eliminate on all rows and in each fold. Returns what `rank_in_folds()` does, and the `fits` of
# each size and fold for `score_refits()`.
eliminate_in_folds <- function(plan, threads) {
  # A fit gives no importance to the features that it does not use. Their own scores break the ties.
  singly <- rank_in_folds(NULL, plan, threads)
  everything <- list(training = seq_along(plan$data$rows), held_out = integer())
  jobs <- Map(
    function(job, order) c(job, list(order = order)),
    fold_jobs(c(plan$folds, list(everything))), c(singly$orders[-1], singly$orders[1])
  )
  learner <- with_bag(plan$learner)
  shared <- list(
    data = plan$data, learner = learner, plan = plan[c("members", "keep", "sizes", "metrics")],
    has_bag = has_bag(plan$data, learner, threads),
    user_functions = user_functions(NULL, plan$metrics)
  )
  runs <- map_folds(jobs, eliminate, shared, threads, start_progress("Eliminating"))
  final <- runs[[length(runs)]]
  list(
    orders = list(final$order), score = replace(final$score, is.na(singly$score), NA),
    label = paste0(
      "backward, inside each fold, by importance ",
      if (final$is_bagged) "out of bag" else "on rows set aside"
    ),
    score_name = "Importance before it was dropped",
    fits = lapply(seq_along(plan$sizes), function(at) {
      lapply(runs[-length(runs)], function(run) run$fits[[at]])
    })
  )
}

# One elimination on a fold's training rows. Returns the `order` and `score` of the features or
# groups, the `fits` of each size as `predict_fit()` gives them, and whether it `is_bagged`.
eliminate <- function(job, shared, threads) {
  data <- shared$data
  plan <- shared$plan
  is_bagged <- shared$has_bag && !anyDuplicated(job$training)
  inner <- if (!is_bagged) inner_folds(data, job$training)
  order <- job$order
  score <- rep(NA_real_, length(order))
  fits <- list()
  steps <- backward_steps(length(order), plan$sizes)
  for (step in seq_along(steps)) {
    alive <- order[seq_len(steps[[step]])]
    free <- setdiff(alive, plan$keep)
    ranks <- step == 1 || step < length(steps)
    validates <- steps[[step]] %in% plan$sizes && length(job$held_out) > 0
    if (!ranks && !validates) {
      break
    }
    columns <- with_carried(sort(data$columns[unit_features(plan, alive)]), data, shared$learner)
    x <- fold_table(data, shared$learner, columns)
    # Without a bag, the inner folds take turns, so that all rows have a say in the ranking.
    split <- if (!is_bagged) inner[[(step - 1) %% length(inner) + 1]]
    fold <- replace(job, "training", list(job$training[split$training %||% TRUE]))
    fit <- fit_fold(x, data, shared$learner, fold, columns)
    if (validates) {
      found <- predict_fit(fit, x, data, fold, list(threads = threads))
      fits[[match(steps[[step]], plan$sizes)]] <- replace(found, "training", list(job$training))
    }
    if (ranks) {
      groups <- lapply(
        alive, function(unit) match(data$columns[unit_features(plan, unit)], columns)
      )
      importance <- blame_learner(number = job$number, size = length(columns), unseen_importance(
        fit, x, data, job$training, split, groups, plan$metrics, threads
      ))
      if (is.null(importance)) {
        return(eliminate(job, replace(shared, "has_bag", FALSE), threads))
      }
      # One fit's importance is noisy, so the earlier fits together count as much as this one.
      score[alive] <- if (step == 1) importance else (score[alive] + importance) / 2
      order[seq_along(alive)] <- c(plan$keep, free[order(-score[free])])
    }
  }
  list(order = order, score = score, fits = fits, is_bagged = is_bagged)
}

# Five folds of some rows, as positions among those.
inner_folds <- function(data, training) {
  own <- training_data(data, training)
  if (max(own$subjects, 0) < 2) {
    own["subjects"] <- list(NULL)
  }
  resample_folds(min(5, max(own$subjects %||% length(training))), own)
}

# Each group's permutation importance to a fit, on rows that it did not see; `NULL` if it should be
# scored out of bag and cannot be.
# * `rows`: the rows of `x` that may be used.
# * `split`: which of those are the fit's `training` rows and which are `held_out`; `NULL` for a
#   forest that was fitted on all of them.
unseen_importance <- function(fit, x, data, rows, split, groups, metrics, threads) {
  names(groups) <- seq_along(groups)
  # Labels change too seldom to rank by.
  metrics <- if (!any(vapply(metrics, `[[`, character(1), "needs") == "labels")) metrics
  bound <- bind_rows_of(fit, x, data, rows, split, groups, metrics, threads)
  if (is.null(split) && bound$model$held_out != "bag") {
    return(NULL)
  }
  sampler <- new_sampler(bound$model, bound$settings)
  scores <- run_engine(bound$model, sampler, groups, scoring_sink, threads, function(...) NULL)
  score <- score_predictions(bound$model$task, bound$model$baseline)
  estimates <- importance_estimates(scores, bound$model, sampler, score)
  importance <- rowMeans(estimates$changes, na.rm = TRUE)[estimates$metric == estimates$metric[[1]]]
  replace(importance, !is.finite(importance), 0)
}

# A fit as a bound `model` of some rows, with its `settings`.
bind_rows_of <- function(fit, x, data, rows, split, groups, metrics, threads) {
  # No interval is wanted, so no dependence between the rows is looked for.
  own <- new_data_set(
    slice_rows(x, rows),
    y = slice_rows(data$y, rows), weights = data$weights[rows], subjects = seq_along(rows)
  )
  # More shuffles rank no better: the noise is that of the rows and of the fit.
  settings <- importance_settings(own, groups, metrics = metrics, times = 2, threads = threads)
  settings$checks_predictions <- FALSE
  model <- new_fits(list(fit), if (!is.null(split)) list(split))
  bound <- suppressMessages(bind_model(model, own, groups, settings), "featsift_message")
  list(model = bound, settings = settings)
}

# Whether the learner's fits can be scored out of bag, which a small fit shows. A tree that did not
# draw a row has still seen its subject, its neighbours in time, or its copies.
has_bag <- function(data, learner, threads) {
  if (!is.null(data$subjects) || !is.null(data$time_index) || !is.null(copy_codes(data))) {
    return(FALSE)
  }
  trial <- trial_fold(data)
  columns <- with_carried(utils::head(data$columns, 50), data, learner)
  or_else(otherwise = FALSE, with_seed(trial$seed, suppressWarnings({
    x <- fold_table(data, learner, columns)
    fit <- fit_fold(x, data, learner, trial, columns)
    bound <- bind_rows_of(fit, x, data, trial$training, NULL, list(seq_len(ncol(x))), NULL, threads)
    bound$model$held_out == "bag"
  })))
}
