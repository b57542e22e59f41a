#' Shares of a model's skill that add up
#'
#' Splits a model's gain over its mean prediction among the features, so that the parts add up to
#' the whole. Use it to say how much of the explained variance each feature accounts for or, with
#' [compare_importance()], which feature made a model worse.
#'
#' Imagine that the model learns a row's features one at a time. It starts with its mean prediction
#' and ends with its real one, and each feature on the way saves some loss. How much depends on what
#' came before. A feature's *Shapley share* is what it saves on average over all orders.
#'
#' # `method = "permute"`
#'
#' This works for any model, and never fits it again. The features that are not yet known take their
#' values from other rows, the *donors*, and the prediction is averaged over those. The method is
#' known as SAGE (Covert, Lundberg and Lee, 2020). As for [permutation_importance()], use rows that
#' the model was not trained on, a forest that kept its in-bag counts, or the result of
#' [cross_fit()].
#'
#' In each of `times` repeats, every row gets its own random order and the reverse of it, each with
#' eight donors. The noise from that sampling is `std_dev / sqrt(times)`, and `std_error` includes
#' it. Under `"r2"`, `"mse"` and `"brier"` the estimate has no bias. Under other metrics so few
#' donors bring a small one.
#'
#' The native engine finds all steps of an order in one descent of each tree, so its time hardly
#' grows with the number of features. A linear model with no link, and no interaction between
#' groups, has exact shares under `"r2"` and `"mse"`, and `times` is not used. Kernel machines,
#' networks and the predict engine take `16 * times` predictions for each row and group, so for a
#' slow model use fewer rows or larger groups. A future plan is not used.
#'
#' # `method = "drop"`
#'
#' This is for a model from [lm()]. It fits the model again with every subset of its terms, and
#' splits the R squared of those fits. That is the method of Lindeman, Merenda and Gold, often
#' called LMG. It asks what the *data* say, where `"permute"` asks what *this model* uses:
#' correlated terms share the credit for what they have in common, even if one has a coefficient of
#' 0. No share is negative.
#'
#' Leave out `x` and `y` to use the model's own rows and weights. A factor or a spline is one term,
#' and `groups` takes the terms' names. An interaction may enter before its main effects, so its
#' share depends on how they are centred and coded; put them in one group to avoid that. Up to 20
#' terms or groups are exact. With more, each of `times` repeats samples some orders.
#'
#' R squared rises by chance with every coefficient, so even noise has a share above 0. `conf_low`
#' and `p_value` allow for that, as the adjusted R squared does.
#'
#' # Reading the shares of `"permute"`
#'
#' * They sum to the model's score less that of its mean prediction over the donors. Under `"r2"`
#'   that is nearly the model's R squared. With an `offset` the mean prediction is itself sampled.
#'   Labels have no mean, so a model that gives only those starts from a random donor's label.
#' * A feature that the model ignores gets exactly 0, even if it could predict the outcome.
#' * A share is *negative* if the model does worse for knowing the feature. A small one is noise
#'   that the model has fitted. A large one means that the feature misleads it, as when its units
#'   changed. It can also be the price of a correction: of two correlated features with opposite
#'   effects, one may only help once the other is known.
#' * `share` is a fraction of the sum. It can be above 1 where others are negative. If the sum is
#'   negative, the model is worse than its mean prediction, and `share` is a fraction of that loss.
#'
#' @inheritParams permutation_importance
#' @param method (`character(1)`) `"permute"` for any model, or `"drop"` for a linear one.
#' @param metrics (`NULL`, `character`, metric or `list`) Built-in metrics that are a mean over
#'   rows: `"r2"`, `"mse"`, `"mae"`, `"deviance"`, `"pinball"`, `"brier"`, `"log_loss"` or
#'   `"accuracy"`. The default is `"r2"` for numbers, `"brier"` for probabilities, and `"accuracy"`
#'   for labels. Survival times need `eval_time`, and are scored by `"brier"`.
#' @param groups (`NULL`, `list`, `character` or `function(x)`) As for [permutation_importance()],
#'   but no two may overlap. A group's columns become known together. Columns in no group form one
#'   more, `"(other)"`, so that the shares still add up.
#' @param times (`integer(1)`) The effort: four times as many halve the sampling noise. The default
#'   keeps that noise at about a third of `std_error` or less.
#' @param reference (`NULL` or a table like `x`) The rows that donors come from, by default those of
#'   `x`. Give last month's rows to find a column that has since gone wrong. A model that has got
#'   worse is then a finding, and raises no warning or error.
#' @param weights (`NULL` or `numeric`) Case weights, which also set each row's chance to be a
#'   donor. Rows of weight 0 are left out.
#' @param batch_size (`NULL` or `integer(1)`) The most rows that the model sees at once.
#' @return A tibble of class `featsift_importance`, as from [permutation_importance()]:
#'   * `importance`: the feature's part of the gain, in the metric's units.
#'   * `share`: that part as a fraction. It sums to 1 for each metric and segment.
#'   * `std_error`, `conf_low`, `conf_high`, `p_value`: for `importance`.
#'   * `std_dev`: the spread of `importance` from one repeat to the next; `NA` if it is exact.
#'   * `baseline`, `permuted`: the model's score, and that score without the feature's part.
#' @seealso [compare_importance()], `vignette("what-changed")`
#' @references Covert, I., Lundberg, S. and Lee, S.-I. (2020). Understanding global feature
#'   contributions with additive importance measures. *NeurIPS*, 33.
#' @export
#' @examples
#' set.seed(1)
#' cars <- mtcars[c("mpg", "wt", "hp", "qsec")]
#' folds <- cross_fit(lm(mpg ~ wt * hp + qsec, cars), cars, "mpg")
#' shares <- shapley_importance(folds, threads = 1)
#' shares
#' sum(shares$importance)
#'
#' # The variance that each term of a linear model accounts for
#' shapley_importance(lm(Fertility ~ ., swiss), method = "drop", threads = 1)
shapley_importance <- function(object, x, y, ..., method = c("permute", "drop"), data = NULL,
                               predict_fn = NULL, metrics = NULL, groups = NULL, times = 12,
                               subjects = NULL, time_index = NULL, by = NULL, reference = NULL,
                               weights = NULL, offset = NULL, event = NULL, eval_time = NULL,
                               conf_level = 0.95, engine = c("auto", "native", "predict"),
                               batch_size = NULL, threads = NULL) {
  check_no_dots(...)
  check_given(object)
  method <- check_choice(method, c("permute", "drop"))
  times <- check_count(times, max = size_limits$repeats)
  if (method == "drop") {
    check_unused_by_drop(predict_fn, reference, offset, event, eval_time)
    design <- linear_design(
      object, if (!missing(x)) x, if (!missing(y)) y, data, weights,
      subjects = subjects, by = by, time_index = time_index
    )
    return(drop_importance(
      design, groups,
      metrics = metrics, times = times, conf_level = conf_level, threads = threads
    ))
  }
  given <- model_and_data(
    object, if (!missing(x)) x, if (!missing(y)) y, data,
    weights = weights, subjects = subjects, by = by, time_index = time_index, offset = offset
  )
  data <- given$data
  groups <- whole_groups(data_groups(groups, data), data$names[data$columns])
  settings <- importance_settings(
    data, groups, predict_fn, metrics, times, event, eval_time, conf_level, engine, batch_size,
    threads,
    reference = reference, subjects = subjects, time_index = time_index
  )
  check_share_metrics(settings$metrics, data$y)
  progress <- start_progress("Sharing out")
  measured <- warn_once(measure_shares(given$model, data, groups, settings, progress))
  importance_result(measured, data, groups, settings)
}

check_unused_by_drop <- function(predict_fn, reference, offset, event, eval_time) {
  given <- names(Filter(Negate(is.null), as.list(environment())))
  if (length(given) > 0) {
    stop_featsift("argument", c(
      "{.code method = \"drop\"} fits the model again, and has no use for {.arg {given}}.",
      i = "Leave {cli::qty(given)}{?it/them} out, or use {.code method = \"permute\"}."
    ))
  }
}
