#' Test whether importances differ
#'
#' Compares each feature's importance between two models, two periods or two segments, with an
#' interval and a p-value for the difference. Given one result, it compares each feature with the
#' next in rank, which shows how much of the ranking could be chance.
#'
#' Two intervals that overlap can still belong to importances that clearly differ, above all when
#' both come from the same rows. So results on the same rows are *paired*: what those rows do to
#' both cancels out. They are recognised by having the same outcomes in the same order, the same
#' subjects or blocks of time, and a `reference` of the same size or none. Any other results are
#' taken as independent. The header says which. To compare two periods that share their subjects,
#' make one result with `subjects` and with the period as `by`, and compare its segments.
#'
#' For the pairing, a result keeps how 20 fixed blocks of its rows or subjects move each importance.
#' So a paired test has at most 19 degrees of freedom, and it needs neither the data nor the model.
#'
#' The test is about the two *fitted* models. The same learner, fitted again, would also differ a
#' little. `vignette("what-changed")` shows how to find a feature that has gone wrong, and how to
#' tell whether a new one is worth adding.
#'
#' @param first,second (`featsift_importance`; `second` may be `NULL`) Results of
#'   [permutation_importance()], [cv_importance()], [shapley_importance()] or
#'   [interaction_importance()], with the same metrics. Their rows may have been filtered. Features
#'   are matched by name, and so are the segments of `by`, unless each result has only one.
#' @return A tibble of class `featsift_comparison`, with a row for each feature and metric that both
#'   results have, the largest change in either direction first:
#'   * `first`, `second`: the two importances.
#'   * `difference`: `second - first`.
#'   * `std_error`, `conf_low`, `conf_high`: its standard error and its interval, at the
#'     `conf_level` of `first`.
#'   * `p_value`: the two-sided p-value for "no difference". It is not adjusted for the number of
#'     features; [stats::p.adjust()] does that.
#'
#'   With one result the rows are in order of rank, and `second` is the importance of the feature
#'   in the column `versus`.
#' @seealso [autoplot.featsift_comparison()]
#' @export
#' @examples
#' set.seed(1)
#' rows <- sample(rep(c("train", "old", "new"), length.out = nrow(quakes)))
#' parts <- split(quakes, rows)
#' fit <- lm(stations ~ ., parts$train)
#' before <- shapley_importance(fit, parts$old, "stations", threads = 1)
#'
#' # Which steps of the ranking are more than chance?
#' compare_importance(before)
#'
#' # Depth now comes in miles
#' parts$new$depth <- parts$new$depth / 1.609
#' after <- shapley_importance(fit, parts$new, "stations", reference = parts$old, threads = 1)
#' compare_importance(before, after)
compare_importance <- function(first, second = NULL) {
  check_given(first)
  one <- comparable_rows(first, "first")
  if (is.null(second)) {
    pairs <- neighbours_in_rank(one)
  } else {
    other <- comparable_rows(second, "second")
    check_same_measures(one, other, first, second)
    pairs <- same_features(one, other)
  }
  is_paired <- is.null(second) ||
    identical(attr(first, "influence")$rows, attr(second, "influence")$rows)
  conf_level <- attr(first, "conf_level")
  columns <- vctrs::vec_cbind(
    pairs$keys, infer_difference(pairs$first, pairs$second, is_paired, conf_level)
  )
  if (!is.null(second)) {
    cells <- distinct_ids(pairs$keys[names(pairs$keys) != "feature"])
    columns <- columns[order(cells, -abs(columns$difference), method = "radix"), ]
  }
  header <- c(
    Difference = if (is.null(second)) "the next in rank less this feature" else "second less first",
    First = if (!is.null(second)) describe_side(pairs$first),
    Second = if (!is.null(second)) describe_side(pairs$second),
    Rows = if (is_paired) "the same, so paired" else "not the same, so taken as independent",
    `Left out` = header_line(pairs$unmatched, "in one result only: "),
    Caution = if (anyNA(columns$p_value)) "No p-value where a result has none."
  )
  new_result(
    as.list(columns), "featsift_comparison", header,
    conf_level = conf_level, measures = attr(first, "measures")
  )
}

# A result's rows, with the `blocks` and the `df` that it keeps for each.
comparable_rows <- function(result, arg) {
  makers <- "an importance function such as permutation_importance()"
  check_result(result, "featsift_importance", makers, c("feature", "metric", "importance"), arg)
  if (isTRUE(attr(result, "format_version") < 3)) {
    stop_featsift("argument", c(
      "{.arg {arg}} was made before featsift 0.3.0, and lacks what a comparison needs.",
      i = "Compute it again."
    ))
  }
  stored <- attr(result, "influence") %||% stop_featsift(
    "argument", "{.arg {arg}} has lost its attributes: use the result as it was made."
  )
  names <- intersect(c("feature", "metric", "by"), names(stored))
  check_result(result, "featsift_importance", makers, c(names, "std_error", "baseline"), arg)
  keys <- function(from) list2DF(lapply(.subset(from, names), as.character))
  at <- vctrs::vec_match(keys(result), keys(stored))
  if (anyNA(at) || anyDuplicated(at) || !identical(result$std_error, stored$std_error[at])) {
    stop_featsift("argument", c(
      "{.arg {arg}} has rows that were renamed, changed or added from another result.",
      i = "Compare the results as they were made. Their rows may be filtered."
    ))
  }
  vctrs::data_frame(
    !!!lapply(stored[names], `[`, at), !!!.subset(result, c("importance", "std_error", "baseline")),
    df = stored$df[at], blocks = t(stored$blocks[, at, drop = FALSE])
  )
}

# Refuse results that measure different things.
check_same_measures <- function(one, other, first, second) {
  measures <- function(rows, result) {
    metrics <- unique(rows$metric)
    paste0(attr(result, "measures")[metrics], " (", metrics, ")", recycle0 = TRUE)
  }
  ours <- measures(one, first)
  theirs <- measures(other, second)
  if (!setequal(ours, theirs)) {
    stop_featsift("metric", c(
      "{.arg first} measures {.val {ours}}, but {.arg second} measures {.val {theirs}}.",
      i = "Make both with the same function and {.arg metrics}, or filter them to one metric."
    ))
  }
}

# The rows to compare: `first` and `second` from `comparable_rows()`, and the result's `keys`.
neighbours_in_rank <- function(rows) {
  cells <- distinct_ids(rows[intersect(c("metric", "by"), names(rows))])
  ranked <- order(cells, -rows$importance, method = "radix")
  has_next <- which(diff(cells[ranked]) == 0)
  if (length(has_next) == 0) {
    stop_featsift("argument", c(
      "{.arg first} has no two features to compare.",
      i = "Give another result as {.arg second}."
    ))
  }
  first <- vctrs::vec_slice(rows, ranked[has_next])
  second <- vctrs::vec_slice(rows, ranked[has_next + 1])
  keys <- first[intersect(c("metric", "by"), names(first))]
  keys <- vctrs::data_frame(feature = first$feature, versus = second$feature, keys)
  list(first = first, second = second, keys = keys)
}

# As `neighbours_in_rank()`, with the features and segments that are `unmatched`.
same_features <- function(first, second) {
  segments <- c(length(unique(first[["by"]])), length(unique(second[["by"]])))
  if (min(segments) == 0 && max(segments) > 1) {
    stop_featsift("argument", c(
      "Only one of {.arg first} and {.arg second} has segments.",
      i = "Give both the same {.arg by}, or keep the rows of one segment."
    ))
  }
  names <- c("feature", "metric", if (max(segments) > 1) "by")
  keys <- function(rows) list2DF(lapply(rows[names], as.character))
  at <- vctrs::vec_match(keys(first), keys(second))
  if (all(is.na(at))) {
    stop_featsift("argument", c(
      "{.arg first} and {.arg second} have no row in common.",
      i = "Features and segments are matched by name."
    ))
  }
  unmatched <- Map(function(one, other) {
    c(setdiff(one, other), setdiff(other, one))
  }, keys(first), keys(second))
  first <- vctrs::vec_slice(first, !is.na(at))
  list(
    first = first, second = vctrs::vec_slice(second, at[!is.na(at)]), keys = first[names],
    unmatched = unlist(unmatched, use.names = FALSE)
  )
}

# A result's segment and scores, in a few words.
describe_side <- function(rows) {
  segments <- unique(as.character(rows[["by"]]))
  if (length(segments) > 1) {
    return(paste(length(segments), "segments"))
  }
  scored <- rows[!duplicated(rows$metric), ]
  toString(c(segments, paste(scored$metric, sprintf("%.4g", scored$baseline))))
}
