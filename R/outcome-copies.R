# The positions of the columns of a table that hold the outcome again, as labels or as numbers.
outcome_copies <- function(data) {
  y <- data$y
  parts <- if (is.data.frame(y)) lapply(y, plain_values) else list(y)
  if (is.matrix(y)) {
    parts <- lapply(seq_len(ncol(y)), pull_column, x = unclass(y))
    # Surv() turns a status of 1 and 2 into 0 and 1.
    parts <- c(parts, if (inherits(y, "Surv")) list(parts[[ncol(y)]] + 1))
  }
  parts <- Filter(function(part) is.numeric(part) || is.factor(part), parts)
  inputs <- input_list(data$x)
  unlist(use.names = FALSE, Map(function(input, columns) {
    table <- if (length(dim(input)) < 2) vctrs::data_frame(values = input) else input
    if (is_table(table)) columns[unlist(lapply(parts, equal_columns, table, data$rows))]
  }, inputs, input_columns(inputs)))
}

# The positions of the columns that hold given values.
equal_columns <- function(values, x, rows) {
  numbers <- values
  if (is.factor(values)) {
    labels <- utils::type.convert(levels(values), as.is = TRUE)
    numbers <- if (!is.character(labels)) as.double(labels)[values]
  }
  equal_numbers <- function(table) {
    if (is.null(numbers)) FALSE else cpp_columns_equal(table, rows, as.double(numbers))
  }
  if (!is.data.frame(x)) {
    return(if (is_sparse(x) || is.numeric(x) || is.logical(x)) which(equal_numbers(x)))
  }
  is_plain <- cpp_is_plain_column(x, nrow(x))
  is_equal <- replace(is_plain, is_plain, equal_numbers(.subset(x, is_plain)))
  is_equal[!is_plain] <- vapply(.subset(x, !is_plain), function(column) {
    if (!holds_labels(column)) {
      is_numbers <- holds_numbers(column) && NCOL(column) == 1
      return(is_numbers && equal_numbers(list(plain_values(column))))
    }
    same <- function(at) {
      identical(trim_text(as.character(column[rows[at]])), trim_text(as.character(values[at])))
    }
    same(spread_rows(length(rows), 5)) && same(TRUE)
  }, logical(1))
  which(is_equal)
}

# Some columns, less those that repeat the outcome, which a message names.
without_outcome_copies <- function(data, columns) {
  copies <- intersect(columns, outcome_copies(data))
  if (length(copies) > 0) {
    inform_featsift(
      "outcome_column", "Leaving out {.field {data$names[copies]}}: it is the outcome."
    )
  }
  setdiff(columns, copies)
}
