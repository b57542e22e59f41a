# Whether `x` is the one kind of sparse matrix that is read.
is_sparse <- function(x) {
  inherits(x, "dgCMatrix")
}

# How many values a table holds in memory, and at least 1.
stored_cells <- function(x) {
  if (is_sparse(x)) max(length(x@x), 1) else prod(dim(x))
}

# Check that `x` is a table of a known kind and size, with no repeated column name.
# * `allow_array`: whether arrays of rank above 2 pass, and `as_inputs()`.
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

# Check a plain list as several inputs, and give it their class; anything else is returned as it is.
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
