#' Rank features by how well they keep classes apart
#'
#' Scores each feature by its distances within classes relative to those between classes. Lower is
#' better. The score is exact over all pairs of rows, at the cost of one sort per feature.
#'
#' For one feature \eqn{x}, let \eqn{W_c} be the mean of \eqn{|x_i - x_k|} over all \eqn{i} and
#' \eqn{k} in class \eqn{c}, with \eqn{i = k} included, and \eqn{B_c} its mean over \eqn{i} in
#' \eqn{c} and \eqn{k} outside it. The score is \eqn{\sum_c W_c / \sum_c B_c}. It does not depend
#' on the feature's units. For an unordered factor or text, the distance is 0 between equal values
#' and 1 otherwise.
#'
#' Noise scores \eqn{1 - m} on average, where \eqn{m} is the mean of 1 / size over the classes, so a
#' feature with few observed values would score well by chance. A feature with missing values is
#' therefore scored on the rows that have it, and then corrected: its distance from what noise
#' scores on those rows is shrunk by the share of rows observed (more, if a class is hardly
#' observed) and added to what noise scores on all rows.
#'
#' A complete feature that is constant within classes and differs between them scores 0. A feature
#' that is constant, or present in one class only, scores `NA`, ranks last and is never selected.
#' Features are scored one at a time, so the score sees neither redundancy nor
#' interactions: [select_hybrid()] finds how many to keep, and [select_boruta()] sees interactions.
#'
#' @inheritSection select_variance Features
#' @inheritSection select_variance Limits
#' @param x A data frame, a matrix or a `dgCMatrix`; or a formula such as `class ~ .`, with `data`.
#' @param y The classes: a factor, text, logicals or whole numbers, or the name of a column of `x`.
#'   Rows where it is missing are left out, and so is a column of `x` that repeats it. There may be
#'   up to 1,000 classes.
#' @param num_terms (`NULL` or `integer(1)`) How many features to select. `NULL` selects all that
#'   have a score.
#' @inheritParams select_variance
#' @inherit select_variance return seealso
#' @family selectors
#' @export
#' @examples
#' select_distance(Species ~ ., data = iris, num_terms = 2)
#' select_distance(mtcars, "cyl")
select_distance <- function(x, y, ..., data = NULL, num_terms = NULL, threads = NULL) {
  check_no_dots(...)
  threads <- resolve_threads(threads)
  data <- selector_data(x, y, data)
  if (data$task == "survival") {
    stop_featsift("outcome", c(
      "The distance score needs classes, but {.arg y} is survival times.",
      i = "Use {.fn select_hybrid} or {.fn select_boruta}."
    ))
  }
  is_numbers <- !is.factor(data$y)
  if (length(unique(data$y)) <= size_limits$classes) {
    data$y <- settle_outcome(data$y, "classification")
  }
  check_distance_classes(data$y, is_numbers)
  num_terms <- check_count(num_terms, max = length(data$features), allow_null = TRUE)
  score <- distance_scores(data, seq_along(data$y), threads)
  new_selection(
    data, score, limit_selection(!is.na(score), score, num_terms),
    class = "featsift_distance",
    header = c(
      Method = "distance score, lower is better",
      Rows = paste(count_rows(data), "in", nlevels(data$y), "classes")
    ),
    score_name = distance_score_name, chance = distance_chance(data$y), sort_by = list(score)
  )
}

# Refuse an outcome that is no classes, or whose classes are single rows.
check_distance_classes <- function(y, is_numbers) {
  count <- length(unique(y))
  # Whole numbers that seldom repeat are counts or ages, not labels.
  if (is_numbers && (!is.factor(y) || count > max(10, length(y) / 4))) {
    stop_featsift("outcome", c(
      "The distance score needs classes, but {.arg y} is continuous, with
       {format_count(count)} distinct values.",
      i = "For a numeric outcome use {.fn select_hybrid} or {.fn select_boruta}.",
      i = "If the values are labels, make {.arg y} a factor."
    ))
  }
  if (count == length(y)) {
    stop_featsift("outcome", "The distance score needs a class with at least 2 rows in {.arg y}.")
  }
}
