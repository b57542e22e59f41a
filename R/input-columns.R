# Finding and taking the columns of any table.

#' The names that results use for a table's columns: `V<position>` where there is none
#' @param x (`data.frame`, `matrix` or `dgCMatrix`) The table.
#' @noRd
column_names <- function(x) {
  names <- (if (is.data.frame(x)) names(x) else dimnames(x)[[2]]) %||% character(ncol(x))
  is_blank <- is.na(names) | !nzchar(names)
  if (any(is_blank)) replace(names, is_blank, paste0("V", which(is_blank))) else names
}

#' The positions of columns that the user named
#' @param wanted,names (`character`) The names asked for, and those of the table.
#' @noRd
match_columns <- function(wanted, names) {
  positions <- match(wanted, names)
  if (anyNA(positions)) {
    stop_featsift("names", c(
      "The data have no column {.val {unique(wanted[is.na(positions)])}}.",
      i = "They have {length(names)} column{?s}: {.val {shorten_names(utils::head(names, 10))}}.",
      i = if (length(names) == 1) {
        "If they come from a file, read it with its own {.arg sep}."
      } else if (mean(matches_text("^(X|X\\.\\d+|\\.\\.\\.\\d+)$", names)) > 0.5) {
        "If they come from a file, {.arg skip} the lines above its header."
      }
    ))
  }
  positions
}

#' One column of any table
#' @param x (`data.frame`, `matrix` or `dgCMatrix`) The table.
#' @param position (`integer(1)`) The column's number.
#' @noRd
pull_column <- function(x, position) {
  if (is.list(x)) .subset2(x, position) else unname(x[, position])
}

#' Take columns of any table by position, keeping its class and attributes
#' @param x (`list`, `data.frame`, `matrix` or `dgCMatrix`) The table.
#' @param columns (`integer`) Column numbers.
#' @noRd
slice_columns <- function(x, columns) {
  if (is.data.frame(x)) {
    return(rebuild_frame(.subset(x, columns), x))
  }
  if (is.list(x)) x[columns] else x[, columns, drop = FALSE]
}

#' Undo the classes whose stored values are not what they mean
#' @param values (any) A column or an outcome.
#' @noRd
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

#' A data frame of the same class as `x`, with other columns
#' @param columns (`list`) The named columns.
#' @param x (`data.frame`) The model for it.
#' @param rows (`NULL` or `integer(1)`) The number of rows, if they are not those of `x`.
#' @noRd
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
