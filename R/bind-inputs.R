# What a verb for fitted models was given.

# The `model` for `bind_model()`, and the `data` set.
# * `object`, `x`, `y`, `data`: as the user gave them, or `NULL`.
# * `...`: the arguments of `sift_data()` that have a value for each row.
model_and_data <- function(object, x, y, data, ..., has_outcome = TRUE) {
  if (inherits(object, "resample_results") && !inherits(object, "last_fit")) {
    object <- resampled_cross_fit(object)
  }
  if (inherits(object, "featsift_cross_fit")) {
    return(list(model = object$model, data = cross_fit_data(object, x, y, data, ...)))
  }
  given <- model_inputs(object, x, y)
  data <- sift_data(given$x, given$y, data, ..., has_outcome = has_outcome, allow_array = TRUE)
  list(model = new_fits(list(list(object = given$object))), data = layer_data(given$object, data))
}

# The data set of a result of `cross_fit()`, with what a later call says of its rows.
cross_fit_data <- function(object, x, y, data, ...) {
  own <- object$data
  source <- object$source %||% own$x
  if (!is.null(x)) {
    given <- model_inputs(NULL, x, y)
    other <- suppressMessages(
      sift_data(given$x, given$y, data, allow_array = TRUE, has_outcome = FALSE)
    )
    check_own_rows(other, own)
    source <- data %||% if (rlang::is_formula(given$x)) given$y else given$x
  }
  said <- Filter(Negate(is.null), list(...))
  if (length(said) == 0) {
    return(own)
  }
  more <- rlang::exec(sift_data, source, NULL, !!!said, has_outcome = FALSE, allow_array = TRUE)
  own <- drop_rows(own, !own$rows %in% more$rows)
  more <- take_rows(more, match(own$rows, more$rows))
  replace(own, c(names(said), "keys"), c(more[names(said)], list(union(own$keys, more$keys))))
}

# Refuse other rows than those that the folds were made of.
check_own_rows <- function(other, own) {
  columns <- match(own$names[own$columns], other$names)
  values <- function(data, columns) lapply(columns, pull_column, x = data$x)
  is_same <- other$row_count == own$row_count && !anyNA(columns) &&
    identical(values(other, columns), values(own, own$columns))
  if (!is_same) {
    stop_featsift("argument", c(
      "{.arg x} is not the table that {.fn cross_fit} was given, and its models predict only that.",
      i = "Leave out {.arg x} and {.arg y}. To take values from other rows, use {.arg reference}."
    ))
  }
}

# The rows that donors come from, as a data set; `NULL` where they are those of `data`.
# * `...`: `subjects` and `time_index`, which serve it too where they name its columns.
reference_data <- function(reference, data, ...) {
  if (is.null(reference) || identical(reference, data$x)) {
    return(NULL)
  }
  table <- check_table(as_inputs(from_python(reference, "reference")), TRUE, "reference")
  keys <- Filter(
    function(key) names_columns(key, table) && all(key %in% colnames(table)), list(...)
  )
  rlang::exec(sift_data, table, NULL, !!!keys, has_outcome = FALSE, allow_array = TRUE)
}

# The `object`, `x` and `y` that `sift_data()` and `as_sift_model()` take, from any form.
model_inputs <- function(object, x, y) {
  held_out <- if (is.null(x) && is.null(y)) held_out_fit(object)
  if (!is.null(held_out)) {
    return(held_out)
  }
  given <- if (is_loader(x)) read_loader(x) else list(x = from_python(x), in_order = TRUE)
  x <- given$x
  y <- from_python(y, "y")
  if (rlang::is_bare_list(x) && rlang::is_string(y) && y %in% names(x)) {
    given$y <- x[[y]]
    x[[y]] <- NULL
  } else if (!is.null(y)) {
    if (!given$in_order) {
      stop_featsift("argument", c(
        "The data loader has an order of its own, so {.arg y} may not match its rows.",
        i = "Leave {.arg y} out to use its labels, or give its data set as {.arg x}."
      ))
    }
    given$y <- y
  }
  if (is.null(x)) {
    stop_featsift("argument", "{.arg x} is missing, with no default.")
  }
  list(object = object, x = as_inputs(x), y = softmax_outcome(object, given$y))
}
