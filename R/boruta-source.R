# Build an importance source for Boruta.
new_source <- function(class, label, ...) {
  structure(list(label = label, ...), class = c(class, "featsift_source"))
}

#' @export
print.featsift_source <- function(x, ...) {
  cat("<Boruta importance source: ", x$label, ">\n", sep = "")
  invisible(x)
}

# Read the `importance` argument.
as_source <- function(importance) {
  if (inherits(importance, "featsift_source")) {
    return(importance)
  }
  is_maker <- is.function(importance) && identical(names(formals(importance))[1], "...") &&
    identical(environment(importance), topenv())
  if (!is.function(importance) || is_maker) {
    expected <- "a source such as importance_forest(), with the brackets, or a function(x, y)"
    stop_argument(importance, "importance", expected)
  }
  new_source("featsift_source_function", "custom function", fn = importance)
}

# Do a source's once-per-run work. Returns `function(round, on_progress)`, which takes a
# `new_round()` and a function of the share done. It gives one importance per feature of the round,
# then one per shadow. In a round with `donors` it may go on to give further views: other scores of
# the same columns, laid out alike.
prepare_source <- function(source, data, threads) {
  takes_matrix <- inherits(source, "featsift_source_extra_trees")
  if (holds_residuals(data) && is.matrix(data$y) && !takes_matrix) {
    return(prepare_by_class(source, data, threads))
  }
  UseMethod("prepare_source")
}

# Whether a data set comes from `without_covariates()`.
holds_residuals <- function(data) {
  endsWith(data$task, "residuals")
}

# Most sources explain one column of numbers, so the residuals of each class are scored in turn.
prepare_by_class <- function(source, data, threads) {
  scorers <- lapply(seq_len(ncol(data$y)), function(class) {
    prepare_source(source, replace(data, "y", list(data$y[, class])), threads)
  })
  function(round, on_progress) {
    Reduce(`+`, lapply(scorers, function(score_round) score_round(round, on_progress)))
  }
}

# Describe one round to an importance source.
# * `features`, `shadowed`: the usable features that are in play, and those that get a shadow, once
#   per shadow.
# * `donors`: `NULL` shuffles each shadow alone. Otherwise the shadows are whole tables of
#   `features`, and each has a column here: the row whose values each row takes.
new_round <- function(features, shadowed, seed, number, donors = NULL) {
  list(features = features, shadowed = shadowed, seed = seed, number = number, donors = donors)
}

# The outcome as the built-in sources read it. Returns `y`, integer labels from 0 or centred doubles
# in units of `unit`, and `weights`, at most 1. Labels follow first appearance, so that no result
# depends on how classes are coded. Survival times become their log-rank scores.
source_outcome <- function(data) {
  y <- data$y
  if (data$task == "other") {
    stop_featsift("outcome", c(
      "The built-in importance sources need classes, numbers or right-censored survival times.",
      x = "{.arg y} is {describe(y)}.",
      i = "Give {.arg importance} a {.code function(x, y)} that understands this outcome."
    ))
  }
  if (data$task == "survival") {
    y <- log_rank_scores(y, data$weights)
    if (all(y == y[[1]])) {
      stop_featsift("outcome", "{.arg y} needs at least 2 distinct values.")
    }
  }
  weights <- data$weights %||% rep(1, NROW(y))
  # The floor keeps products of weights within single precision.
  weights <- pmax(weights / max(weights), 1e-8)
  if (is.factor(y)) {
    y <- as.vector(unclass(y))
    return(list(y = match(y, unique(y)) - 1L, weights = weights, unit = 1))
  }
  unit <- 2^floor(log2(max(abs(y))))
  list(y = y / unit - mean(y / unit), weights = weights, unit = unit)
}
