# Build an importance result from what `measure_importance()` returns.
# * `class`: a subclass. Its further columns are the table `estimates$extra`.
importance_result <- function(measured, data, groups, settings, class = NULL) {
  estimates <- measured$estimates
  about <- measured$about
  caution <- about$caution %||% if (any(estimates$df < 1)) {
    paste(
      "It takes 2 rows or subjects in the rarer class, or with an event, and for pr_auc",
      paste0(fewest_for_precision, ".")
    )
  }
  if (!is.null(about$caution) || about$held_out == "training") {
    estimates$df <- 0 * estimates$df
  }
  inferred <- infer_importance(estimates, settings$conf_level, about$is_refitted)
  columns <- c(
    list(feature = names(groups)[estimates$group], metric = estimates$metric),
    if (!is.null(data$by)) list(by = estimates$by),
    append(inferred, estimates$extra, after = 1),
    if (!is.null(settings$conditioning)) {
      list(predictability = settings$conditioning$predictability[estimates$group])
    },
    list(members = group_members(groups, data$names[data$columns])[estimates$group])
  )
  metrics <- names(settings$metrics) %||% colnames(about$scores)
  place <- match(columns$metric, metrics)
  shown <- order(place, estimates$by, -columns$importance, method = "radix")
  if (isTRUE(attr(groups, "is_default")) && length(dim(data$x)) == 2) {
    used <- columns$feature[rowSums(estimates$changes != 0, na.rm = TRUE) > 0]
    unused <- setdiff(data$names[outcome_copies(data)], used)
    shown <- shown[!columns$feature[shown] %in% unused]
  }
  columns <- lapply(columns, `[`, shown)
  keys <- columns[intersect(c("feature", "metric", "by"), names(columns))]
  of_shown <- function(values) t(as.matrix(values)[shown, , drop = FALSE])
  features <- data$names[data$columns]
  is_plain <- identical(unname(lengths(groups)), rep(1L, length(groups))) &&
    identical(names(groups), features[unlist(groups)])
  new_result(
    columns, c(class, "featsift_importance"), importance_header(about, settings, caution),
    engine = if (is.null(about$reason)) "native" else "predict", conf_level = settings$conf_level,
    repeats = if (is.finite(settings$times)) {
      c(keys, list(
        baseline = of_shown(estimates$baseline), permuted = of_shown(estimates$permuted),
        importance = of_shown(estimates$changes)
      ))
    },
    influence = c(keys, list(
      blocks = of_shown(estimates$blocks), df = estimates$df[shown], rows = about$rows_key,
      std_error = columns$std_error
    )),
    groups_members = if (!is_plain) lapply(groups, function(members) features[members]),
    tests = sum(columns$metric == columns$metric[1]),
    scores = about$scores[, metrics, drop = FALSE], measures = about$measures[metrics],
    made_up_names = made_up_names(data$x), by_kind = attr(data$by, "kind"),
    regions = group_regions(groups, data$x)
  )
}

# Each group's columns, comma-separated.
group_members <- function(groups, features) {
  if (all(lengths(groups) == 1)) {
    return(features[unlist(groups, use.names = FALSE)])
  }
  vapply(unname(groups), function(columns) paste(features[columns], collapse = ", "), "")
}
