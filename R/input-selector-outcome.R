#' A selector's outcome `y`, its `task`, and the `rows` that have one
#' @param y (any) The outcome's values.
#' @param row_count (`integer(1)`) The rows of `x`.
#' @param allow_other (`logical(1)`) Whether outcomes that are neither classes nor numbers pass.
#' @noRd
selector_outcome <- function(y, row_count, allow_other) {
  if (length(dim(y)) == 2 && ncol(y) == 1) {
    y <- pull_column(y, 1)
  }
  y <- plain_values(y)
  is_vector <- length(dim(y)) < 2 && typeof(y) %in% c("double", "integer", "logical", "character")
  if (NROW(y) != row_count || !(is_vector || allow_other)) {
    stop_argument(y, "y", paste("a column name, or a vector of", row_count, "classes or numbers"))
  }
  if (!is_vector) {
    task <- "other"
  } else if (is.factor(y) || is.character(y) || is.logical(y)) {
    task <- "classification"
    y <- as_classes(y)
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

#' An outcome of labels as a factor with no unused or blank level
#' @param y (`factor`, `character` or `logical`) The outcome.
#' @noRd
as_classes <- function(y) {
  if (is.logical(y)) {
    y <- structure(as.vector(y) + 1L, levels = c("FALSE", "TRUE"), class = "factor")
  }
  labels <- used_labels(y)
  check_not_measurements(labels, "y", maybe_codes = TRUE)
  check_limit(length(labels), "classes", "y")
  as_categories(y, labels[!is_blank_text(labels)])
}

#' Whole numbers as a factor, without turning each into text as `factor()` does
#' @param y (`numeric`) The outcome.
#' @noRd
numbers_as_classes <- function(y) {
  labels <- sort(unique(y))
  check_limit(length(labels), "classes", "y")
  structure(match(y, labels), levels = sprintf("%.0f", labels), class = "factor")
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
  y <- target$y
  parts <- if (target$task != "other") {
    list(y)
  } else if (is.matrix(y) && is.numeric(y)) {
    columns <- lapply(seq_len(ncol(y)), pull_column, x = unclass(y))
    # Surv() turns a status of 1 and 2 into 0 and 1.
    c(columns, if (inherits(y, "Surv")) list(columns[[ncol(y)]] + 1))
  }
  copies <- intersect(features, unlist(lapply(parts, equal_columns, table, target$rows)))
  if (length(copies) > 0) {
    inform_featsift("outcome_column", "Leaving out {.field {names[copies]}}: it is the outcome.")
  }
  setdiff(features, copies)
}

#' The positions of the columns that hold given values, whether as labels or as numbers
#' @param values (`factor` or `numeric`) One value per row in `rows`.
#' @inheritParams drop_outcome_copies
#' @param rows (`integer`) The rows to compare.
#' @noRd
equal_columns <- function(values, table, rows) {
  is_factor <- if (is.list(table)) vapply(table, inherits, logical(1), "factor") else FALSE
  labelled <- Filter(function(position) {
    column <- table[[position]]
    as.character(column[rows[[1]]]) %in% as.character(values[[1]]) &&
      identical(as.character(column[rows]), as.character(values))
  }, which(is_factor))
  if (is.factor(values)) {
    numbers <- utils::type.convert(levels(values), as.is = TRUE)
    values <- if (is.numeric(numbers) || is.logical(numbers)) numbers[values]
  }
  if (is.null(values)) {
    return(labelled)
  }
  c(labelled, which(cpp_columns_equal(table, rows, as.double(values)) & !is_factor))
}
