#' How well a selection predicts unseen rows
#'
#' Gives the held-out scores behind a result of [cv_selection()]. A selection is worth having if its
#' `estimate` clearly beats `no_skill` and is not much worse than `all_features`.
#'
#' Each value is the mean over the resamples, leaving out those where the metric is undefined.
#' Resamples share training rows, so they are not independent. The standard error therefore has
#' Nadeau and Bengio's correction: the resamples' variance is multiplied by 1 / resamples + held-out
#' rows / training rows. More repeats do not shrink it to 0, and with one resample it is `NA`.
#'
#' @param result A result of [cv_selection()].
#' @return A tibble with one row per metric, and these columns:
#' * `metric`: its name.
#' * `estimate`, `std_error`: its value for the learner on the chosen features.
#' * `all_features`: its value for the learner on all features, or `NA` if that could not be fitted.
#' * `no_skill`: its value for a constant guess, which is the training rows' mean or class shares.
#' @references Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. *Machine
#'   Learning*, 52, 239-281.
#' @export
#' @examples
#' set.seed(1)
#' performance <- cv_performance(cv_selection(iris, "Species", repeats = 2, threads = 1))
#' performance
#' autoplot(performance)
cv_performance <- function(result) {
  check_result(result, "featsift_cv_selection", "cv_selection()", character())
  stored_table(result, "performance", "scores")
}

# The columns of `cv_performance()`.
summarise_performance <- function(runs, y, folds, metrics) {
  selections <- lapply(runs, `[[`, "selection")
  is_fitted <- lengths(selections) > 0
  wholes <- lapply(runs, `[[`, "all")
  failure <- Find(is.character, wholes)
  if (!is.null(failure)) {
    warn_featsift("all_features", c(
      "{.arg learner} failed on all features, so {.field all_features} is NA.",
      x = "{failure}"
    ))
  }
  fitted <- lapply(runs, function(run) Find(is.list, run[c("selection", "all")]))
  metrics <- metrics %||% performance_metrics(y, Find(is.list, fitted)$values)
  responses <- lapply(fitted, function(own) (own %||% Find(is.list, fitted))$response)
  guesses <- score_guesses(y, folds, metrics, responses)
  values <- guesses
  if (any(is_fitted)) {
    values[, is_fitted] <- score_folds(selections[is_fitted], y, folds[is_fitted], metrics)
  }
  whole <- if (is.null(failure)) score_folds(wholes, y, folds, metrics) else values * NA
  count <- function(part) sum(lengths(lapply(folds, `[[`, part)))
  columns <- list(
    estimate = fold_means(values),
    std_error = fold_errors(values, count("held_out") / count("training")),
    all_features = fold_means(whole), no_skill = fold_means(guesses)
  )
  c(list(metric = names(metrics)), lapply(columns, unname))
}

# The default metrics of `cv_selection()`.
performance_metrics <- function(y, values) {
  has_probabilities <- is.numeric(values) && all(values >= 0 & values <= 1)
  outcome_metrics(y) %||% builtin_metrics[c("accuracy", if (has_probabilities) "brier")]
}

# One line of a header per metric.
describe_performance <- function(performance) {
  error <- ifelse(
    is.na(performance$std_error), "", paste0(" (SE ", signif(performance$std_error, 2), ")")
  )
  lines <- paste0(
    signif(performance$estimate, 3), error, "; all features ", signif(performance$all_features, 3),
    "; guess ", signif(performance$no_skill, 3)
  )
  rlang::set_names(lines, paste("Held-out", performance$metric))
}
