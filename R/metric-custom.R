#' Make a metric of your own
#'
#' Wraps a function so that it can stand in `metrics` beside the built-in ones. It is computed from
#' the same predictions, in R. Its confidence interval comes from computing it again on 20
#' subsets of the rows, so `fn` must use only its arguments. It does not take `times = Inf`.
#'
#' @param fn (`function(truth, estimate)`) Returns one number. To use case weights it needs a third
#'   argument named `weights`.
#' @param name (`character(1)`) The name that results show.
#' @param direction (`character(1)`) Whether a good model has a low or a high value. A metric that
#'   would rate a constant guess above perfect predictions is an error.
#' @param type (`character(1)`) What `fn` receives:
#'   * `"numeric"`: numbers, or matrices for several outputs. For a survival outcome, the
#'     `Surv` object and a risk, which is higher for an earlier event.
#'   * `"class"`: two factors with the same levels.
#'   * `"prob"`: a factor, and the probability of `event` for two classes or a matrix with one
#'     column per level for more.
#'   * `"rank"`: as `"prob"`, for a metric that uses only the order of the values. It also takes
#'     scores that are no probabilities.
#' @return An object for the `metrics` argument of [permutation_importance()] or the `metric`
#'   argument of [select_hybrid()].
#' @export
#' @examples
#' worst <- custom_metric(function(truth, estimate) max(abs(truth - estimate)), "max_error")
#' fit <- lm(mpg ~ wt + hp, data = mtcars)
#' permutation_importance(fit, mtcars[c("wt", "hp")], mtcars$mpg, metrics = list("rmse", worst))
custom_metric <- function(fn, name, direction = c("minimize", "maximize"),
                          type = c("numeric", "class", "prob", "rank")) {
  check_given(fn)
  check_given(name)
  if (!is.function(fn)) {
    stop_argument(fn, "fn", "a function of `truth` and `estimate`")
  }
  check_metric_name(name)
  takes_weights <- "weights" %in% names(formals(args(fn)))
  needs <- c(numeric = "numbers", class = "labels", prob = "probabilities", rank = "ranks")
  new_metric(
    name, check_choice(direction, c("minimize", "maximize")),
    needs[[check_choice(type, names(needs))]],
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
