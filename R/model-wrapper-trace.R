# The column of `x` that each prepared column is computed from; 0 for a constant. Names cannot tell:
# the dummy `x10` may come from `x1` or from `x`. So for each prepared column, take two rows in
# which it differs and mix them, once per binary digit of a column number, taking from the second
# row the columns whose number has that digit. The mixes in which the prepared column has its second
# value spell out the number of its source.
# * `prepare`, a `function(x)`: the preprocessing.
trace_columns <- function(x, prepared, prepare) {
  if (is_sparse(x)) {
    return(trace_sparse_columns(x, prepared))
  }
  columns <- traced_values(prepared)
  # The farthest value is the one least likely to differ by rounding alone.
  partner <- vapply(columns, function(values) which.max(gap(values, values[[1]])), integer(1))
  rows <- unique(partner)
  digits <- 2L^(seq_len(floor(log2(ncol(x))) + 1) - 1L)
  mixes <- lapply(seq_len(ncol(x)), function(index) {
    from <- ifelse(rep(bitwAnd(index, digits) > 0, each = length(rows)), rows, 1L)
    if (is.matrix(x)) x[from, index] else vctrs::vec_slice(.subset2(x, index), from)
  })
  probe <- slice_rows(x, rep(1L, length(rows) * length(digits)))
  probe[] <- if (is.matrix(x)) unlist(mixes) else mixes
  probed <- traced_values(prepare(probe), levels_from = prepared)

  vapply(seq_along(columns), function(index) {
    ends <- columns[[index]][c(1, partner[[index]])]
    mixed <- probed[[index]][match(partner[[index]], rows) + length(rows) * (seq_along(digits) - 1)]
    slack <- 1e-6 * min(gap(ends[[1]], ends[[2]]), 1e100)
    is_first <- gap(mixed, ends[[1]]) <= slack
    source <- sum(digits[!is_first])
    if (!all(is_first | gap(mixed, ends[[2]]) <= slack) || source > ncol(x)) {
      stop_not_native("the preprocessing of a row depends on other rows or mixes columns")
    }
    as.integer(source)
  }, integer(1))
}

# `trace_columns()` for a sparse `x`, whose columns may only be picked and reordered.
trace_sparse_columns <- function(x, prepared) {
  origins <- match(colnames(prepared), colnames(x))
  is_picked <- is_sparse(prepared) && length(origins) == ncol(prepared) && !anyNA(origins)
  entries <- function(table) list(table@i, table@p, table@x)
  if (!is_picked || !identical(entries(prepared), entries(slice_columns(x, origins)))) {
    stop_not_native("the preprocessing changes the columns of a sparse matrix")
  }
  origins
}

# A table's columns as plain doubles, with labels coded.
traced_values <- function(table, levels_from = table) {
  lapply(seq_len(ncol(table)), function(index) {
    values <- if (is.data.frame(table)) .subset2(table, index) else table[, index]
    if (NCOL(values) != 1) {
      stop_not_native("the preprocessing makes a matrix column")
    }
    if (holds_labels(values)) {
      values <- match(values, .subset2(levels_from, index))
    }
    as.double(values)
  })
}

# The distance between numbers, where a missing one is infinitely far from any other.
gap <- function(first, second) {
  distance <- abs(first - second)
  distance[is.na(distance)] <- 0
  distance[is.na(first) != is.na(second)] <- Inf
  distance
}
