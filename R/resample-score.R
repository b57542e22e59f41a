# Scoring the held-out rows of folds.

# The default metric of an outcome; `NULL` for classes, where the predictions decide.
outcome_metrics <- function(y) {
  switch(outcome_task(y),
    regression = builtin_metrics["rmse"],
    survival = builtin_metrics["concordance"]
  )
}

# Score each fold: a matrix of named metrics by folds.
score_folds <- function(predictions, y, folds, metrics, score = score_predictions) {
  responses <- lapply(predictions, `[[`, "response")
  score_part <- function(part, metrics) {
    stacked <- bind_predictions(lapply(predictions, `[[`, part), may_lack_classes = TRUE)
    fold_scorer(y, folds, metrics, stacked, responses, score)(stacked)
  }
  values <- score_part("values", metrics)
  of_labels <- Filter(function(metric) metric$needs == "labels", metrics)
  if (!is.null(predictions[[1]]$labels) && length(of_labels) > 0) {
    values[names(of_labels), ] <- score_part("labels", of_labels)
  }
  values
}

# Make a function that takes the stacked predictions of all folds, and gives `score_folds()`. How to
# read predictions is settled on all held-out rows, since one fold may lack a class.
# * `prediction`: stacked predictions of the form that will come.
# * `score`, a `function(task, estimate)`: `score_predictions()`, or `try_scores()`.
fold_scorer <- function(y, folds, metrics, prediction, responses = list(NULL),
                        score = score_predictions) {
  held_out <- lapply(folds, `[[`, "held_out")
  if (is.null(responses[[1]]) || outcome_task(y) != "regression") {
    task <- scoring_task(slice_rows(y, unlist(held_out)), prediction, metrics, whole = list(y = y))
  } else {
    truth <- Map(function(response, rows) response_scale(y, response)[rows], responses, held_out)
    task <- scoring_task(unlist(truth), prediction, metrics)
  }
  parts <- Map(seq.int, to = cumsum(lengths(held_out)), length.out = lengths(held_out))
  tasks <- lapply(parts, slice_task, task = task)
  function(prediction) {
    estimate <- matrix(conform_predictions(prediction, task), task$rows)
    values <- vapply(seq_along(parts), function(fold) {
      score(tasks[[fold]], estimate[parts[[fold]], ])
    }, numeric(length(task$metrics)))
    matrix(values, ncol = length(parts), dimnames = list(names(task$metrics), NULL))
  }
}

# `score_folds()` for a constant guess: the training rows' mean or class shares, or one risk.
score_guesses <- function(y, folds, metrics, responses = list(NULL)) {
  guesses <- Map(function(fold, response) {
    own <- response_scale(y, response)
    rows <- length(fold$held_out)
    values <- if (is.factor(own)) {
      shares <- tabulate(unclass(own)[fold$training], nlevels(own)) / length(fold$training)
      matrix(shares, rows, nlevels(own), TRUE, list(NULL, levels(own)))
    } else {
      rep(if (is.null(dim(own))) mean(own[fold$training]) else 0, rows)
    }
    list(values = values, response = response)
  }, folds, responses)
  # The user's metric may be undefined for a constant, as a correlation is.
  score <- if (all(is_builtin(metrics))) score_predictions else try_scores
  score_folds(guesses, y, folds, metrics, score)
}

# The outcome on the scale of a model that was fitted to it. A recipe's scale differs by fold.
response_scale <- function(y, response) {
  if (is.null(response) || outcome_task(y) != "regression") {
    return(y)
  }
  plain_outcome(response$transform(y), length(y))
}

# Each row's mean over the folds where it is defined.
fold_means <- function(values) {
  means <- rowMeans(replace(values, !is.finite(values), NA), na.rm = TRUE)
  replace(means, is.nan(means), NA)
}

# The standard error of each of `fold_means()`; `NA` with one fold.
# * `overlap`: nadeau and Bengio's allowance for shared training rows: the ratio of held-out rows to
#   training rows.
fold_errors <- function(values, overlap = 0) {
  counts <- rowSums(is.finite(values))
  variances <- fold_means((values - fold_means(values))^2) * counts / (counts - 1)
  replace(sqrt(variances * (1 / counts + overlap)), counts < 2, NA)
}
