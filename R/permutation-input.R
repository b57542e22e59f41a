#' The data of a permutation job: `x`, `y`, `weights`, `strata`, `features` and `groups`
#'
#' `groups` is a named list of column positions; an array's columns are its cells. `copies` names
#' the features that repeat the outcome.
#' @param x,y,groups,strata,weights (any) As the user gave them.
#' @noRd
permutation_data <- function(x, y, groups, strata, weights) {
  check_table(x, allow_array = TRUE)
  strata <- stratum_codes(strata, x)
  features <- feature_names(x)
  kept <- seq_along(features)
  if (names_columns(y, x)) {
    outcome <- match_columns(y, features)
    kept <- kept[-outcome]
    if (length(kept) == 0) {
      stop_featsift("data", "{.arg x} has no feature besides the outcome.")
    }
    y <- lapply(rlang::set_names(outcome, y), pull_column, x = x)
    y <- if (length(y) == 1) y[[1]] else vctrs::new_data_frame(y)
    x <- slice_columns(x, kept)
  }
  data <- list(
    x = x, y = plain_outcome(y, nrow(x)), weights = check_weights(weights, nrow(x)),
    strata = strata, features = features[kept], groups = resolve_groups(groups, features, kept),
    image_axes = attr(groups, "axes")
  )
  data <- drop_rows(data, is_unusable_row(data$y), "missing_outcome", "with no outcome")
  if (is.null(groups) && length(dim(x)) == 2) {
    data$copies <- data$features[unlist(lapply(outcome_parts(data$y), outcome_copies, x = data$x))]
  }
  data
}

#' Whether an argument names columns of `x`, and is no vector with one value per row
#' @param value (any) The argument.
#' @param x (`data.frame`, `matrix`, `dgCMatrix` or `array`) The features.
#' @noRd
names_columns <- function(value, x) {
  is.character(value) && is.null(dim(value)) && length(dim(x)) == 2 && length(value) > 0 &&
    length(value) != nrow(x) && (length(value) == 1 || any(value %in% column_names(x)))
}

#' The name of each column of a table, or of each cell of an array's observations
#' @inheritParams names_columns
#' @noRd
feature_names <- function(x) {
  if (length(dim(x)) == 2) {
    return(column_names(x))
  }
  grid_names("cell", dim(x)[-1])
}

#' The positions of the columns that hold the outcome again
#' @inheritParams names_columns
#' @param y (`numeric` or `factor`) One of `outcome_parts()`.
#' @noRd
outcome_copies <- function(x, y) {
  if (!is.data.frame(x)) {
    is_readable <- is_sparse(x) || is.numeric(x) || is.logical(x)
    return(if (is_readable) equal_columns(y, x, seq_along(y)))
  }
  columns <- .subset(x, TRUE)
  is_comparable <- cpp_is_plain_column(columns, length(y))
  # Of the other columns, only one whose first value fits is converted.
  for (position in which(!is_comparable)) {
    column <- columns[[position]]
    is_comparable[[position]] <- is.atomic(column) && length(column) == length(y) &&
      (is.numeric(column) || !is.na(match_labels(column[[1]], as.character(y[[1]]))))
    if (is_comparable[[position]]) columns[[position]] <- as_comparable(column)
  }
  if (any(is_comparable)) {
    which(is_comparable)[equal_columns(y, columns[is_comparable], seq_along(y))]
  }
}

#' A column as `equal_columns()` takes it
#' @param column (vector) A column of a data frame.
#' @noRd
as_comparable <- function(column) {
  column <- plain_values(column)
  if (typeof(column) %in% c("double", "integer", "logical")) column else factor(column)
}

#' Leave rows out of a job, and say so
#' @param job (`list`) With `x`, `y`, `weights` and `strata`.
#' @param unusable (`logical`) One value per row.
#' @param kind,why (`character(1)`) The message's class, and the words after "rows".
#' @noRd
drop_rows <- function(job, unusable, kind, why) {
  if (!any(unusable)) {
    return(job)
  }
  rows <- which(!unusable)
  if (length(rows) < 2) {
    stop_featsift("data", "Nothing is left to shuffle: there are {sum(unusable)} rows {why}.")
  }
  inform_featsift(kind, "Leaving out {sum(unusable)} row{?s} {why}.")
  job$x <- slice_rows(job$x, rows)
  job$y <- if (is.matrix(job$y)) job$y[rows, , drop = FALSE] else job$y[rows]
  job["weights"] <- list(check_weights(job$weights[rows], length(rows)))
  if (length(job$strata) > 0) {
    job$strata <- distinct_ids(list(job$strata[rows])) - 1L
  }
  job
}

#' Each row's stratum as a code from 0, or no codes for one stratum. `NA` is a stratum too.
#' @param strata (any) What the user gave.
#' @inheritParams names_columns
#' @noRd
stratum_codes <- function(strata, x) {
  if (is.null(strata)) {
    return(integer())
  }
  if (names_columns(strata, x)) {
    strata <- lapply(match_columns(strata, column_names(x)), pull_column, x = x)
  }
  is_several <- is.data.frame(strata) || rlang::is_bare_list(strata)
  keys <- if (is_several) as.list(strata) else list(strata)
  fits <- function(key) vctrs::vec_is(key) && vctrs::vec_size(key) == nrow(x)
  if (length(keys) == 0 || !all(vapply(keys, fits, logical(1)))) {
    stop_argument(strata, "strata", paste("column names, or a vector of length", nrow(x)))
  }
  codes <- distinct_ids(keys)
  alone <- sum(tabulate(codes) == 1)
  if (alone > nrow(x) / 2) {
    signal <- if (alone == nrow(x)) stop_featsift else warn_featsift
    signal("argument", c(
      "{.arg strata} puts {alone} of {nrow(x)} rows in a stratum of their own, so they never move.",
      i = "Cut a continuous variable into bands first, for example with {.fn cut}."
    ))
  }
  codes - 1L
}

#' Number the distinct rows of some vectors from 1, in order of first appearance
#' @param keys (`list`) Vectors of one size.
#' @noRd
distinct_ids <- function(keys) {
  names(keys) <- paste0("key_", seq_along(keys))
  as.vector(vctrs::vec_group_id(vctrs::new_data_frame(keys, n = vctrs::vec_size(keys[[1]]))))
}
