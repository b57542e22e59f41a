# Whether folds come from rsample.
is_rsample <- function(folds) {
  inherits(folds, c("rset", "rsplit"))
}

# The table that an rsample object splits, or `NULL` for other folds.
resample_data <- function(folds) {
  if (is_rsample(folds)) split_list(folds)[[1]]$data
}

# The `time_index` that folds imply, or `NULL`. rsample makes these kinds from rows in time order.
resample_time <- function(folds) {
  in_time <- c("rolling_origin", "sliding_window", "sliding_index", "sliding_period")
  if (inherits(folds, in_time)) seq_len(nrow(resample_data(folds)))
}

# The `rsplit` objects in folds from rsample.
split_list <- function(folds) {
  if (inherits(folds, "rsplit")) list(folds) else folds$splits
}

# The user's rows in each split of an rsample object.
rsample_splits <- function(folds, data) {
  rlang::check_installed("rsample", "to read its splits.")
  check_same_rows(resample_data(folds), data)
  lapply(split_list(folds), function(split) {
    list(
      training = as.integer(split, data = "analysis"),
      held_out = as.integer(split, data = "assessment")
    )
  })
}

# Refuse folds that number other rows than those of `x`. `x` may have been transformed since, so
# only a column with the same values in another order proves a fault.
check_same_rows <- function(own, data) {
  names <- if (length(dim(data$x)) == 2) colnames(data$x)
  is_reordered <- function(name) {
    given <- as.vector(pull_column(data$x, match(name, names)))
    split <- as.vector(pull_column(own, match(name, colnames(own))))
    is_same <- function(a, b) isTRUE(all.equal(a, b, tolerance = 0, check.attributes = FALSE))
    is.atomic(given) && is.atomic(split) && !is_same(given, split) &&
      is_same(sort(given, method = "radix"), sort(split, method = "radix"))
  }
  problem <- if (nrow(own) != data$row_count) {
    "{.arg folds} splits {nrow(own)} rows, but {.arg x} has {data$row_count}."
  } else if (!is.null(Find(is_reordered, utils::head(intersect(names, colnames(own)), 100)))) {
    "{.arg folds} splits the rows of {.arg x} in another order."
  }
  if (!is.null(problem)) {
    stop_featsift("folds", c(
      problem,
      i = "Give the table that the folds hold, {.code folds$splits[[1]]$data}.",
      i = "{.fn validation_set} puts the training rows first, and leaves out the test rows."
    ))
  }
}
