# Arguments with one value per row, such as `strata`, `subjects` and `time_index`.

# The vectors, with one value per row, that such an argument stands for.
# * `value`: what the user gave: column names, a vector, or a list or table of vectors.
row_keys <- function(value, x, arg) {
  if (names_columns(value, x)) {
    value <- lapply(match_columns(value, column_names(x)), pull_column, x = x)
  }
  keys <- if (is.data.frame(value) || rlang::is_bare_list(value)) as.list(value) else list(value)
  fits <- function(key) vctrs::vec_is(key) && vctrs::vec_size(key) == nrow(x)
  if (length(keys) == 0 || !all(vapply(keys, fits, logical(1)))) {
    stop_argument(value, arg, paste("column names, or a vector of length", nrow(x)))
  }
  lapply(keys, function(key) if (is.character(key)) read_categories(key) else key)
}

# Each row's set as a code from 1, or `NULL`. It is `NA` where any of the keys is.
row_codes <- function(value, x, arg) {
  if (is.null(value)) {
    return(NULL)
  }
  keys <- row_keys(value, x, arg)
  is_complete <- Reduce(`&`, lapply(keys, vctrs::vec_detect_complete))
  replace(distinct_ids(keys), !is_complete, NA)
}

# Each row's value as a double, or `NULL`.
# * `kinds`: what the argument may hold, in words.
row_numbers <- function(value, x, arg, kinds) {
  if (is.null(value)) {
    return(NULL)
  }
  keys <- row_keys(value, x, arg)
  values <- plain_values(keys[[1]])
  is_number <- is.numeric(unclass(values)) && (!is.factor(values) || is.ordered(values))
  if (length(keys) > 1 || !is_number || NCOL(values) > 1) {
    stop_featsift("argument", c(
      "{.arg {arg}} must be one vector or column of {kinds}.",
      i = if (holds_labels(values)) "Convert text first, as with {.fn as.Date} or {.fn as.numeric}."
    ))
  }
  as.double(unclass(values))
}

# The covariates in `conditional` as a data frame of numbers and categories, or `NULL`.
row_covariates <- function(value, x) {
  if (is.null(value)) {
    return(NULL)
  }
  keys <- lapply(row_keys(value, x, "conditional"), plain_values)
  names <- if (names_columns(value, x)) value else rlang::names2(keys)
  names[names == ""] <- paste("covariate", which(names == ""))
  covariates <- vctrs::new_data_frame(rlang::set_names(keys, make.unique(names)), n = nrow(x))
  covariates <- flatten_table(covariates)
  for (name in names(covariates)) {
    if (!holds_numbers(covariates[[name]]) && !holds_labels(covariates[[name]])) {
      stop_column_type(covariates[[name]], name)
    }
  }
  covariates
}

# Refuse an argument that has no value for some of the rows in use.
check_complete <- function(values, arg) {
  count <- sum(!is.finite(values))
  if (count > 0) {
    stop_featsift("argument", c(
      "{.arg {arg}} is missing{if (is.double(values)) ' or infinite' else ''} in {count} row{?s}.",
      i = "Fill in the values, or leave those rows out."
    ))
  }
}

# Each row's segment as a factor, or `NULL`. `NA` is a level too. Its attribute `kind` says
# whether it came from a `"number"`, a `"date"` or a `"time"`.
row_segments <- function(value, x) {
  if (is.null(value)) {
    return(NULL)
  }
  keys <- row_keys(value, x, "by")
  if (length(keys) > 1 || !is.null(dim(keys[[1]])) || is.list(plain_values(keys[[1]]))) {
    stop_argument(value, "by", "one column name or one vector, such as interaction(a, b)")
  }
  check_limit(length(unique(keys[[1]])), "segments", "by")
  values <- plain_values(keys[[1]])
  kinds <- c(
    number = is.numeric(values), date = inherits(values, "Date"), time = inherits(values, "POSIXt")
  )
  structure(factor(values, exclude = NULL), kind = if (any(kinds)) names(which(kinds)))
}

# `row_codes()` for strata, which must leave rows something to swap with.
stratum_codes <- function(value, x) {
  codes <- row_codes(value, x, "strata")
  if (is.null(codes) || anyNA(codes)) {
    return(codes)
  }
  remedy <- "Name a continuous variable in {.arg conditional}, or cut it into bands with {.fn cut}."
  alone <- sum(tabulate(codes) == 1)
  if (alone > nrow(x) / 2) {
    signal <- if (alone == nrow(x)) stop_featsift else warn_featsift
    signal("argument", c(
      "{.arg strata} puts {alone} of {nrow(x)} rows in a stratum of their own, so they never move.",
      i = remedy
    ))
  } else if (alone > 1 && any(vapply(row_keys(value, x, "strata"), is.numeric, logical(1)))) {
    # Sets that were matched by design have no row on its own.
    inform_featsift("strata", c(
      "The numbers in {.arg strata} make {max(codes)} strata, of which {alone} have only one row.",
      i = remedy
    ))
  }
  codes
}

# Number the distinct rows of some vectors from 1, in order of first appearance.
distinct_ids <- function(keys) {
  names(keys) <- paste0("key_", seq_along(keys))
  as.vector(vctrs::vec_group_id(vctrs::new_data_frame(keys, n = vctrs::vec_size(keys[[1]]))))
}

# At most some evenly spaced row numbers.
# * `count`, `most`: the number of rows, and the most to take.
spread_rows <- function(count, most) {
  as.integer(round(seq.int(1, count, length.out = min(count, most))))
}
