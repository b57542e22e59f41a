#' Metrics for quantiles, counts and amounts
#'
#' `metric_pinball()` scores predictions of a quantile. An outcome above its prediction costs
#' `quantile` times the gap, and one below it `1 - quantile` times the gap.
#'
#' `metric_tweedie()` is the mean deviance of an outcome whose variance is a power of its mean. It
#' suits counts, claims and other amounts, where a squared error would heed only the largest.
#'
#' Both are computed in C++, like the metrics that have names. You need them only to choose the
#' parameter yourself: `metrics = "pinball"` and `metrics = "deviance"` take it from the model.
#' [featsift-models] says which models state theirs.
#'
#' @param quantile (`numeric(1)`) The quantile that the model predicts, between 0 and 1.
#' @param power (`numeric(1)`) 1 for Poisson counts, between 1 and 2 for amounts with exact zeros,
#'   2 for gamma and 3 for inverse Gaussian amounts. Outcomes and predictions must not be negative,
#'   and from a power of 2 no outcome may be 0.
#' @param name (`character(1)`) The name that results show.
#' @return An object for the `metrics` argument of [permutation_importance()] or the `metric`
#'   argument of [select_hybrid()].
#' @export
#' @examples
#' fit <- glm(breaks ~ wool + tension, poisson, warpbreaks)
#' permutation_importance(fit, warpbreaks, "breaks", metrics = "deviance", threads = 1)
#' permutation_importance(fit, warpbreaks, "breaks", metrics = metric_tweedie(1.5), threads = 1)
metric_pinball <- function(quantile, name = "pinball") {
  check_given(quantile)
  if (!rlang::is_bare_numeric(quantile, 1) || !isTRUE(quantile > 0 && quantile < 1)) {
    stop_argument(quantile, "quantile", "one number between 0 and 1")
  }
  label <- paste("pinball loss at quantile", signif(quantile, 4))
  loss_metric(check_metric_name(name), label, "numbers", "pinball", as.double(quantile))
}

#' @rdname metric_pinball
#' @export
metric_tweedie <- function(power, name = "tweedie") {
  check_given(power)
  if (!rlang::is_bare_numeric(power, 1) || !is.finite(power) || power < 1) {
    stop_argument(power, "power", "one number from 1")
  }
  family <- c("Poisson", "gamma")[match(power, 1:2)]
  label <- paste(family, "deviance")
  if (is.na(family)) {
    label <- paste("Tweedie deviance of power", signif(power, 4))
  }
  loss_metric(check_metric_name(name), label, "numbers", "tweedie", as.double(power))
}

check_metric_name <- function(name) {
  if (!rlang::is_string(name) || !nzchar(name)) {
    stop_argument(name, "name", "one string")
  }
  name
}

# A metric with the parameter that it leaves to the model.
# * `objective`: the metric that the model was fitted to minimise.
with_parameter <- function(metric, objective) {
  if (!isTRUE(metric$loss %in% c("pinball", "tweedie")) || !is.null(metric$parameter)) {
    return(metric)
  }
  if (!identical(objective$loss, metric$loss)) {
    stop_featsift("metric", c(
      "{.val {metric$name}} takes its parameter from the model, which does not state one.",
      i = "Give it yourself, as in
           {.code {if (metric$loss == 'pinball') 'metric_pinball(0.9)' else 'metric_tweedie(1)'}}."
    ))
  }
  replace(objective, "name", metric$name)
}
