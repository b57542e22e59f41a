#' Importance across folds, with no test set
#'
#' Cuts the rows into folds. For each fold it fits a model on the other rows and measures importance
#' on the fold's own, so that every row is scored by a model that never saw it. The results are
#' pooled into one table.
#'
#' # What is estimated
#'
#' [permutation_importance()] describes one fitted model. This function describes the *learner*, the
#' recipe that makes a model: it estimates the mean importance over the models that the learner
#' would give on samples of this size.
#'
#' With `method = "permute"` a feature is shuffled among the fold's rows, which shows how much the
#' model relies on it. With `"drop"` the model is fitted again without the feature, which shows how
#' much is lost when other features may stand in for it. That takes one fit per feature and fold. A
#' model with no feature left is a constant guess. Fix settings that depend on the number of
#' columns, such as a forest's `mtry`, or their change will count as importance. Dropping
#' a noise feature from a forest gave an interval above 0 in 7 to 10% of simulated data sets.
#'
#' # Intervals
#'
#' The variance is pooled from the influence of the held-out rows, as in [permutation_importance()].
#' It is then doubled, because each row also trains the models of the other folds. A weak feature's
#' importance grows with the square of its effect, so an interval reaches further up than down.
#' `vignette("methods-and-speed")` has the formula, and how often the intervals cover the truth.
#'
#' # Parallel work
#'
#' Under a [future::plan()] the folds are spread over its workers, with the result of a serial run.
#' Each process holds one fold's model at a time.
#'
#' @param learner (any) What to fit: a `function(x, y)` that returns a fitted model or a
#'   `function(new_data)`; [learner_ridge()]; a parsnip model; a workflow; or an mlr3 learner. A
#'   function gets classes as a factor, and `weights` if it has an argument of that name.
#' @param x (`data.frame`, `matrix`, `dgCMatrix` or `array`) The features. A column that repeats the
#'   outcome is left out, and so is one that `subjects` names, except for a workflow. It may be left
#'   out if `folds` is an rsample object.
#' @param y (vector, `Surv` or `character`) The outcome, or the name of its column in `x`. A
#'   workflow knows its own.
#' @param folds (`integer(1)`, `list` or rsample object) The number of folds, which are balanced by
#'   class or event and keep `subjects` whole; a list with the held-out row numbers of each fold; or
#'   an rsample object made from the same rows.
#' @param repeats (`integer(1)`) How often a number of `folds` is dealt anew.
#' @param method (`character(1)`) `"permute"` or `"drop"`.
#' @param predict_fn (`NULL` or `function(object, new_data)`) How to call what `learner` returns.
#' @param weights (`NULL` or `numeric`) Case weights for the metrics and, if it takes them, for the
#'   learner.
#' @inheritParams permutation_importance
#' @return A table like that of [permutation_importance()]. `baseline` is the mean score of the
#'   folds, and `std_dev` the spread over all folds and shuffles, which [permutation_repeats()]
#'   lists.
#' @seealso [selected_features()], [autoplot.featsift_importance()]
#' @export
#' @examples
#' set.seed(1)
#' linear <- function(x, y) lm(y ~ ., data = cbind(x, y))
#' cars <- mtcars[c("mpg", "wt", "hp", "drat")]
#' cv_importance(linear, cars, "mpg", threads = 1)
#' cv_importance(linear, cars, "mpg", method = "drop", threads = 1)
cv_importance <- function(learner, x, y, ..., folds = 5, repeats = 1, method = c("permute", "drop"),
                          predict_fn = NULL, metrics = NULL, groups = NULL, times = 10,
                          strata = NULL, subjects = NULL, by = NULL, conditional = FALSE,
                          weights = NULL, event = NULL, eval_time = NULL, conf_level = 0.95,
                          engine = c("auto", "native", "predict"), batch_size = NULL,
                          threads = NULL) {
  check_no_dots(...)
  learner <- as_learner(learner)
  method <- check_choice(method, c("permute", "drop"))
  given <- learner_inputs(learner, if (!missing(x)) x, if (!missing(y)) y, folds)
  learner <- given$learner
  given <- model_inputs(NULL, given$x, given$y)
  data <- sift_data(given$x, given$y, NULL, weights, strata, subjects, allow_array = TRUE, by = by)
  wanted <- learner$task %||% if (is.null(event)) metrics_task(as_metrics(metrics))
  data <- learner_data(data, learner, wanted, if (names_columns(subjects, data$x)) subjects)
  groups <- data_groups(groups, data)
  settings <- importance_settings(
    data, groups, predict_fn, metrics, if (method == "drop") 1 else times, event, conf_level,
    engine, batch_size, threads, eval_time
  )
  folds <- resample_folds(folds, data, repeats)
  # A fold has few subjects, so many of its pairs would be of one, and those tell nothing.
  data$kin <- if (method == "permute" && is.null(data$strata)) data$subjects
  check_importance_folds(folds, data, method, settings)
  if (method == "drop" && !isFALSE(conditional)) {
    stop_featsift("argument", c(
      "{.arg conditional} changes the shuffles, and {.code method = \"drop\"} makes none.",
      i = "Use one or the other: both measure what a feature adds to the rest."
    ))
  }
  settings$conditioning <- fit_conditioning(conditional, data, groups, settings)
  progress <- start_progress("Fitting and scoring")
  by_fold <- warn_once(measure_folds(learner, data, folds, groups, method, settings, progress))
  pooled <- pool_folds(by_fold, method)
  inferred <- infer_importance(pooled$estimates, settings$conf_level)
  inferred$std_dev <- apply(pooled$repeats$changes, 1, stats::sd, na.rm = TRUE)
  importance_result(pooled, inferred, data, groups, settings)
}

# Refuse folds in which importance cannot be measured.
check_importance_folds <- function(folds, data, method, settings) {
  if (method == "drop" && (length(dim(data$x)) > 2 || !is.null(data$strata))) {
    stop_featsift("argument", c(
      "{.code method = \"drop\"} takes columns out of a table, so it has no use for an array or for
       {.arg strata}.",
      i = "Use {.code method = \"permute\"}."
    ))
  }
  kin <- data$kin
  if (!is.null(kin) && is.infinite(settings$times)) {
    stop_featsift("argument", "With {.arg subjects}, give {.arg times} as a number of shuffles.")
  }
  is_small <- function(fold) length(unique((kin %||% data$rows)[fold$held_out])) < 2
  number <- Position(is_small, folds)
  if (!is.na(number)) {
    stop_featsift("folds", c(
      "Fold {number} holds out only one {if (is.null(kin)) 'row' else 'subject'}, which leaves no
       other to compare it with.",
      i = "Use fewer {.arg folds}."
    ))
  }
}
