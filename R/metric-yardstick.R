#' Wrap a yardstick metric, or each metric of a set
#' @param metrics (`metric` or `metric_set`) From yardstick.
#' @param label (`character(1)`) The name to use if the metric is none of yardstick's own.
#' @noRd
yardstick_metrics <- function(metrics, label) {
  if (inherits(metrics, "metric_set")) {
    members <- attr(metrics, "metrics")
    return(unname(Map(yardstick_metric, members, names(members))))
  }
  # A metric does not carry its name.
  is_same <- function(name) identical(getExportedValue("yardstick", name), metrics)
  list(yardstick_metric(metrics, Find(is_same, sort(getNamespaceExports("yardstick"))) %||% label))
}

#' @param fn (`metric`) One yardstick metric.
#' @param name (`character(1)`) Its name.
#' @noRd
yardstick_metric <- function(fn, name) {
  types <- c(numeric_metric = "numeric", class_metric = "class", prob_metric = "prob")
  type <- unname(types[intersect(class(fn), names(types))])
  if (length(type) != 1) {
    stop_featsift("metric", "{.val {name}} is no numeric, class or probability metric.")
  }
  new_metric(name, attr(fn, "direction"), type, function(truth, estimate, weights, event) {
    estimates <- as.data.frame(estimate)
    names(estimates) <- paste0("estimate_", seq_along(estimates))
    # yardstick takes the first level as the event, and not all its metrics heed `event_level`.
    event_first <- function(values) {
      if (is.factor(values)) factor(values, union(event, levels(values))) else values
    }
    data <- as.data.frame(lapply(c(estimates, list(truth = truth)), event_first))
    data$weights <- weights
    options <- if (!is.null(weights)) list(case_weights = quote(weights))
    rlang::inject(fn(data, "truth", !!!rlang::syms(names(estimates)), !!!options))$.estimate
  })
}
