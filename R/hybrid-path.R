#' The validation curve of hybrid ranking
#'
#' Gives the metric at each number of features that [select_hybrid()] tried.
#'
#' `estimate` is the mean over the folds, and `std_error` their standard deviation divided by the
#' square root of their number, or `NA` with one fold. A fold where the metric is undefined, such as
#' the AUC with one class, is left out. The estimate at the chosen size is the best of many, so it
#' is a little too good: judge the final model on rows that the selection never saw.
#'
#' @param result A result of [select_hybrid()].
#' @return A tibble with one row per size and the columns `size`, `metric`, `estimate`, `std_error`
#'   and `chosen`.
#' @export
#' @examples
#' set.seed(1)
#' hybrid_path(select_hybrid(Species ~ ., data = iris))
hybrid_path <- function(result) {
  check_result(result, "featsift_hybrid", "select_hybrid()", character())
  path <- attr(result, "path")
  if (is.null(path)) {
    stop_featsift("argument", "{.arg result} has lost its path: use the result as it was made.")
  }
  new_result(path, "featsift_path", character())
}

#' Average the folds and choose a size: the columns of `hybrid_path()`
#' @param values (`matrix`) Metric values, sizes by folds.
#' @param sizes (`integer`) The ascending sizes.
#' @param metric (`featsift_metric`) The metric.
#' @param rule (`character(1)`) `"best"` or `"one_se"`.
#' @noRd
summarise_path <- function(values, sizes, metric, rule) {
  values[!is.finite(values)] <- NA
  counts <- rowSums(!is.na(values))
  if (all(counts == 0)) {
    stop_featsift("metric", c(
      "{.val {metric$name}} is undefined in every fold.",
      i = "Use fewer, larger {.arg folds}, or another {.arg metric}."
    ))
  }
  estimate <- ifelse(counts > 0, rowMeans(values, na.rm = TRUE), NA)
  spread <- rowSums((values - estimate)^2, na.rm = TRUE)
  std_error <- ifelse(counts > 1, sqrt(spread / (counts - 1) / counts), NA_real_)
  badness <- as_badness(estimate, metric)
  # Without the allowance, rounding would pick a size from a flat curve.
  bar <- min(badness, na.rm = TRUE)
  bar <- bar + 1e-10 * abs(bar)
  if (rule == "one_se") {
    bar <- bar + max(std_error[which(badness <= bar)[[1]]], 0, na.rm = TRUE)
  }
  list(
    size = sizes, metric = rep(metric$name, length(sizes)), estimate = estimate,
    std_error = std_error, chosen = seq_along(sizes) == which(badness <= bar)[[1]]
  )
}
