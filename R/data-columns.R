# Taking the columns and rows of any kind of features. The default methods serve matrices and
# arrays; several inputs and hidden layers have theirs in `data-inputs.R` and `data-layer.R`.

# One column of a table, or one cell of each observation of an array.
pull_column <- function(x, position) {
  UseMethod("pull_column")
}

#' @export
pull_column.default <- function(x, position) {
  if (length(dim(x)) > 2) {
    return(x[(position - 1) * nrow(x) + seq_len(nrow(x))])
  }
  if (is.list(x)) .subset2(x, position) else unname(x[, position])
}

#' @export
pull_column.data.frame <- function(x, position) {
  .subset2(x, position)
}

# Take columns by position.
# * `plain`: whether a data frame loses its subclass and has its 64-bit integers made doubles, as
#   models need: they would misread the bits.
slice_columns <- function(x, columns, plain = FALSE) {
  UseMethod("slice_columns")
}

#' @export
slice_columns.default <- function(x, columns, plain = FALSE) {
  if (identical(columns, seq_len(ncol(x)))) x else x[, columns, drop = FALSE]
}

#' @export
slice_columns.list <- function(x, columns, plain = FALSE) {
  taken <- .subset(x, columns)
  if (plain) {
    is_wide <- vapply(taken, inherits, logical(1), "integer64")
    taken[is_wide] <- lapply(taken[is_wide], plain_values)
  }
  taken
}

#' @export
slice_columns.data.frame <- function(x, columns, plain = FALSE) {
  taken <- slice_columns.list(x, columns, plain)
  if (plain) vctrs::new_data_frame(taken, n = nrow(x)) else rebuild_frame(taken, x)
}

# Undo the classes whose stored values are not what they mean.
plain_values <- function(values) {
  if (inherits(values, "integer64")) {
    rlang::check_installed("bit64", "to read 64-bit integers.")
    return(bit64::as.double.integer64(values))
  }
  if (inherits(values, "POSIXlt")) {
    return(as.POSIXct(values))
  }
  if (inherits(values, "haven_labelled")) {
    declared <- attributes(values)
    attributes(values) <- NULL
    in_range <- which(values >= declared$na_range[1] & values <= declared$na_range[2])
    values[c(which(values %in% declared$na_values), in_range)] <- NA
  }
  values
}

# A data frame of the same class as `x`, with other columns.
# * `rows`: the number of rows, if they are not those of `x`.
rebuild_frame <- function(columns, x, rows = NULL) {
  attributes <- attributes(x)
  attributes$names <- names(columns)
  attributes$row.names <- if (is.null(rows)) .row_names_info(x, 0L) else .set_row_names(rows)
  if (inherits(x, "data.table")) {
    # Its key would be stale, and `:=` in a predict function would change shared columns.
    attributes[c("sorted", "index", ".internal.selfref")] <- NULL
    return(data.table::setalloccol(data.table::copy(`attributes<-`(columns, attributes))))
  }
  if (inherits(x, c("grouped_df", "rowwise_df"))) {
    return(dplyr::dplyr_reconstruct(tibble::new_tibble(columns, nrow = rows %||% nrow(x)), x))
  }
  `attributes<-`(columns, attributes)
}

# Take rows of features or of an outcome, keeping the class, types and attributes.
slice_rows <- function(x, rows) {
  UseMethod("slice_rows")
}

#' @export
slice_rows.default <- function(x, rows) {
  vctrs::vec_slice(x, rows)
}

#' @export
slice_rows.dgCMatrix <- function(x, rows) {
  x[rows, , drop = FALSE]
}

#' @export
slice_rows.Surv <- function(x, rows) {
  # On a worker, or after readRDS(), nothing may have loaded its method.
  loadNamespace("survival")
  x[rows, , drop = FALSE]
}

# `slice_rows()` for one column, which is quicker on a bare vector.
take_values <- function(values, rows) {
  is_bare <- is.atomic(values) && is.null(attributes(values))
  if (is_bare) cpp_gather(values, rows) else slice_rows(values, rows)
}

# Whether values are stored as numbers, whatever their class.
holds_numbers <- function(values) {
  typeof(values) %in% c("double", "integer", "logical")
}

# Whether values are text or a factor.
holds_labels <- function(values) {
  is.character(values) || is.factor(values)
}

# Features that share no column with `x`, for code that may edit a data frame in place.
unshared <- function(x) {
  if (rlang::is_bare_list(x)) {
    return(lapply(x, unshared))
  }
  if (is.data.frame(x)) rebuild_frame(rlang::duplicate(.subset(x, TRUE)), x) else x
}
