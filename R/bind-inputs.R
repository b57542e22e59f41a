# What a verb for fitted models was given.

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
