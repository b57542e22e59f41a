#' Read what the user gave a selector, with no copy: `narrow_input()` makes one
#'
#' Returns a list:
#' * `features` (`character`): the name of every feature, in column order.
#' * `usable` (`integer`): the positions in `features` of those that can be scored. The others are
#'   ID-like text, and get the score `NA`.
#' * `columns` (`integer`): the position of each usable feature in `table` and `x`, which still hold
#'   all rows and columns.
#' * `table` (`list`, `matrix` or `dgCMatrix`): for `view_table()`. A list holds vectors stored as
#'   double, integer or logical (dates keep their class), and factors. `NA` and `Inf` stay.
#' * `x` (`data.frame`, `matrix` or `dgCMatrix`): the user's own columns, for their functions.
#' * `y`, `task`: a factor with no unused level and `"classification"`; doubles and
#'   `"regression"`; or the object as it came and `"other"`. Rows with no outcome are left out.
#' * `rows` (`integer`): the user's rows that were kept; `row_count`: how many the user gave.
#' * `weights` (`NULL` or `numeric`): for the kept rows.
#' @param x (any) The selector's first argument: a table or a formula.
#' @param y (any) Its outcome; it may be missing.
#' @param data (any) Its `data`.
#' @param weights (any) Its case weights.
#' @param outcome (`character(1)`) `"known"` takes classes and numbers, `"any"` also lets other
#'   kinds through, and `"none"` reads no outcome.
#' @noRd
selector_view <- function(x, y, data = NULL, weights = NULL, outcome = "known") {
  check_given(x)
  parts <- split_outcome(x, if (!missing(y)) y, data, needs_outcome = outcome != "none")
  x <- parts$x
  names <- column_names(x)
  row_count <- nrow(x)
  features <- which(!seq_along(names) %in% parts$outcome_columns)
  columns <- readable_table(x, features)
  target <- list(rows = seq_len(row_count))
  if (outcome != "none") {
    target <- selector_outcome(parts$y, row_count, allow_other = outcome == "any")
    if (parts$may_repeat) {
      features <- drop_outcome_copies(features, columns$table, target, names)
    }
  }
  if (length(features) == 0) {
    stop_featsift("data", "{.arg x} has no feature besides the outcome.")
  }
  is_id <- features %in% columns$ids
  if (any(is_id)) {
    inform_featsift("id", c(
      "Not scoring {.field {names[features[is_id]]}}: text with a new value in nearly every row.",
      i = "Such a column identifies rows. Remove it to silence this message."
    ))
  }
  weights <- check_weights(weights, row_count)
  list(
    features = names[features], usable = which(!is_id), columns = features[!is_id],
    table = columns$table, x = x, y = target$y, task = target$task, rows = target$rows,
    row_count = row_count, weights = check_weights(weights[target$rows], length(target$rows))
  )
}

#' Cut a view down to its rows and columns
#' @param view (`list`) From `selector_view()`.
#' @noRd
narrow_input <- function(view) {
  check_has_features(view)
  narrow <- function(table) {
    if (length(view$columns) < (ncol(table) %||% length(table))) {
      table <- slice_columns(table, view$columns)
    }
    if (length(view$rows) == view$row_count) {
      return(table)
    }
    if (is.null(dim(table))) lapply(table, slice_rows, view$rows) else slice_rows(table, view$rows)
  }
  view$x <- narrow(view$x)
  view$table <- if (is.list(view$table)) narrow(view$table) else view$x
  view$columns <- seq_along(view$columns)
  view
}

#' Refuse a view whose features are all ID-like
#' @inheritParams narrow_input
#' @noRd
check_has_features <- function(view) {
  if (length(view$columns) == 0) {
    stop_featsift("data", "{.arg x} has no feature that can be scored.")
  }
}

#' Find the table and the outcome among the forms in which they can come
#' @inheritParams selector_view
#' @param needs_outcome (`logical(1)`) Whether an absent outcome is an error.
#' @noRd
split_outcome <- function(x, y, data, needs_outcome) {
  if (rlang::is_formula(x) && (is.null(y) || is.null(data))) {
    parts <- split_formula(x, data %||% y)
  } else if (!is.null(data)) {
    stop_featsift("argument", "Give either a formula and {.arg data}, or {.arg x} and {.arg y}.")
  } else if (rlang::is_formula(y)) {
    parts <- split_formula(y, x)
  } else if (rlang::is_string(y)) {
    check_table(x)
    values <- pull_column(x, match_columns(y, column_names(x)))
    x <- flatten_table(x, keep = y)
    parts <- list(x = x, y = values, outcome_columns = match(y, column_names(x)))
  } else {
    parts <- list(x = flatten_table(check_table(x)), y = y, may_repeat = TRUE)
  }
  if (needs_outcome && is.null(parts$y)) {
    stop_featsift("argument", c(
      "The outcome is missing.",
      i = "Give {.arg y} as a vector or a column name, or put it on the left of a formula."
    ))
  }
  parts$may_repeat <- isTRUE(parts$may_repeat)
  parts
}
