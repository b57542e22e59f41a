# Turning `x` into what a model takes: its columns, in its order, in its kind of container.

#' The positions in `x` of a model's columns: by name where both sides have names, else in order
#' @param x (`data.frame`, `matrix` or `dgCMatrix`) The table.
#' @param names (`NULL` or `character`) The names that the model stored.
#' @param count (`integer(1)`) How many columns the model has.
#' @param x_names (`NULL` or `character`) The names of `x`, spelt as the model would store them.
#' @param default_names (`NULL` or `character`) What the model stores when it is given no names.
#' @noRd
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

#' Refuse data that lack some of the model's columns
#' @param absent (`character`) Their names.
#' @noRd
stop_absent_columns <- function(absent) {
  stop_featsift("model_columns", c(
    "{.arg x} lacks the model's column{?s} {.val {absent}}.",
    i = "Give the columns that the model was trained on, or a {.arg predict_fn} that makes them."
  ))
}

#' Take columns of any table; a data frame becomes a plain one
#' @inheritParams model_columns
#' @param positions (`integer`) Column numbers.
#' @noRd
take_columns <- function(x, positions) {
  if (is.data.frame(x)) {
    return(as_plain_frame(.subset(x, positions), nrow(x)))
  }
  if (identical(positions, seq_len(ncol(x)))) x else x[, positions, drop = FALSE]
}

#' Make a plain data frame, with 64-bit integers as doubles: models would misread their bits
#' @param columns (`list`) Named columns.
#' @param rows (`integer(1)`) Their length.
#' @noRd
as_plain_frame <- function(columns, rows) {
  is_wide <- vapply(columns, inherits, logical(1), "integer64")
  if (any(is_wide)) {
    columns[is_wide] <- lapply(columns[is_wide], plain_values)
  }
  vctrs::new_data_frame(columns, n = rows)
}

#' Give `x` to a model that takes a data frame
#' @inheritParams model_columns
#' @noRd
as_model_frame <- function(x) {
  if (is.data.frame(x)) take_columns(x, seq_along(x)) else as.data.frame(check_dense(x))
}

#' Refuse a sparse matrix for a model that would need it dense, and return `x`
#' @inheritParams model_columns
#' @noRd
check_dense <- function(x) {
  if (is_sparse(x)) {
    stop_featsift("model_columns", c(
      "{.arg x} is a sparse matrix, which this model cannot take.",
      i = "If it fits in memory, give {.code as.matrix(x)}."
    ))
  }
  x
}

#' Refuse columns that are not plain numbers, for a model that cannot know how they were coded
#' @param table (`data.frame`, `matrix` or `dgCMatrix`) The model's columns.
#' @noRd
check_numeric_columns <- function(table) {
  is_numbers <- function(values) typeof(values) %in% c("double", "integer", "logical")
  if (is.data.frame(table)) {
    is_plain <- function(values) is_numbers(values) && !is.factor(values) && NCOL(values) == 1
    refused <- names(table)[!vapply(table, is_plain, logical(1))]
  } else {
    refused <- if (!is_sparse(table) && !is_numbers(table)) column_names(table)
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

#' Give numeric columns to a model that takes a matrix; a sparse one stays sparse
#' @inheritParams check_numeric_columns
#' @noRd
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

#' Replace some values in a table of numbers
#' @inheritParams check_numeric_columns
#' @param is_replaced (`function(values)`) Which values to replace. A sparse table's absent entries
#'   are not asked about.
#' @param replacement (`numeric(1)`) Their new value.
#' @noRd
replace_values <- function(table, is_replaced, replacement) {
  replace_some <- function(values) {
    positions <- which(is_replaced(unclass(values)))
    if (length(positions) == 0) values else replace(unclass(values), positions, replacement)
  }
  if (is_sparse(table)) {
    table@x <- replace_some(table@x)
    return(table)
  }
  if (is.list(table)) lapply(table, replace_some) else replace_some(table)
}

#' The levels of text columns, for a model that would code each batch by its own values
#' @param x (any) All the rows to be scored.
#' @param names (`character`) The model's columns for which it stored no levels.
#' @noRd
text_levels <- function(x, names) {
  if (!is.data.frame(x)) {
    return(list())
  }
  columns <- .subset(x, intersect(names, names(x)))
  levels <- lapply(Filter(is.character, columns), function(values) levels(factor(values)))
  labels <- c(levels, lapply(Filter(is.factor, columns), used_labels))
  for (name in names(labels)) {
    check_not_measurements(labels[[name]], name, maybe_codes = TRUE)
  }
  levels
}

#' Warn where a forest splits text above its last code, so that training had more values
#' @param levels (`list`) From `text_levels()`.
#' @param names (`character`) The model's columns.
#' @param column,threshold (`numeric`) Each split's column, from 1, and its value.
#' @noRd
check_text_complete <- function(levels, names, column, threshold) {
  for (name in names(levels)) {
    if (any(threshold[column == match(name, names)] >= length(levels[[name]]))) {
      warn_featsift("text_codes", c(
        "{.val {name}} has fewer values than in training, so the model may take one for another.",
        i = "Train on a factor, or give rows that hold every value."
      ))
    }
  }
}

#' Refuse categories where a model was trained on numbers: it would take their codes for values
#' @inheritParams text_levels
#' @param names (`character`) The model's columns that were no factors in training.
#' @param is_refused (`function(values)`) Whether a column cannot be one of those.
#' @noRd
check_not_categories <- function(x, names, is_refused) {
  refused <- if (is.data.frame(x)) names(Filter(is_refused, .subset(x, intersect(names, names(x)))))
  if (length(refused) > 0) {
    stop_featsift("model_columns", c(
      "{.arg x} has categories in {.val {refused}}, where the model was trained on none.",
      i = "Give each column the type that it had in training."
    ))
  }
}

#' Recode columns as factors with the levels of training, matched by label
#' @param frame (`data.frame`) A plain data frame.
#' @param levels (`list`) Levels, named by column.
#' @noRd
restore_levels <- function(frame, levels) {
  for (name in intersect(names(levels), names(frame))) {
    values <- frame[[name]]
    if (identical(levels(values), levels[[name]])) {
      next
    }
    frame[[name]] <- factor(values, levels[[name]])
    unseen <- unique(as.character(values[is.na(frame[[name]]) & !is.na(values)]))
    if (length(unseen) > 0) {
      stop_featsift("model_columns", c(
        "Column {.val {name}} has the value{?s} {.val {unseen}}, which the model has not seen.",
        i = "Leave out those rows, or recode them."
      ))
    }
  }
  frame
}

#' Which rows have a missing value
#' @param table (`data.frame`, `matrix` or `dgCMatrix`) The rows.
#' @noRd
is_incomplete <- function(table) {
  if (is_sparse(table)) {
    return(seq_len(nrow(table)) %in% (table@i[is.na(table@x)] + 1L))
  }
  !stats::complete.cases(table)
}

#' Predict the rows that a model can take, and give `NA` for the others
#' @param data (`data.frame`, `matrix` or `dgCMatrix`) The rows.
#' @param predict (`function(data)`) Returns a vector or matrix.
#' @param needed (`data.frame`, `matrix` or `dgCMatrix`) The values that must not be missing.
#' @noRd
predict_complete <- function(data, predict, needed = data) {
  if (!anyNA(needed)) {
    return(predict(data))
  }
  rows <- which(!is_incomplete(needed))
  if (length(rows) == 0) {
    return(rep(NA_real_, nrow(data)))
  }
  vctrs::vec_slice(predict(slice_rows(data, rows)), match(seq_len(nrow(data)), rows))
}

#' Refuse to read a model whose `predict` gives `NA` for some of the rows
#' @inheritParams predict_complete
#' @noRd
check_native_complete <- function(needed) {
  if (anyNA(needed)) {
    stop_not_native("the model cannot predict rows with missing values", is_incomplete(needed))
  }
}

#' Refuse to read category codes with a fraction, which each library cuts off in its own way
#' @inheritParams check_numeric_columns
#' @param positions (`integer`) The columns that are split by sets.
#' @noRd
check_native_codes <- function(table, positions) {
  codes <- as_model_matrix(take_columns(table, unique(as.integer(positions))))
  codes <- if (is_sparse(codes)) codes@x else codes
  if (any(codes != trunc(codes), na.rm = TRUE)) {
    stop_not_native("a categorical column holds numbers that are not whole")
  }
}
