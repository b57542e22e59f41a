# Make a function that builds what the model sees. Returns `function(rows, donors, sizes, columns)`.
# It gives `x[rows, ]`, cut into consecutive segments of `sizes` rows, where segment k takes
# `columns[[k]]` from `donors` instead. The result has the class, types and attributes of `x`. Calls
# with the same `rows` share their work.
new_mixer <- function(x) {
  mix <- if (is.data.frame(x)) {
    mix_frame
  } else if (is_inputs(x)) {
    mix_inputs
  } else if (is_layer(x)) {
    mix_layer
  } else if (is_sparse(x)) {
    mix_sparse
  } else {
    mix_dense
  }
  state <- new.env(parent = emptyenv())
  state$batch <- NULL
  function(rows, donors = rows, sizes = length(rows), columns = list(integer())) {
    if (!identical(state$rows, rows)) {
      state$rows <- rows
      state$last <- NULL
    }
    mix(state, x, rows, donors, sizes, columns)
  }
}

# * `state`: what the last call left: `last` is `NULL` if it had other rows.
mix_frame <- function(state, x, rows, donors, sizes, columns) {
  if (is.null(state$last)) {
    state$is_whole <- identical(rows, seq_len(nrow(x)))
    state$last <- if (state$is_whole) .subset(x, TRUE) else lapply(x, take_values, rows)
  }
  mixed <- state$last
  segments <- rep(seq_along(sizes), lengths(columns))
  columns <- unlist(columns, use.names = FALSE)
  for (column in unique(columns)) {
    moved <- segments[columns == column]
    index <- if (length(moved) < length(sizes)) cpp_mix_rows(rows, donors, sizes, moved) else donors
    mixed[[column]] <- take_values(.subset2(x, column), index)
  }
  rebuild_frame(mixed, x, if (!state$is_whole) length(rows))
}

mix_dense <- function(state, x, rows, donors, sizes, columns) {
  if (is.null(state$last)) {
    state$attributes <- attributes(x)
    state$attributes$dim[[1]] <- length(rows)
    if (!is.null(rownames(x))) {
      state$attributes$dimnames[[1]] <- rownames(x)[rows]
    }
    if (length(rows) != nrow(x)) {
      state$attributes[c("names", "tsp")] <- NULL
      state$attributes$class <- if (!stats::is.ts(x)) oldClass(x)
    }
  }
  cpp_mix_dense(state, x, rows, donors, sizes, columns, state$last, state$attributes)
  state$last <- list(sizes, columns)
  state$batch
}

mix_sparse <- function(state, x, rows, donors, sizes, columns) {
  state$last <- state$last %||% slice_rows(x, rows)
  mixed <- state$last
  slots <- cpp_mix_sparse(x, mixed, donors, sizes, columns)
  for (name in names(slots)) methods::slot(mixed, name, check = FALSE) <- slots[[name]]
  mixed
}

# Several inputs, as a plain list.
mix_inputs <- function(state, x, rows, donors, sizes, columns) {
  is_vector <- vapply(x, function(input) length(dim(input)) < 2, logical(1))
  state$mixers <- state$mixers %||% Map(function(input, is_vector) {
    new_mixer(if (is_vector) vctrs::new_data_frame(list(values = input)) else input)
  }, x, is_vector)
  own <- lapply(columns, columns_by_input, x = x)
  lapply(rlang::set_names(names(x)), function(name) {
    mixed <- state$mixers[[name]](rows, donors, sizes, lapply(own, `[[`, name))
    if (is_vector[[name]]) mixed[[1]] else mixed
  })
}

# A layer's rows with their `segments`, since only the model can mix its values.
mix_layer <- function(state, x, rows, donors, sizes, columns) {
  places <- split(seq_along(rows), rep(seq_along(sizes), sizes))
  mixed <- slice_rows(x, rows)
  mixed$segments <- Map(function(at, moved) {
    list(rows = x$rows[rows[at]], donors = x$rows[donors[at]], columns = list(moved))
  }, places, columns[sizes > 0])
  mixed
}
