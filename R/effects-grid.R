# The values at which a feature's curve is measured. Each is given by a row that has it, so it keeps
# its type and the model has seen its like.

# The share of rows at each end that a curve leaves out, so that outliers do not stretch it.
grid_tail <- 0.01

# The most marks that show where a feature's values lie.
most_marks <- 100

# Positions in a column: the `points` of its curve, in order, and its `marks`.
# * `size`: the most points, besides one for a missing value.
column_grid <- function(values, size) {
  keys <- sort_keys(values)
  sorted <- order(keys, method = "radix")
  known <- if (is.finite(sum(keys))) sorted else sorted[is.finite(keys[sorted])]
  counts <- vctrs::vec_unrep(keys[known])$times
  ends <- cumsum(counts)
  if (is_categorical(plain_values(values))) {
    kept <- sort(utils::head(order(-counts), size))
  } else {
    outer <- findInterval(ceiling(c(grid_tail, 1 - grid_tail) * length(known)) - 1, ends) + 1L
    outer <- if (outer[[1]] < outer[[2]]) outer else c(1L, length(ends))
    kept <- outer[[1]] - 1L + spread_rows(outer[[2]] - outer[[1]] + 1L, size)
  }
  list(
    points = c(known[ends[kept]], if (anyNA(keys)) which.max(is.na(keys))),
    marks = sorted[spread_rows(length(sorted), most_marks)]
  )
}

# `column_grid()` within each segment, as rows of the column.
# * `segments`: the rows of each.
segment_grids <- function(values, segments, size) {
  if (length(segments) == 1) {
    return(column_grid(values, size))
  }
  grids <- lapply(segments, function(rows) {
    lapply(column_grid(slice_rows(values, rows), size), function(places) rows[places])
  })
  joined <- function(name) unlist(lapply(grids, `[[`, name), use.names = FALSE)
  list(points = joined("points"), marks = joined("marks"))
}

# A result's `value` and `level` for some values of a column. A date has both.
value_columns <- function(values) {
  values <- plain_values(values)
  is_label <- is_categorical(values)
  level <- if (is_label) as.character(values) else if (is_calendar(values)) format(values)
  list(
    value = if (is_label) rep(NA_real_, length(values)) else as.double(unclass(values)),
    level = level %||% rep(NA_character_, length(values))
  )
}

is_calendar <- function(values) {
  inherits(values, c("Date", "POSIXct"))
}
