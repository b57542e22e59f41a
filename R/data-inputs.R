# Two kinds of features that are no table, but have the `dim()` of one, so that verbs need not know.
# * Several inputs: a named list of tables, arrays and vectors. Its columns are the cells of all
#   inputs in a row.
# * A hidden layer: a list of the `rows` that it stands for and the `shape` of one, while Python
#   holds the values in `source`.

is_inputs <- function(x) {
  inherits(x, "featsift_inputs")
}

is_layer <- function(x) {
  inherits(x, "featsift_layer")
}

# * `inputs`: named tables, arrays or vectors with the same rows.
new_inputs <- function(inputs) {
  structure(inputs, class = "featsift_inputs")
}

#' @export
dim.featsift_inputs <- function(x) c(NROW(x[[1]]), sum(input_widths(x)))

# How many cells each input has in a row.
input_widths <- function(x) {
  vapply(x, function(input) as.integer(prod(dim(input)[-1])), integer(1))
}

# The columns of `x` that belong to each input.
input_columns <- function(x) {
  widths <- input_widths(x)
  Map(function(width, end) seq_len(width) + (end - width), widths, cumsum(widths))
}

# For each input, its own positions of those among `columns` that are in it.
columns_by_input <- function(x, columns) {
  widths <- input_widths(x)
  Map(function(width, end) {
    columns[columns > end - width & columns <= end] - (end - width)
  }, widths, cumsum(widths))
}

# The features as a model gets them: several inputs are a plain list.
model_data <- function(x) {
  if (is_inputs(x)) unclass(x) else x
}

# * `has_heads`: whether the last two are attention heads and their dimensions.
# * `values`: gives the values of the first rows, as an array.
new_layer <- function(source, count, shape, has_heads, values) {
  structure(
    list(
      source = source, rows = seq_len(count), shape = shape, values = values,
      head_axis = if (has_heads) length(shape)
    ),
    class = "featsift_layer"
  )
}

#' @export
dim.featsift_layer <- function(x) c(length(x$rows), x$shape)

#' @export
dimnames.featsift_layer <- function(x) {
  names <- vector("list", length(dim(x)))
  if (!is.null(x$head_axis)) {
    names[[x$head_axis]] <- paste0("head_", seq_len(dim(x)[[x$head_axis]]))
  } else if (length(x$shape) == 1) {
    names[[2]] <- paste0("unit_", seq_len(x$shape))
  }
  names
}
