#' How well a selection predicts unseen rows
#'
#' Gives the held-out scores behind a result of [cv_selection()]. A selection is worth having if its
#' `estimate` clearly beats `no_skill` and is not much worse than `all_features`.
#'
#' Each value is the metric on the held-out predictions of all resamples together.
#' Resamples share training rows, so they are not independent. The standard error therefore has
#' Nadeau and Bengio's correction: the resamples' variance is multiplied by 1 / resamples + held-out
#' rows / training rows. More repeats do not shrink it to 0, and with one resample it is `NA`.
#'
#' @param result A result of [cv_selection()].
#' @return A tibble with one row per metric, and these columns:
#' * `metric`: its name.
#' * `estimate`, `std_error`: its value for the learner on the chosen features.
#' * `all_features`: its value for the learner on all features, or `NA` if that could not be fitted.
#' * `no_skill`: its value for a constant guess, such as the training rows' mean or class shares.
#'
#' With `keep`, these follow:
#' * `keep_only`: its value for the learner on the forced features alone.
#' * `difference`: `estimate` less `keep_only`. For an error, such as the RMSE, a gain is negative.
#' * `conf_low`, `conf_high`: a 95% interval for the difference. It compares the two models resample
#'   by resample, with the same correction. The selection adds something if it does not hold 0.
#'   It is approximate, and is 0 to 0 if the selector never added a feature.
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
summarise_performance <- function(runs, data, folds, metrics) {
  models <- lapply(c(selection = "selection", all = "all"), function(name) lapply(runs, `[[`, name))
  models$keep <- if (!is.null(runs[[1]]$keep)) lapply(runs, `[[`, "keep")
  failure <- Find(is.character, models$all)
  unusable <- function(fits) unique(unlist(lapply(fits, `[[`, "unusable")))
  if (is.null(failure) && !all(unusable(models$all) %in% unusable(models$selection))) {
    failure <- "It predicted missing values for rows that the selection could predict."
  }
  if (!is.null(failure)) {
    warn_featsift("all_features", c(
      "{.arg learner} failed on all features, so {.field all_features} is NA.",
      x = "{failure}"
    ))
    models$all <- NULL
  }
  is_guess <- lengths(models$selection) == 0
  models$selection <- with_stand_ins(models$selection, models$all, folds, data$y)
  models <- without_unpredictable(models, data)
  metrics <- metrics %||% performance_metrics(data$y, models$selection[[1]]$prediction)
  scores <- score_folds(models$selection, data, metrics, is_guess)
  count <- function(part) sum(lengths(lapply(folds, `[[`, part)))
  overlap <- count("held_out") / count("training")
  columns <- list(
    estimate = scores$pooled,
    std_error = fold_errors(scores$by_fold, overlap),
    all_features = if (is.null(failure)) score_folds(models$all, data, metrics)$pooled else NA,
    no_skill = scores$guess
  )
  if (!is.null(models$keep)) {
    columns <- c(
      columns, compare_with_kept(scores, score_folds(models$keep, data, metrics), overlap)
    )
  }
  as_column <- function(values) {
    rep_len(replace(values, !is.finite(values), NA_real_), length(metrics))
  }
  c(list(metric = names(metrics)), lapply(columns, as_column))
}

# The columns that compare a selection with its forced features. Both come from `score_folds()`.
compare_with_kept <- function(scores, kept, overlap) {
  changes <- scores$by_fold - kept$by_fold
  quantile <- stats::qt(0.975, pmax(rowSums(is.finite(changes)) - 1, 1))
  margin <- quantile * fold_errors(changes, overlap)
  difference <- scores$pooled - kept$pooled
  list(
    keep_only = kept$pooled, difference = difference,
    conf_low = difference - margin, conf_high = difference + margin
  )
}

# Give a resample that chose nothing predictions of the same form as the others', which
# `score_folds()` then replaces by the constant guess.
with_stand_ins <- function(selections, wholes, folds, y) {
  known <- Find(is.list, selections)
  Map(function(selection, fold, number) {
    if (!is.null(selection) || !is.null(wholes)) {
      return(selection %||% wholes[[number]])
    }
    if (is.null(known)) {
      return(guess_fold(fold, y))
    }
    rows <- rep(which(!is_unusable_row(known$prediction))[[1]], length(fold$held_out))
    replace(known, c("training", "held_out", "prediction", "labels", "unusable"), list(
      fold$training, fold$held_out, slice_rows(known$prediction, rows), known$labels[rows], NULL
    ))
  }, selections, folds, seq_along(folds))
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
  names(lines) <- paste("Held-out", performance$metric)
  if (is.null(performance$keep_only)) {
    return(lines)
  }
  ends <- paste(signif(performance$conf_low, 2), "to", signif(performance$conf_high, 2))
  changes <- paste0(
    signif(performance$keep_only, 3), "; the selection changes it by ",
    signif(performance$difference, 2),
    ifelse(is.na(performance$conf_low), "", paste0(" (", ends, ")"))
  )
  c(lines, rlang::set_names(changes, paste("Forced only,", performance$metric)))
}
