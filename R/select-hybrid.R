#' Rank features, then keep as many as help
#'
#' Hybrid ranking orders the features, validates a learner on the best 1, 2, ... of them, and keeps
#' the smallest number that does about as well as any.
#'
#' To validate, the rows are split into folds. The learner predicts each fold after it was fitted on
#' the other rows, and the features are ranked again on those rows alone. A ranking that has seen
#' the held-out rows makes pure noise look predictive when there are many features. The selected
#' features are the top ones of the ranking on all rows.
#'
#' The printed score comes from a search over many tries, so it is too good: on noise it can beat
#' the constant guess beside it, which is the training rows' mean or class shares. [cv_selection()]
#' gives an honest score.
#'
#' The default rankings score one feature at a time, so they keep near copies of a strong feature.
#' `ranking = "forward"` avoids those and gives a smaller panel. Neither sees a feature that helps
#' only through an interaction; [select_boruta()] does.
#'
#' Call [set.seed()] first for repeatable folds. Under a [future::plan()], refits and a `ranking`
#' function are spread over its workers, with the same result as a serial run.
#'
#' @section Rankings:
#' * `NULL` ranks classes by the score of [select_distance()], and numbers by the absolute
#'   correlation. A factor, or a feature with missing values, gets the correlation that would be as
#'   unlikely by chance in a complete numeric feature, so many levels or few values are no help.
#' * `"forward"` adds one feature after another: that which most lowers the squared error of
#'   [learner_ridge()] together with those before it. Its score is the share of the outcome's
#'   variance that the feature then explained or, past the largest size, would explain next. A
#'   factor's levels are judged one by one, less what chance gives them. It uses the learner's
#'   penalty if that is fixed, and otherwise a tenth of the number of rows or of features,
#'   whichever is less.
#' * A `function(x, y)` returns one number per column, larger is better, or one of the results
#'   below. It is run inside each fold.
#' * A result of a selector or of [permutation_importance()] (its first metric) is the same in every
#'   fold, so make it from other rows. Features that it lacks come last.
#'
#' For survival times, both built-in rankings and [learner_ridge()] use each row's log-rank score as
#' the outcome: its event (1 or 0) minus the number of events expected by its time.
#'
#' @inheritSection select_variance Features
#' @inheritSection select_variance Limits
#' @inheritParams select_distance
#' @param y The outcome, or the name of a column of `x`. A factor, text or logicals mean classes.
#'   So do exactly two distinct numbers, unless `metric` or `learner` is for regression, and other
#'   whole numbers if either is for classes. It may be a right-censored [survival::Surv()]. Rows
#'   where it is missing or infinite are left out, and so is a column of `x` that repeats it.
#' @param ranking How to order the features: `NULL`, `"forward"`, a function or a result. See below.
#' @param learner [learner_ridge()], which validates all sizes at once; or a learner that is
#'   refitted for each size and fold: a parsnip model, a workflow, an mlr3 learner, or a
#'   `function(x, y)`. That function returns a fitted model or a `function(new_data)`, which gives
#'   numbers, classes, class probabilities with a named column per class, or for survival a risk.
#'   With a workflow, only its predictors are candidates.
#' @param folds The number of folds, among which each class, or the survival events, are shared out
#'   evenly; a list with one vector of held-out row numbers per fold; or an rsample object made from
#'   the same rows in the same order.
#' @param metric One metric, as in [permutation_importance()]. The default is `"rmse"` for numbers,
#'   `"concordance"` for survival, and `"brier"` for classes, or `"accuracy"` if the learner gives
#'   only labels.
#' @param sizes (`NULL` or `integer`) The numbers of features to try. `NULL` goes up to all
#'   features, or to 50 with the forward ranking. [learner_ridge()] tries every size, and another
#'   learner up to 25 sizes on a geometric scale.
#' @param rule Which size to take:
#'   * `"paired"`: the smallest that is not clearly worse than the best. The two are compared fold
#'     by fold, and the mean difference must be within half its standard error. Under a built-in
#'     metric, each feature is first charged 0.25 / rows of the loss (the distance from a perfect
#'     score), so that a long run of slight gains does not make the best size large. A loss below a
#'     thousandth of a constant guess's counts as perfect.
#'   * `"best"`: that with the best mean metric, and the smaller on a tie.
#'   * `"one_se"`: the smallest whose mean is within one standard error of the best mean. That error
#'     also holds how much the folds differ, so this keeps the fewest. It needs two folds.
#' @param keep The names, or column numbers, of features that are always selected. They are ranked
#'   first, and count towards the size.
#' @param subjects A vector or a column name that says which rows belong together, such as a
#'   patient's visits. They stay in one fold, and a named column is no feature.
#' @inherit select_variance return
#' @family selectors
#' @seealso [hybrid_path()] for the validation curve, [cv_selection()], [selected_features()],
#'   [autoplot.featsift_selection()]
#' @export
#' @examples
#' set.seed(1)
#' result <- select_hybrid(mpg ~ ., data = mtcars)
#' result
#' autoplot(result)
#'
#' # A small panel that must hold the horsepower.
#' select_hybrid(mpg ~ ., data = mtcars, ranking = "forward", keep = "hp")
#'
#' # Any learner.
#' linear <- function(x, y) lm(y ~ ., data = cbind(x, y))
#' select_hybrid(mtcars, "mpg", learner = linear, sizes = 1:4)
select_hybrid <- function(x, y, ..., data = NULL, ranking = NULL, learner = learner_ridge(),
                          folds = 5, metric = NULL, sizes = NULL,
                          rule = c("paired", "best", "one_se"), keep = NULL, subjects = NULL,
                          threads = NULL) {
  check_no_dots(...)
  rule <- check_choice(rule, c("paired", "best", "one_se"))
  threads <- resolve_threads(threads)
  metrics <- as_metrics(metric, "metric")
  if (length(metrics) > 1) {
    stop_featsift("metric", "{.arg metric} must be one metric, not {length(metrics)}.")
  }
  given <- learner_inputs(as_learner(learner), if (!missing(x)) x, if (!missing(y)) y, folds, data)
  learner <- given$learner
  data <- fitting_data(given$x, given$y, given$data, subjects, learner, metrics)
  plan <- hybrid_plan(data, learner, folds, metrics, sizes, keep, check_ranking(ranking))
  if (rule == "one_se" && length(plan$folds) < 2) {
    stop_featsift("folds", "{.code rule = \"one_se\"} needs at least 2 {.arg folds}.")
  }
  ridge <- if (plan$is_ridge) ridge_plan(plan, threads)

  ranked <- rank_in_folds(ranking, plan, threads)
  orders <- lapply(ranked$orders[-1], `[`, seq_len(max(plan$sizes)))
  progress <- start_progress("Validating")
  validated <- if (plan$is_ridge) {
    validate_ridge(ridge, orders, threads, progress)
  } else {
    validate_refits(plan, orders, threads, progress)
  }
  path <- summarise_path(validated, plan$sizes, rule, length(data$rows))

  rank <- order(ranked$orders[[1]])
  # A built-in ranking gives no score only to a feature that can be of no use.
  is_useless <- !is.function(ranking) & !is_ranked_result(ranking) & is.na(ranked$score)
  new_selection(
    data, ranked$score,
    selected = rank <= path$size[path$chosen] & (!is_useless | rank <= length(plan$keep)),
    class = "featsift_hybrid",
    header = c(
      Task = describe_task(data), Ranking = ranked$label, Learner = validated$label,
      describe_validation(path, validated$guess, length(plan$folds), validated$tries)
    ),
    path = path, score_name = ranked$score_name, chance = ranked$chance, ridge = validated$ridge,
    sort_by = list(rank)
  )
}

# The header's lines on the chosen size's score.
# * `folds`, `tries`: how many folds there were, and how many sizes and penalties.
describe_validation <- function(path, guess, folds, tries) {
  c(
    Validation = paste0(
      path$metric[[1]], " ", signif(path$estimate[path$chosen], 4), " in ", folds,
      if (folds == 1) " fold" else " folds", "; a constant guess ", signif(guess, 4)
    ),
    Caution = if (tries > 1) {
      paste("the best of", format_count(tries), "tries, so too good; see cv_selection()")
    }
  )
}
