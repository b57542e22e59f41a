#' An outcome in plain form: doubles, a double matrix, a `Surv` object, or a factor
#'
#' A factor keeps its unused levels, because unnamed probability columns may count them.
#' @param y (any) The outcome's values.
#' @param rows (`integer(1)`) The rows of `x`.
#' @noRd
plain_outcome <- function(y, rows) {
  y <- unwrap_outcome(y)
  if (is.data.frame(y)) {
    y <- as.matrix(list2DF(lapply(y, plain_values)))
  }
  is_vector <- is_outcome_vector(y)
  if (NROW(y) != rows || !(is_vector || (is.matrix(y) && is.numeric(y)))) {
    stop_argument(y, "y", paste("a column name, or classes or numbers for", rows, "rows"))
  }
  if (is.factor(y)) {
    labels <- levels(y)
    as_categories(y, labels[!is.na(labels) & !is_blank_text(labels)])
  } else if (is.character(y) || is.logical(y)) {
    as_classes(y)
  } else if (is_vector) {
    as.double(unclass(y))
  } else {
    `storage.mode<-`(y, "double")
  }
}

#' An outcome's plain values, taken out of a table of one column
#' @inheritParams plain_outcome
#' @noRd
unwrap_outcome <- function(y) {
  plain_values(if (length(dim(y)) == 2 && ncol(y) == 1) pull_column(y, 1) else y)
}

#' Whether an outcome is one number or label per row
#' @inheritParams plain_outcome
#' @noRd
is_outcome_vector <- function(y) {
  length(dim(y)) < 2 && typeof(y) %in% c("double", "integer", "logical", "character")
}

#' The vectors of an outcome that a column of `x` could repeat
#' @inheritParams plain_outcome
#' @noRd
outcome_parts <- function(y) {
  if (is_outcome_vector(y)) {
    return(list(y))
  }
  if (is.matrix(y) && is.numeric(y)) {
    columns <- lapply(seq_len(ncol(y)), pull_column, x = unclass(y))
    # Surv() turns a status of 1 and 2 into 0 and 1.
    c(columns, if (inherits(y, "Surv")) list(columns[[ncol(y)]] + 1))
  }
}

#' The positions of the columns that hold given values, whether as labels or as numbers
#' @param values (`factor` or `numeric`) One value per row in `rows`.
#' @param table (`list`, `matrix` or `dgCMatrix`) Columns that C++ reads in place.
#' @param rows (`integer`) The rows to compare.
#' @noRd
equal_columns <- function(values, table, rows) {
  is_factor <- FALSE
  labelled <- integer()
  if (is.list(table)) {
    is_factor <- !cpp_is_plain_column(table, length(table[[1]]))
    is_factor[is_factor] <- vapply(table[is_factor], is.factor, logical(1))
  }
  for (position in which(is_factor)) {
    column <- table[[position]]
    is_equal <- as.character(column[rows[[1]]]) %in% as.character(values[[1]]) &&
      identical(as.character(column[rows]), as.character(values))
    labelled <- c(labelled, position[is_equal])
  }
  if (is.factor(values)) {
    numbers <- utils::type.convert(levels(values), as.is = TRUE)
    values <- if (is.numeric(numbers) || is.logical(numbers)) numbers[values]
  }
  if (is.null(values)) {
    return(labelled)
  }
  c(labelled, which(cpp_columns_equal(table, rows, as.double(values)) & !is_factor))
}

#' Which rows of an outcome or of predictions are missing or infinite
#' @param values (vector or `matrix`) One entry or row per observation.
#' @noRd
is_unusable_row <- function(values) {
  if (!is.numeric(values)) {
    return(is.na(values))
  }
  if (is.double(values) && is.finite(sum(unclass(values)))) {
    return(logical(NROW(values)))
  }
  unusable <- !is.finite(unclass(values))
  if (is.matrix(unusable)) rowSums(unusable) > 0 else unusable
}
