# A data set: what the user gave a verb, checked, with no copy of `x`.
# * `x` (`data.frame`, `matrix`, `dgCMatrix` or `array`): all the user's rows and columns.
# * `names` (`character`): its columns, or an array's cells. `columns` (`integer`): the positions
#   of those that are features, which the outcome and the offset are not.
# * `keys` (`character`): the columns that were named as `strata`, `subjects`, `time_index` or
#   `covariates`.
# * `may_repeat` (`logical(1)`): whether `y` came apart from `x`, so that `x` may hold it too.
# * `rows` (`integer`): the rows in use; `row_count`: how many the user gave.
# * For the rows in use: `y` from `plain_outcome()`; `weights`, `offset` and `time_index` as
#   doubles; `strata` and `subjects` as codes from 1; `by` as a factor; and `covariates` as a data
#   frame. Each may be `NULL`.
# * `fit_weights`: for the same rows, the weights that a learner gets. They differ from `weights`,
#   which count in the metrics, where `x` has a column of tidymodels' case weights.
# * `task`, `features`, `usable` and `table`: `NULL`, except from `selector_data()`.
new_data_set <- function(x, names = feature_names(x), columns = seq_along(names), keys = NULL,
                         may_repeat = FALSE, y = NULL, weights = NULL, offset = NULL,
                         time_index = NULL, strata = NULL, subjects = NULL, by = NULL,
                         fit_weights = weights, covariates = NULL) {
  list(
    x = x, names = names, columns = columns, keys = keys, may_repeat = may_repeat,
    rows = seq_len(nrow(x)), row_count = nrow(x), y = y, weights = weights, offset = offset,
    time_index = time_index, strata = strata, subjects = subjects, by = by,
    fit_weights = fit_weights, covariates = covariates,
    task = NULL, features = NULL, usable = NULL, table = NULL
  )
}

# Check what the user gave any verb, and return it as a data set.
# * `y`: the outcome's values, its column names, a formula, or `NULL`.
sift_data <- function(x, y, data = NULL, weights = NULL, strata = NULL, subjects = NULL,
                      has_outcome = TRUE, allow_array = FALSE, by = NULL, time_index = NULL,
                      offset = NULL, covariates = NULL) {
  parts <- split_outcome(
    without_missing_codes(x), without_missing_codes(y), without_missing_codes(data), allow_array
  )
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
  named <- function(...) unlist(Filter(function(key) names_columns(key, source), list(...)))
  cases <- case_weights_column(source)
  others <- c(named(offset), names(cases))
  is_other <- seq_along(names) %in% c(parts$outcome_columns, match(others, names))
  # As in tune, frequency weights count in the metrics, and importance weights only in the fit.
  cases <- if (length(cases) > 0) cases[[1]]
  counts <- if (inherits(cases, "hardhat_frequency_weights")) cases
  weights <- check_weights(weights %||% counts, count)
  data <- new_data_set(
    parts$x, names, which(!is_other), named(strata, subjects, time_index, covariates),
    isTRUE(parts$may_repeat),
    y = if (has_outcome) plain_outcome(parts$y, count), weights = weights,
    offset = row_numbers(offset, source, "offset", "numbers"),
    time_index = row_numbers(time_index, source, "time_index", "numbers, dates or date-times"),
    strata = stratum_codes(strata, source), subjects = row_codes(subjects, source, "subjects"),
    by = row_segments(by, source), fit_weights = cases %||% weights,
    covariates = row_covariates(covariates, source)
  )
  check_has_columns(data$columns)
  if (has_outcome) {
    data <- drop_rows(data, is_unusable_row(data$y), "outcome")
  }
  data <- drop_rows(data, data$weights == 0)
  for (arg in c("subjects", "strata", "time_index", "offset")) {
    check_complete(data[[arg]], arg)
  }
  data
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

check_has_columns <- function(columns) {
  if (length(columns) == 0) {
    stop_featsift("data", "{.arg x} has no feature besides the outcome.")
  }
}

# Leave rows out of a data set, and refuse to leave too few.
# * `lacking`: what those rows lack, if a message should count them.
# * `hint`: plain sentences on the cause.
drop_rows <- function(data, is_dropped, lacking = NULL, hint = NULL) {
  if (!any(is_dropped)) {
    return(data)
  }
  kept <- which(!is_dropped)
  why <- # nolint: object_usage_linter. The messages use it.
    if (is.null(lacking)) "of weight 0" else paste("whose", lacking, "is missing or infinite")
  cause <- c(i = if (length(hint) > 0) "{paste(hint, collapse = ' ')}")
  if (length(kept) < 2) {
    stop_featsift("data", c(
      "Too few rows are left, as there are {sum(is_dropped)} rows {why}.", cause
    ))
  }
  if (!is.null(lacking)) {
    inform_featsift(paste0("missing_", lacking), c(
      "Leaving out {sum(is_dropped)} row{?s} {why}.", cause
    ))
  }
  take_rows(data, kept)
}

# A data set with some of the rows in use, in any order and perhaps repeated.
# * `positions`: their positions in `data$rows`.
take_rows <- function(data, positions) {
  take <- function(values) if (!is.null(values)) slice_rows(values, positions)
  recode <- function(codes) if (!is.null(codes)) match(codes, unique(codes), incomparables = NA)
  codes <- c("strata", "subjects")
  by_row <- c(
    "rows", "y", "weights", "fit_weights", "offset", "time_index", "by", "covariates", codes
  )
  data[by_row] <- lapply(data[by_row], take)
  data[codes] <- lapply(data[codes], recode)
  data
}

# The features of the rows in use, which is `x` itself where nothing was left out.
data_features <- function(data, x = data$x) {
  if (length(data$columns) < length(data$names)) {
    x <- slice_columns(x, data$columns)
  }
  if (length(data$rows) == data$row_count && !is.unsorted(data$rows, strictly = TRUE)) {
    return(x)
  }
  if (is.null(dim(x))) lapply(x, slice_rows, data$rows) else slice_rows(x, data$rows)
}

# Refuse a table that has one column per observation, as tables of gene expression do.
check_orientation <- function(x, y) {
  if (is.null(y) || NROW(y) == nrow(x) || !is_table(x)) {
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
