#' A selector's outcome `y`, its `task`, and the `rows` that have one
#' @param y (any) The outcome's values.
#' @param row_count (`integer(1)`) The rows of `x`.
#' @param allow_other (`logical(1)`) Whether outcomes that are neither classes nor numbers pass.
#' @noRd
selector_outcome <- function(y, row_count, allow_other) {
  y <- unwrap_outcome(y)
  is_vector <- is_outcome_vector(y)
  if (NROW(y) != row_count || !(is_vector || allow_other)) {
    stop_argument(y, "y", paste("a column name, or a vector of", row_count, "classes or numbers"))
  }
  if (!is_vector) {
    task <- "other"
  } else if (is.factor(y) || is.character(y) || is.logical(y)) {
    task <- "classification"
    y <- as_classes(if (is.character(y)) trim_text(y) else y)
  } else {
    task <- "regression"
    y <- as.double(unclass(y))
  }
  rows <- seq_len(row_count)
  if (anyNA(y, recursive = TRUE)) {
    rows <- which(rowSums(as.matrix(is.na(y))) == 0)
    y <- if (length(dim(y)) == 2) y[rows, , drop = FALSE] else y[rows]
    inform_featsift(
      "missing_outcome", "Leaving out {row_count - length(rows)} row{?s} with no outcome."
    )
  }
  if (is_vector) {
    check_outcome_varies(y)
  }
  list(y = y, task = task, rows = rows)
}

#' Refuse an outcome that no feature could explain
#' @param y (`factor` or `numeric`) The outcome, with no `NA`.
#' @noRd
check_outcome_varies <- function(y) {
  if (is.factor(y) && nlevels(y) < 2) {
    stop_featsift("outcome", "{.arg y} needs at least 2 classes, but has {nlevels(y)}.")
  }
  if (is.double(y) && any(is.infinite(y))) {
    stop_featsift("outcome", "{.arg y} has infinite values: remove those rows or make them NA.")
  }
  if (is.double(y) && all(y == y[1])) {
    stop_featsift("outcome", "{.arg y} needs at least 2 distinct values.")
  }
}

#' Remove from the features each column that repeats the outcome, and say so
#' @param features (`integer`) Column numbers.
#' @param table (`list`, `matrix` or `dgCMatrix`) From `readable_table()`.
#' @param target (`list`) From `selector_outcome()`.
#' @param names (`character`) The table's column names.
#' @noRd
drop_outcome_copies <- function(features, table, target, names) {
  parts <- outcome_parts(target$y)
  is_copy <- features %in% unlist(lapply(parts, equal_columns, table, target$rows))
  if (any(is_copy)) {
    inform_featsift(
      "outcome_column", "Leaving out {.field {names[features[is_copy]]}}: it is the outcome."
    )
  }
  features[!is_copy]
}
