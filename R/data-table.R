# What the package accepts. Each limit is far above real use and keeps counts within 32 bits.
size_limits <- list(
  rows = 1e8, columns = 1e7, cells = 2^33, classes = 1000, levels = 65000, repeats = 1e5,
  shuffles = 1e8, segments = 100
)

#' Refuse a count past one of `size_limits`
#' @param count (`numeric(1)`) How many there are.
#' @param what (`character(1)`) A name in `size_limits`.
#' @param arg (`character(1)`) The argument or column that has them.
#' @noRd
check_limit <- function(count, what, arg) {
  if (count > size_limits[[what]]) {
    stop_featsift("limit", c(
      "{.arg {arg}} has {format_count(count)} {what}.",
      i = "The limit is {format_count(size_limits[[what]])}: use fewer."
    ))
  }
}

#' Whether `x` is the one kind of sparse matrix that is read
#' @param x (any) The object.
#' @noRd
is_sparse <- function(x) {
  inherits(x, "dgCMatrix")
}

#' How many values a table holds in memory, and at least 1
#' @param x (`data.frame`, `array` or `dgCMatrix`) The table.
#' @noRd
stored_cells <- function(x) {
  if (is_sparse(x)) max(length(x@x), 1) else prod(dim(x))
}

#' Check that `x` is a table of a known kind and size, with no repeated column name
#' @param x (any) What the user gave.
#' @param allow_array (`logical(1)`) Whether arrays of rank above 2 pass, and `as_inputs()`.
#' @param arg (`character(1)`) What to call it.
#' @noRd
check_table <- function(x, allow_array = FALSE, arg = "x") {
  check_given(x)
  if (allow_array && (is_inputs(x) || is_layer(x))) {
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

#' Check a plain list as several inputs, and give it their class; anything else is returned as it is
#' @inheritParams check_table
#' @noRd
as_inputs <- function(x) {
  if (!rlang::is_bare_list(x) || !is.null(dim(x))) {
    return(x)
  }
  if (length(x) == 0 || !rlang::is_named(x) || anyDuplicated(names(x))) {
    stop_featsift("names", c(
      "A list {.arg x} holds the model's inputs, and each needs a name of its own.",
      i = "Write it as in {.code list(ids = ids, mask = mask)}."
    ))
  }
  for (name in names(x)) {
    input <- x[[name]]
    is_vector <- is.atomic(input) && length(dim(input)) < 2 && length(input) > 0
    check_table(if (is_vector) matrix(input) else input, TRUE, paste0("x$", name))
  }
  rows <- vapply(x, NROW, integer(1))
  if (any(rows != rows[[1]])) {
    stop_featsift("data", c(
      "The inputs differ in their rows: {paste(names(x), 'has', format_count(rows))}.",
      i = "Each needs the same observations along its first axis."
    ))
  }
  check_limit(sum(vapply(x, function(input) prod(dim(input)[-1]), double(1))), "columns", "x")
  x <- new_inputs(x)
  names <- column_names(x)
  if (anyDuplicated(names)) {
    stop_featsift("names", c(
      "Two inputs have a feature that would be called {.val {names[duplicated(names)][[1]]}}.",
      i = "Rename one of the inputs."
    ))
  }
  x
}

#' Refuse a table that has one column per observation, as tables of gene expression do
#' @param x (any) From `check_table()`.
#' @param y (any) The outcome's values, or `NULL`.
#' @noRd
check_orientation <- function(x, y) {
  if (is.null(y) || NROW(y) == nrow(x) || length(dim(x)) != 2 || is_inputs(x)) {
    return(invisible())
  }
  # The features' names may be a first column.
  has_names <- is.data.frame(x) && NROW(y) == ncol(x) - 1 && !is.numeric(.subset2(x, 1))
  if (NROW(y) == ncol(x) || has_names) {
    stop_featsift(c("transposed", "argument"), c(
      "{.arg y} has {NROW(y)} value{?s}, which matches the columns of {.arg x} but not its
       {format_count(nrow(x))} rows.",
      i = "{.arg x} needs one row per observation and one column per feature. If it holds genes by
           samples, transpose it: {.code {if (has_names) 't(x[-1])' else 't(x)'}}."
    ))
  }
}

#' Check case weights, and return them as doubles
#' @param weights (`NULL` or `numeric`) What the user gave.
#' @param rows (`integer(1)`) The number of rows.
#' @noRd
check_weights <- function(weights, rows) {
  if (is.null(weights)) {
    return(NULL)
  }
  if (is.factor(weights) || !is.numeric(unclass(weights)) || length(weights) != rows) {
    stop_argument(weights, "weights", paste("a numeric vector of length", rows))
  }
  weights <- as.double(if (inherits(weights, "integer64")) weights else unclass(weights))
  if (!all(is.finite(weights)) || any(weights < 0) || !any(weights > 0)) {
    stop_featsift("argument", "{.arg weights} must be finite, not negative, and not all zero.")
  }
  weights
}
