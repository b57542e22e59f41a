# Build an importance result.
importance_result <- function(measured, inferred, data, groups, settings) {
  estimates <- measured$estimates
  about <- measured$about
  columns <- c(
    list(feature = names(groups)[estimates$group], metric = estimates$metric),
    if (!is.null(data$by)) list(by = estimates$by), inferred,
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
  repeats <- measured$repeats %||% estimates
  new_result(
    columns, "featsift_importance", importance_header(about, settings),
    engine = if (is.null(about$reason)) "native" else "predict", conf_level = settings$conf_level,
    repeats = if (is.finite(settings$times)) {
      c(columns[intersect(c("feature", "metric", "by"), names(columns))], list(
        baseline = t(as.matrix(repeats$baseline)[shown, , drop = FALSE]),
        permuted = t(repeats$permuted[shown, , drop = FALSE]),
        importance = t(repeats$changes[shown, , drop = FALSE]), folds = about$folds
      ))
    },
    tests = sum(columns$metric == columns$metric[1]),
    scores = about$scores[1:2, metrics, drop = FALSE], measures = about$measures[metrics],
    made_up_names = made_up_names(data$x),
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
