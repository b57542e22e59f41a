# The `object` of a verb: a fitted model, or the fits of several folds.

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
