# The one shape of every metric.
# * `name`: what results call it. Nothing else goes by it.
# * `needs`: what it is computed from: `"numbers"`; for classes `"labels"`, `"probabilities"`, or
#   `"ranks"`, which any scores give; for survival times a `"risk"`, or the chances of `"survival"`,
#   which are also their `"probabilities"`.
# * `summary`: for a built-in metric, its `Summary` in C++.
# * `loss`: the `Loss` in C++ whose mean over rows it summarises.
# * `compute`, a `function(truth, estimate, weights, event)`: for any other metric.
# * `event_level`: which of two levels is its event, unless one is named.
# * `fixes_event`: whether the user chose that level for it.
new_metric <- function(name, direction, needs, summary = NULL, loss = NULL, compute = NULL,
                       takes_weights = TRUE, fn = NULL, event_level = 2L, fixes_event = FALSE,
                       label = name) {
  structure(mget(names(formals())), class = "featsift_metric")
}

#' @export
print.featsift_metric <- function(x, ...) {
  cat("<featsift metric> ", x$name, " (of ", x$needs, ", ", x$direction, ")\n", sep = "")
  invisible(x)
}

builtin_metrics <- list(
  rmse = new_metric("rmse", "minimize", "numbers", "root", "squared", label = "RMSE"),
  mse = new_metric("mse", "minimize", "numbers", "mean", "squared", label = "mean squared error"),
  mae = new_metric("mae", "minimize", "numbers", "mean", "absolute", label = "mean absolute error"),
  r2 = new_metric("r2", "maximize", "numbers", "explained", "squared", label = "R-squared"),
  accuracy = new_metric("accuracy", "maximize", "labels", "complement", "miss"),
  log_loss = new_metric("log_loss", "minimize", "probabilities", "mean", "log", label = "log loss"),
  brier = new_metric("brier", "minimize", "probabilities", "mean", "brier", label = "Brier score"),
  roc_auc = new_metric("roc_auc", "maximize", "ranks", "roc_auc", label = "ROC AUC"),
  pr_auc = new_metric("pr_auc", "maximize", "ranks", "pr_auc", label = "precision-recall AUC"),
  balanced_accuracy = new_metric(
    "balanced_accuracy", "maximize", "labels", "balanced_accuracy",
    label = "balanced accuracy"
  ),
  concordance = new_metric("concordance", "maximize", "risk", "concordance")
)

# Which metrics have a field, such as `"loss"`.
metrics_have <- function(metrics, field) {
  lengths(lapply(metrics, .subset2, field)) > 0
}

# Which metrics C++ computes.
is_builtin <- function(metrics) {
  metrics_have(metrics, "summary")
}

# The task that some metrics are made for, as `settle_outcome()` takes it; `NULL` for no metrics.
metrics_task <- function(metrics) {
  needs <- vapply(metrics, `[[`, character(1), "needs")
  if (any(needs %in% c("risk", "survival"))) {
    return("survival")
  }
  if (length(needs) > 0) if (all(needs == "numbers")) "regression" else "classification"
}

# A metric's values on a scale where lower is better.
as_badness <- function(values, metric) {
  switch(metric$direction,
    minimize = values,
    maximize = -values,
    zero = abs(values)
  )
}

# What an importance under a metric is, for an axis.
describe_measure <- function(metric) {
  change <- c(minimize = "Increase in", maximize = "Decrease in", zero = "Increase in absolute")
  paste(change[[metric$direction]], metric$label)
}
