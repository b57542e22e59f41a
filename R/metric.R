#' Make a metric of your own
#'
#' Wraps a function so that it can stand in `metrics` beside the built-in ones. It is computed from
#' the same predictions, in R. It has no confidence interval and does not take `times = Inf`.
#'
#' @param fn (`function(truth, estimate)`) Returns one number. To use case weights it needs a third
#'   argument named `weights`.
#' @param name (`character(1)`) The name that results show.
#' @param direction (`character(1)`) Whether a good model has a low or a high value.
#' @param type (`character(1)`) What `fn` receives:
#'   * `"numeric"`: numbers, or matrices for several outputs.
#'   * `"class"`: two factors with the same levels.
#'   * `"prob"`: a factor, and the probability of `event` for two classes or a matrix with one
#'     column per level for more.
#' @return An object for the `metrics` argument of [permutation_importance()] or the `metric`
#'   argument of [select_hybrid()].
#' @export
#' @examples
#' worst <- custom_metric(function(truth, estimate) max(abs(truth - estimate)), "max_error")
#' fit <- lm(mpg ~ wt + hp, data = mtcars)
#' permutation_importance(fit, mtcars[c("wt", "hp")], mtcars$mpg, metrics = list("rmse", worst))
custom_metric <- function(fn, name, direction = c("minimize", "maximize"),
                          type = c("numeric", "class", "prob")) {
  check_given(fn)
  check_given(name)
  if (!is.function(fn)) {
    stop_argument(fn, "fn", "a function of `truth` and `estimate`")
  }
  if (!rlang::is_string(name) || !nzchar(name)) {
    stop_argument(name, "name", "one string")
  }
  takes_weights <- "weights" %in% names(formals(args(fn)))
  new_metric(
    name, check_choice(direction, c("minimize", "maximize")),
    check_choice(type, c("numeric", "class", "prob")),
    compute = function(truth, estimate, weights, event) {
      if (takes_weights && !is.null(weights)) {
        fn(truth, estimate, weights = weights)
      } else if (takes_weights && rlang::is_missing(formals(fn)$weights)) {
        fn(truth, estimate, weights = rep(1, NROW(truth)))
      } else {
        fn(truth, estimate)
      }
    },
    takes_weights = takes_weights, fn = fn
  )
}

#' @export
print.featsift_metric <- function(x, ...) {
  cat("<featsift metric> ", x$name, " (", x$type, ", ", x$direction, ")\n", sep = "")
  invisible(x)
}

#' The one shape of every metric
#' @param name,direction,type (`character(1)`) As in `custom_metric()`. The direction may also be
#'   `"zero"`.
#' @param compute (`NULL` or `function(truth, estimate, weights, event)`) `NULL` for a metric that
#'   C++ computes.
#' @param takes_weights (`logical(1)`) Whether it can honour case weights.
#' @param fn (`NULL` or `function`) The user's own function inside `compute`.
#' @noRd
new_metric <- function(name, direction, type, compute = NULL, takes_weights = TRUE, fn = NULL) {
  structure(
    list(
      name = name, direction = direction, type = type, compute = compute,
      takes_weights = takes_weights, fn = fn
    ),
    class = "featsift_metric"
  )
}

# In the order of `Metric` in src/metric/losses.h.
builtin_metrics <- list(
  rmse = new_metric("rmse", "minimize", "numeric"),
  mse = new_metric("mse", "minimize", "numeric"),
  mae = new_metric("mae", "minimize", "numeric"),
  r2 = new_metric("r2", "maximize", "numeric"),
  accuracy = new_metric("accuracy", "maximize", "class"),
  log_loss = new_metric("log_loss", "minimize", "prob"),
  brier = new_metric("brier", "minimize", "prob"),
  roc_auc = new_metric("roc_auc", "maximize", "prob")
)

#' Turn any form of `metrics` into a list of metrics named after them; `NULL` stays `NULL`
#' @param metrics (any) What the user gave.
#' @param arg (`character(1)`) The argument's name.
#' @param label (`character(1)`) The code that the user typed, which names a lone yardstick metric.
#' @noRd
as_metrics <- function(metrics, arg = "metrics", label = "metric") {
  if (is.null(metrics)) {
    return(NULL)
  }
  metrics <- flatten_metrics(metrics, arg, label)
  names(metrics) <- vapply(metrics, `[[`, character(1), "name")
  repeated <- unique(names(metrics)[duplicated(names(metrics))])
  if (length(repeated) > 0) {
    stop_featsift("metric", "{.arg {arg}} has more than one metric named {.val {repeated}}.")
  }
  metrics
}

#' @inheritParams as_metrics
#' @noRd
flatten_metrics <- function(metrics, arg, label) {
  if (inherits(metrics, "featsift_metric")) {
    return(list(metrics))
  }
  if (is.function(metrics) && inherits(metrics, c("metric", "metric_set"))) {
    return(yardstick_metrics(metrics, label))
  }
  if (is.character(metrics) && length(metrics) > 0) {
    unknown <- setdiff(metrics, names(builtin_metrics))
    if (length(unknown) > 0) {
      stop_featsift("metric", c(
        "{.arg {arg}} has the unknown name{?s} {.val {unknown}}.",
        i = "Use any of {.val {names(builtin_metrics)}}, or {.fn custom_metric}."
      ))
    }
    return(unname(builtin_metrics[metrics]))
  }
  if (!rlang::is_bare_list(metrics) || length(metrics) == 0) {
    stop_argument(metrics, arg, "metric names, a custom_metric(), a yardstick metric, or a list")
  }
  labels <- rlang::names2(metrics)
  labels[!nzchar(labels)] <- paste0("metric_", which(!nzchar(labels)))
  do.call(c, unname(Map(flatten_metrics, metrics, arg, labels)))
}

#' Which metrics C++ computes
#' @param metrics (`list`) From `as_metrics()`.
#' @noRd
is_builtin <- function(metrics) {
  lengths(lapply(metrics, .subset2, "compute")) == 0
}

#' The codes that C++ knows the built-in ones by
#' @inheritParams is_builtin
#' @noRd
builtin_codes <- function(metrics) {
  match(names(metrics)[is_builtin(metrics)], names(builtin_metrics)) - 1L
}

#' A metric's values on a scale where lower is better
#' @param values (`numeric`) Values of the metric.
#' @param metric (`featsift_metric`) The metric.
#' @noRd
as_badness <- function(values, metric) {
  switch(metric$direction,
    minimize = values,
    maximize = -values,
    zero = abs(values)
  )
}
