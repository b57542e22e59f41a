# Check what the user gave any verb, with no copy of `x`. Returns a list:
# * `x` (`data.frame`, `matrix`, `dgCMatrix` or `array`): all the user's rows and columns.
# * `names` (`character`): its columns, or an array's cells. `columns` (`integer`): the positions
#   of those that are features, which the outcome is not.
# * `keys` (`character`): the columns that were named as `strata` or `subjects`.
# * `may_repeat` (`logical(1)`): whether `y` came apart from `x`, so that `x` may hold it too.
# * `rows` (`integer`): the rows in use; `row_count`: how many the user gave.
# * For the rows in use: `y` from `plain_outcome()`, `weights`, `strata` and `subjects` as codes
#   from 1, and `by` as a factor. Each may be `NULL`.
#
# Arguments:
# * `y`: the outcome's values, its column names, a formula, or `NULL`.
sift_data <- function(x, y, data = NULL, weights = NULL, strata = NULL, subjects = NULL,
                      has_outcome = TRUE, allow_array = FALSE, by = NULL) {
  parts <- split_outcome(x, y, data, allow_array)
  if (has_outcome && is.null(parts$y)) {
    stop_featsift("argument", c(
      "The outcome is missing.",
      i = "Give {.arg y} as a vector or a column name, or put it on the left of a formula."
    ))
  }
  check_orientation(parts$x, parts$y)
  count <- nrow(parts$x)
  names <- feature_names(parts$x)
  source <- parts$source %||% parts$x
  data <- list(
    x = parts$x, names = names, columns = which(!seq_along(names) %in% parts$outcome_columns),
    keys = unlist(Filter(function(key) names_columns(key, source), list(strata, subjects))),
    may_repeat = isTRUE(parts$may_repeat), rows = seq_len(count), row_count = count,
    y = if (has_outcome) plain_outcome(parts$y, count), weights = check_weights(weights, count),
    strata = stratum_codes(strata, source), subjects = row_codes(subjects, source, "subjects"),
    by = row_segments(by, source)
  )
  check_has_columns(data$columns)
  if (has_outcome) {
    data <- drop_rows(data, is_unusable_row(data$y), "outcome")
  }
  drop_rows(data, data$weights == 0)
}

# Find the table and the outcome among the forms in which they can come.
split_outcome <- function(x, y, data, allow_array) {
  if (rlang::is_formula(x) && (is.null(y) || is.null(data))) {
    return(c(split_formula(x, data %||% y), list(source = data %||% y)))
  }
  if (!is.null(data)) {
    stop_featsift("argument", "Give either a formula and {.arg data}, or {.arg x} and {.arg y}.")
  }
  if (rlang::is_formula(y)) {
    return(c(split_formula(y, x), list(source = x)))
  }
  check_table(x, allow_array)
  if (!names_columns(y, x)) {
    return(list(x = x, y = y, may_repeat = TRUE))
  }
  outcome <- match_columns(y, column_names(x))
  values <- lapply(rlang::set_names(outcome, y), pull_column, x = x)
  y <- if (length(y) == 1) values[[1]] else vctrs::new_data_frame(values)
  list(x = x, y = y, outcome_columns = outcome)
}

# Refuse data with no feature.
check_has_columns <- function(columns) {
  if (length(columns) == 0) {
    stop_featsift("data", "{.arg x} has no feature besides the outcome.")
  }
}

# Leave rows out of a data set: the one place that does.
# * `lacking`: what those rows lack, if a message should count them.
drop_rows <- function(data, is_dropped, lacking = NULL) {
  if (!any(is_dropped)) {
    return(data)
  }
  kept <- which(!is_dropped)
  why <- # nolint: object_usage_linter. The messages use it.
    if (is.null(lacking)) "of weight 0" else paste("whose", lacking, "is missing or infinite")
  if (length(kept) < 2) {
    stop_featsift("data", "Too few rows are left, as there are {sum(is_dropped)} rows {why}.")
  }
  if (!is.null(lacking)) {
    inform_featsift(paste0("missing_", lacking), "Leaving out {sum(is_dropped)} row{?s} {why}.")
  }
  take <- function(values) if (!is.null(values)) slice_rows(values, kept)
  recode <- function(codes) if (!is.null(codes)) match(codes[kept], unique(codes[kept]))
  data[c("rows", "y", "weights", "by")] <- lapply(data[c("rows", "y", "weights", "by")], take)
  codes <- c("strata", "subjects", "kin")
  data[codes] <- lapply(data[codes], recode)
  data
}

# The features of the rows in use, which is `x` itself where nothing was left out.
data_features <- function(data, x = data$x) {
  if (length(data$columns) < length(data$names)) {
    x <- slice_columns(x, data$columns)
  }
  if (length(data$rows) == data$row_count) {
    return(x)
  }
  if (is.null(dim(x))) lapply(x, slice_rows, data$rows) else slice_rows(x, data$rows)
}

# Refuse a table that has one column per observation, as tables of gene expression do.
check_orientation <- function(x, y) {
  if (is.null(y) || NROW(y) == nrow(x) || length(dim(x)) != 2 || is_inputs(x)) {
    return(invisible())
  }
  # The features' names may be a first column.
  has_names <- is.data.frame(x) && NROW(y) == ncol(x) - 1 && !is.numeric(.subset2(x, 1))
  if (NROW(y) == ncol(x) || has_names) {
    stop_featsift(c("transposed", "argument"), c(
      "{.arg y} has {NROW(y)} value{?s}, which matches the columns of {.arg x} but not its
       {format_count(nrow(x))} rows.",
      i = "{.arg x} needs one row per observation and one column per feature. If it holds genes by
           samples, transpose it: {.code {if (has_names) 't(x[-1])' else 't(x)'}}."
    ))
  }
}

# Check case weights, and return them as doubles.
check_weights <- function(weights, rows) {
  if (is.null(weights)) {
    return(NULL)
  }
  if (is.factor(weights) || !is.numeric(unclass(weights)) || length(weights) != rows) {
    stop_argument(weights, "weights", paste("a numeric vector of length", rows))
  }
  weights <- as.double(if (inherits(weights, "integer64")) weights else unclass(weights))
  if (!all(is.finite(weights)) || any(weights < 0) || !any(weights > 0)) {
    stop_featsift("argument", "{.arg weights} must be finite, not negative, and not all zero.")
  }
  weights
}
