# Results that were bound together, as by `dplyr::bind_rows()`, keep only the first one's
# attributes. Each row has its own `baseline`, so that shows which rows belong together.

importance_columns <- c(
  "feature", "metric", "by", "importance", "share", "std_error", "std_dev", "conf_low", "conf_high",
  "p_value", "first", "second",
  "baseline", "permuted", "predictability", "members"
)

# For an importance table that holds rows of several results, each one's `labels` (the columns that
# the user added), `metric`, `baseline` and number of `features`. `NULL` for any other result.
bound_parts <- function(result) {
  needed <- c("feature", "metric", "baseline")
  if (!inherits(result, "featsift_importance") || !all(needed %in% names(result))) {
    return(NULL)
  }
  columns <- .subset(result, TRUE)
  cell <- distinct_ids(columns[intersect(c("metric", "by"), names(columns))])
  part <- distinct_ids(list(cell, columns$baseline))
  if (max(part, 0) == max(cell, 0)) {
    return(NULL)
  }
  first <- match(seq_len(max(part)), part)
  is_label <- function(values) is.atomic(values) && identical(values, values[first][part])
  labels <- Filter(is_label, columns[setdiff(names(columns), setdiff(importance_columns, "by"))])
  list(
    labels = lapply(labels, `[`, first), metric = as.character(columns$metric[first]),
    baseline = columns$baseline[first], features = tabulate(part)
  )
}

# The lines that are printed above a result.
shown_header <- function(result) {
  parts <- bound_parts(result)
  if (is.null(parts)) {
    return(attr(result, "header"))
  }
  words <- c(lapply(unname(parts$labels), as.character), list(parts$metric))
  c(Score = toString(paste(do.call(paste, words), sprintf("%.4g", parts$baseline)), 300))
}
