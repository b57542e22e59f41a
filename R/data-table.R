# Whether `x` is the one kind of sparse matrix that is read.
is_sparse <- function(x) {
  inherits(x, "dgCMatrix")
}

# Whether `x` is one table: no array of higher rank, and no composite (several inputs or a layer).
is_table <- function(x) {
  length(dim(x)) == 2 && !inherits(x, "featsift_composite")
}

# How many values `x` holds in memory, and at least 1.
stored_cells <- function(x) {
  UseMethod("stored_cells")
}

#' @export
stored_cells.default <- function(x) prod(dim(x))

#' @export
stored_cells.dgCMatrix <- function(x) max(length(x@x), 1)

# The features as a model gets them: several inputs are a plain list.
model_data <- function(x) {
  UseMethod("model_data")
}

#' @export
model_data.default <- function(x) x

# The features as a list of inputs, of which most kinds are one.
input_list <- function(x) {
  UseMethod("input_list")
}

#' @export
input_list.default <- function(x) list(x)

# Check that `x` is a table of a known kind and size, with no repeated column name.
# * `allow_array`: whether arrays of rank above 2 pass, as well as several inputs and layers.
check_table <- function(x, allow_array = FALSE, arg = "x") {
  check_given(x)
  if (allow_array && inherits(x, "featsift_composite")) {
    return(invisible(x))
  }
  extent <- dim(x)
  rank <- length(extent)
  is_dense <- is.atomic(x) && (rank == 2 || (allow_array && rank > 2))
  if (!(is.data.frame(x) || is_sparse(x) || is_dense)) {
    more <- if (allow_array) ", an array, a named list of inputs"
    stop_argument(x, arg, paste0("a data frame, a matrix", more, " or a dgCMatrix"))
  }
  rows <- extent[[1]]
  columns <- prod(extent[-1])
  if (rows < 2 || columns < 1) {
    stop_featsift(
      "data", "{.arg {arg}} needs at least 2 rows and 1 column, but is {describe(x)}."
    )
  }
  check_limit(rows, "rows", arg)
  check_limit(columns, "columns", arg)
  check_limit(stored_cells(x), "cells", arg)
  names <- if (rank == 2) column_names(x)
  # A data frame that was put together by hand may not be rectangular.
  for (position in if (is.data.frame(x)) which(lengths(.subset(x, TRUE)) != rows)) {
    if (NROW(.subset2(x, position)) != rows) {
      stop_featsift("data", c(
        "Column {.field {names[[position]]}} does not have the {rows} rows of {.arg {arg}}.",
        i = "Build the table again with {.fn data.frame}."
      ))
    }
  }
  if (anyDuplicated(names)) {
    stop_featsift("names", c(
      "{.arg {arg}} repeats the column name{?s} {.val {unique(names[duplicated(names)])}}.",
      i = "Give each column its own name, for example with {.fn make.unique}."
    ))
  }
  invisible(x)
}
