# Turning `x` into what a model takes: its columns, in its order, in its kind of container.

# The positions in `x` of a model's columns: by name where both sides have names, else in order.
# * `x_names`: the names of `x`, spelt as the model would store them.
# * `default_names`: what the model stores when it is given no names.
model_columns <- function(x, names, count = length(names), x_names = colnames(x),
                          default_names = NULL) {
  is_named <- length(names) > 0 && length(x_names) > 0 && !anyDuplicated(names) &&
    (!identical(names, default_names) || all(names %in% x_names))
  if (is_named) {
    positions <- match(names, x_names)
    if (anyNA(positions)) {
      stop_absent_columns(names[is.na(positions)])
    }
    return(positions)
  }
  if (length(dim(x)) != 2 || ncol(x) != count) {
    stop_featsift("model_columns", c(
      "The model takes {count} column{?s}, but {.arg x} is {describe(x)}.",
      i = "With no names to match, {.arg x} must hold the training columns in their order."
    ))
  }
  seq_len(count)
}

# Refuse data that lack some of the model's columns.
stop_absent_columns <- function(absent) {
  stop_featsift("model_columns", c(
    "{.arg x} lacks the model's column{?s} {.val {absent}}.",
    i = "Give the columns that the model was trained on, or a {.arg predict_fn} that makes them."
  ))
}

# Give `x` to a model that takes a data frame.
as_model_frame <- function(x) {
  if (!is.data.frame(x)) {
    return(as.data.frame(check_dense(x)))
  }
  slice_columns(x, seq_along(x), plain = TRUE)
}

# Give a model that takes a data frame exactly its columns.
frame_with_columns <- function(x, names) {
  stats::setNames(as_model_frame(slice_columns(x, model_columns(x, names))), names)
}

# Give a model that takes a dense matrix of numbers exactly its columns.
matrix_like <- function(x, training) {
  as_model_matrix(numeric_design(x, columns_like(x, training))$table)
}

# The positions in `x` of the columns of a dense matrix from training.
columns_like <- function(x, training) {
  model_columns(check_dense(x), colnames(training), NCOL(training))
}

# Some columns of `x` as a `native_design()`, for a model that takes only numbers.
# * `code`, a `function(frame)`: turns a data frame's categories into the model's codes.
numeric_design <- function(x, positions, code = identity, sources = positions, absent = 0) {
  table <- slice_columns(x, positions, plain = TRUE)
  if (is.data.frame(table)) {
    table <- code(table)
  }
  native_design(check_numeric_columns(table), sources, absent)
}

# A data frame with its factors as their codes.
# * `first`: the code of the first level.
factors_as_codes <- function(frame, columns = seq_along(frame), first = 1L) {
  columns <- columns[vapply(frame[columns], is.factor, logical(1))]
  frame[columns] <- lapply(frame[columns], function(values) as.integer(values) - 1L + first)
  frame
}

# Refuse a sparse matrix for a model that would need it dense, and return `x`.
check_dense <- function(x) {
  if (is_sparse(x)) {
    stop_featsift("model_columns", c(
      "{.arg x} is a sparse matrix, which this model cannot take.",
      i = "If it fits in memory, give {.code as.matrix(x)}."
    ))
  }
  x
}

# Refuse columns that are not plain numbers, for a model that cannot know how they were coded.
check_numeric_columns <- function(table) {
  if (is.data.frame(table)) {
    is_plain <- function(values) holds_numbers(values) && !is.factor(values) && NCOL(values) == 1
    refused <- names(table)[!vapply(table, is_plain, logical(1))]
  } else {
    refused <- if (!is_sparse(table) && !holds_numbers(table)) column_names(table)
  }
  if (length(refused) > 0) {
    stop_featsift("model_columns", c(
      "The model takes numbers, which it cannot get from {.val {refused}}.",
      i = "Give {.arg x} coded as in training, or a {.arg predict_fn} that codes it.",
      i = "If numbers were read as text, look for decimal commas and stray characters."
    ))
  }
  table
}

# Give numeric columns to a model that takes a matrix; a sparse one stays sparse.
as_model_matrix <- function(table) {
  if (is.data.frame(table)) {
    values <- as.double(unlist(table, use.names = FALSE))
    attributes(values) <- list(dim = dim(table), dimnames = list(NULL, names(table)))
    return(values)
  }
  if (!is_sparse(table) && !is.double(table)) {
    storage.mode(table) <- "double"
  }
  table
}

# Replace some values in a table of numbers.
# * `is_replaced`, a `function(values)`: which values to replace. A sparse table's absent entries
#   are not asked about.
# * `replacement`: their new value: one for all columns, or one for each.
replace_values <- function(table, is_replaced, replacement) {
  replacement <- rep_len(replacement, ncol(table) %||% length(table))
  replace_some <- function(values, column_of) {
    at <- which(is_replaced(unclass(values)))
    if (length(at) == 0) values else replace(unclass(values), at, replacement[column_of(at)])
  }
  if (is_sparse(table)) {
    table@x <- replace_some(table@x, function(at) findInterval(at - 1, table@p))
    return(table)
  }
  if (!is.list(table)) {
    return(replace_some(table, function(at) (at - 1) %/% nrow(table) + 1))
  }
  Map(function(values, column) replace_some(values, function(at) column), table, seq_along(table))
}
