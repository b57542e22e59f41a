#' Which pairs of features act together
#'
#' Two features *interact* if the effect of one depends on the other. For each pair, this takes
#' their joint effect out of the predictions, leaves what each does alone, and reports how much worse
#' the metric gets. So a pair scores only if its joint effect helps on rows that the model has not
#' seen, and not if the model has made it up from noise. Use such rows, a forest that kept its in-bag
#' counts, or the result of [cross_fit()].
#'
#' # The joint effect
#'
#' Give a row another value of the first feature, of the second, and of both. If the two effects
#' just add up, then `f(row) - f(first changed) - f(second changed) + f(both changed)` is 0. The
#' mean of this difference over `times` pairs of values is the row's joint effect. The values are
#' evenly spaced quantiles of each feature, paired at random, and the same for all rows.
#'
#' Where two features are correlated, part of that can also be written as a curve in the first plus
#' a curve in the second. A model without the interaction could keep this part, so it is found by
#' least squares on broken lines, without `y`, and stays in the predictions.
#'
#' A pair that shares no path of a tree and no term of a linear model is exactly 0, and the native
#' engine makes no predictions for it. A negative importance means that the model would be better
#' without the joint effect. The interval and the p-value are those of [permutation_importance()],
#' for this fitted model. An interaction that the model has not learnt is not found.
#'
#' # The scale
#'
#' Effects that add up on one scale do not on another. featsift uses the scale on which the model
#' adds up its terms or trees: log-odds for a logistic regression or a boosted classifier, logarithms
#' for a model of counts, and the predictions themselves for a forest. If it can't read the model,
#' it takes log-odds for probabilities and the logarithm of the cumulative hazard for chances of
#' survival, unless some are exactly 0 or 1. The header names the scale, and `link` sets it. The
#' metric is always that of the predictions.
#'
#' @inheritParams permutation_importance
#' @param x (`data.frame`, `matrix`, `dgCMatrix` or `formula`) The features, or a formula with
#'   `data`.
#' @param features (`NULL`, `character` or `featsift_importance`) The features or `groups` whose
#'   pairs are measured: their names, or an importance result, whose ten best are taken. The default
#'   is the ten with the highest permutation importance.
#' @param metrics (`character`, metric or `list`) As in [permutation_importance()], but each must be
#'   a mean over rows, as `"rmse"`, `"r2"`, `"brier"` and `"log_loss"` are. Survival times need
#'   `eval_time`.
#' @param groups (`NULL`, `list`, `character` or `function(x)`) As in [permutation_importance()].
#'   Pairs are then of groups, which must not overlap.
#' @param times (`integer(1)`) How many pairs of values the joint effect is averaged over.
#' @param link (`NULL` or `character(1)`) The scale on which effects should add up, as named in
#'   [stats::make.link()]. See "The scale".
#' @return A tibble of class `featsift_interactions`, with one row per pair and metric, best first.
#'   It has the columns of [permutation_importance()], where `feature` is a name such as `"a:b"`,
#'   `permuted` is the metric without the joint effect, and `std_dev` is `NA`. `first` and `second`
#'   name the two features. [selected_features()] gives the columns of the pairs that matter.
#' @seealso [autoplot.featsift_interactions()], [feature_effects()],
#'   `vignette("effects-and-interactions")`
#' @export
#' @examples
#' set.seed(1)
#' fit <- lm(mpg ~ wt * hp + wt * qsec, data = mtcars)
#' models <- cross_fit(fit, mpg ~ wt + hp + qsec, data = mtcars, threads = 1)
#' interaction_importance(models, threads = 1)
interaction_importance <- function(object, x, y, ..., features = NULL, data = NULL,
                                   predict_fn = NULL, metrics = NULL, groups = NULL, times = 16,
                                   link = NULL, subjects = NULL, time_index = NULL, by = NULL,
                                   weights = NULL, offset = NULL, event = NULL, eval_time = NULL,
                                   conf_level = 0.95, engine = c("auto", "native", "predict"),
                                   batch_size = NULL, threads = NULL) {
  check_no_dots(...)
  check_given(object)
  times <- check_count(times, max = size_limits$repeats)
  link <- if (!is.null(link)) check_choice(link, names(family_links))
  given <- model_and_data(
    object, if (!missing(x)) x, if (!missing(y)) y, data,
    weights = weights, subjects = subjects, by = by, time_index = time_index, offset = offset
  )
  data <- given$data
  check_one_table(data$x)
  groups <- pairable_groups(features, groups, data)
  # The predictions without a joint effect are scored once, whatever `times` is.
  settings <- importance_settings(
    data, groups, predict_fn, metrics, 1, event, eval_time, conf_level, engine, batch_size, threads
  )
  check_row_means(
    settings$metrics, "{.fn interaction_importance}",
    "Use one such as {.val rmse} or {.val brier}. For survival times, give {.arg eval_time}."
  )
  progress <- start_progress("Measuring pairs")
  warn_once({
    if (is.null(features) && length(groups) > top_features) {
      groups <- most_important(given$model, data, groups, settings, progress)
    }
    pairs <- round_robin(length(groups))
    measured <- measure_interactions(given$model, data, groups, pairs, times, link, settings, progress)
  })
  importance_result(measured, data, pair_groups(groups, pairs), settings, "featsift_interactions")
}

# The groups that may be paired.
pairable_groups <- function(features, groups, data) {
  if (inherits(features, "featsift_importance")) {
    if (!is.null(groups)) {
      stop_featsift("argument", "Give {.arg groups} or a result as {.arg features}, not both.")
    }
    groups <- ranked_groups(features)
    # The members of pairs are paired anew.
    groups <- if (inherits(features, "featsift_interactions")) unique(unlist(groups)) else groups
    groups <- utils::head(groups, top_features)
    features <- NULL
  }
  groups <- data_groups(groups, data)
  if (!is.null(features)) {
    groups <- groups[match_columns(check_feature_names(features), names(groups))]
  } else if (isTRUE(attr(groups, "is_default"))) {
    groups <- groups[!data$columns %in% outcome_copies(data)]
  }
  columns <- unlist(groups, use.names = FALSE)
  if (length(groups) < 2) {
    stop_featsift("argument", "A pair needs two {.arg features} or {.arg groups}, but there is one.")
  }
  if (anyDuplicated(columns)) {
    stop_featsift("groups", c(
      "{.field {data$names[data$columns][unique(columns[duplicated(columns)])]}} {?is/are} in
       several {.arg groups}, so their effects can't be told apart.",
      i = "Put each column in one group at most."
    ))
  }
  if (!is.null(features)) check_limit(choose(length(groups), 2), "repeats", "features")
  groups
}

# The groups with the highest permutation importance under the first metric, best first.
most_important <- function(model, data, groups, settings, progress) {
  settings[c("metrics", "times")] <- list(settings$metrics[1], 4L)
  data["by"] <- list(NULL)
  # Rows that are left out are reported when the pairs are measured.
  measured <- suppressMessages(measure_importance(model, data, groups, settings, progress))
  groups[utils::head(order(-rowMeans(measured$estimates$changes)), top_features)]
}

# All pairs of `count` groups, as a matrix with a column for each. They come in rounds in which no
# group appears twice, since the native engine takes such pairs down the trees together.
round_robin <- function(count) {
  pairs <- utils::combn(count, 2)
  odd <- count - 1 + count %% 2
  # With an even count, the last group meets the one that a round would leave over.
  partners <- ifelse(pairs[2, ] > odd, pairs[1, ], pairs[2, ])
  pairs[, order((pairs[1, ] + partners) %% odd), drop = FALSE]
}

# Each pair as one group.
pair_groups <- function(groups, pairs) {
  both <- Map(c, groups[pairs[1, ]], groups[pairs[2, ]])
  rlang::set_names(both, paste(names(groups)[pairs[1, ]], names(groups)[pairs[2, ]], sep = ":"))
}
