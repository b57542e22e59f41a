#' @export
prepare_source.featsift_source_function <- function(source, data, threads) {
  narrowed <- narrow_data(data)
  if (!is.null(narrowed$weights) && !"weights" %in% names(formals(source$fn))) {
    stop_featsift("argument", c(
      "{.arg weights} were given, but the {.arg importance} function would ignore them.",
      i = "Write it as {.code function(x, y, weights)}."
    ))
  }
  # Called with bare names, so that no traceback or stored call holds the data.
  importance <- source$fn
  y <- narrowed$y
  weights <- narrowed$weights
  function(round, on_progress) {
    x <- add_shadows(narrowed$x, round)
    scores <- withCallingHandlers(
      if (is.null(weights)) importance(x, y) else importance(x, y, weights = weights),
      error = function(cause) {
        stop_featsift(
          "importance", "The {.arg importance} function failed in round {round$number}.",
          parent = cause
        )
      }
    )
    scores <- feature_scores(scores, column_names(x), "importance")
    if (anyNA(scores)) {
      stop_featsift("importance", c(
        "The {.arg importance} function returned NA for {.field {column_names(x)[is.na(scores)]}}.",
        i = "Give 0 to columns that the model could not score."
      ))
    }
    scores
  }
}

# A round's features followed by its shadows, in the same kind of table.
add_shadows <- function(x, round) {
  real <- length(round$features)
  shadows <- seq_along(round$shadowed)
  rows <- nrow(x)
  order_of <- function(shadow) {
    if (is.null(round$donors)) {
      return(cpp_shadow_rows(rows, round$seed, round$number, shadow))
    }
    round$donors[, (shadow - 1) %/% real + 1]
  }
  positions <- c(round$features, round$shadowed)
  names <- if (!is.null(colnames(x))) {
    make.unique(c(column_names(x)[round$features], paste0("shadow", shadows)))
  }
  if (is.data.frame(x)) {
    columns <- unclass(x)[positions]
    # The function may edit its table in place, as data.table's functions do.
    columns[seq_len(real)] <- rlang::duplicate(columns[seq_len(real)])
    columns[real + shadows] <- lapply(shadows, function(shadow) {
      slice_rows(columns[[real + shadow]], order_of(shadow))
    })
    return(vctrs::vec_restore(vctrs::new_data_frame(rlang::set_names(columns, names)), x))
  }
  if (!is.null(round$donors)) {
    tables <- lapply(seq_len(ncol(round$donors)), function(at) slice_rows(x, round$donors[, at]))
    x <- do.call(cbind, c(list(x), tables))
  } else if (is_sparse(x)) {
    x <- shuffle_sparse_columns(slice_columns(x, positions), real, order_of)
  } else {
    x <- slice_columns(x, positions)
    for (shadow in shadows) x[, real + shadow] <- x[order_of(shadow), real + shadow]
  }
  colnames(x) <- names
  x
}

# Shuffle the last columns of a sparse matrix, without making it dense.
# * `real`: the number of columns to leave as they are.
# * `order_of`: gives the row order of each further column, by its number.
shuffle_sparse_columns <- function(x, real, order_of) {
  rows <- x@i + 1L
  counts <- diff(x@p)
  destination <- integer(nrow(x))
  for (column in real + seq_len(ncol(x) - real)) {
    stored <- x@p[[column]] + seq_len(counts[[column]])
    destination[order_of(column - real)] <- seq_along(destination)
    rows[stored] <- destination[rows[stored]]
  }
  Matrix::sparseMatrix(i = rows, p = x@p, x = x@x, dims = dim(x))
}
