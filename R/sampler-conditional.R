# The conditional sampler. Each group's values are predicted from the other features, which gives
# every row a place, and rows then swap the group's values with their neighbours only.

conditional_limits <- list(
  fewest_rows = 20, fewest_subjects = 5,
  # Rows times columns, which are held densely; and rows times columns times the groups' columns.
  cells = 2^30, work = 2^41
)

# Fit the conditional sampler, which never sees the outcome. Returns `NULL` for plain importance.
# Otherwise a list of the `rows` that it was fitted on, each group's entry in `names` and in what
# `cpp_place_rows()` returns, and the names of the `given` columns unless they are all.
fit_conditioning <- function(conditional, data, groups, settings) {
  if (isFALSE(conditional)) {
    return(NULL)
  }
  check_conditioning(conditional, data)
  x <- data_features(data)
  features <- data$names[data$columns]
  is_named <- is.character(conditional)
  given <- if (is_named) named_conditions(conditional, data) else all_conditions(data)
  # A matrix column is several columns here.
  sources <- if (is.data.frame(x)) match(source_columns(x), features) else seq_along(features)
  parts <- split(seq_along(sources), factor(sources, seq_along(features)))
  parts_of <- function(columns) as.integer(unlist(parts[columns], use.names = FALSE))
  members <- lapply(unname(groups), parts_of)
  given <- parts_of(given)
  if (any(lengths(members) > 1)) {
    check_weighted_swaps(settings)
  }
  check_conditioning_size(nrow(x), given, members)
  flat <- flatten_table(x)
  readable <- readable_table(flat, union(given, unlist(members)))
  ids <- intersect(given, c(readable$ids, subject_columns(readable$table, data$subjects)))
  if (is_named && length(ids) > 0) {
    stop_featsift("argument", c(
      "{.arg conditional} has {.val {features[sources[ids]]}}, which names rows or subjects.",
      i = "To shuffle within subjects, give that column as {.arg strata}."
    ))
  }
  progress <- start_progress("Predicting each feature")
  found <- cpp_place_rows(
    readable$table, setdiff(given, ids), members, if (!is.null(data$strata)) factor(data$strata),
    data$subjects, settings$seed$full, progress, settings$threads
  )
  c(found, list(names = names(groups), rows = data$rows, given = if (is_named) unique(conditional)))
}

# Refuse a `conditional` of the wrong type, and data that no sampler can be fitted on.
check_conditioning <- function(conditional, data) {
  is_names <- is.character(conditional) && length(conditional) > 0 && !anyNA(conditional)
  if (!isTRUE(conditional) && !is_names) {
    stop_argument(conditional, "conditional", "TRUE, FALSE or column names")
  }
  if (is_inputs(data$x) || is_layer(data$x) || length(dim(data$x)) > 2) {
    stop_featsift("argument", c(
      "{.arg conditional} needs {.arg x} to be one table, not an array, several inputs or a layer.",
      i = "Shuffle features that belong together as one of {.arg groups}, or use {.arg strata}."
    ))
  }
  rows <- length(data$rows)
  subjects <- max(data$subjects %||% rows)
  if (rows < conditional_limits$fewest_rows || subjects < conditional_limits$fewest_subjects) {
    stop_featsift("data", c(
      "{.arg conditional} needs at least {conditional_limits$fewest_rows} rows, from at least
       {conditional_limits$fewest_subjects} subjects, to learn how the features are related.",
      x = "There are {rows} rows{if (subjects < rows) paste(', in', subjects, 'subjects')}.",
      i = "Give more, or shuffle related features together with {.arg groups}."
    ))
  }
}

# Refuse settings that cannot weight each swap, as a group of several columns needs.
check_weighted_swaps <- function(settings) {
  if (is.infinite(settings$times)) {
    stop_featsift("argument", c(
      "With {.arg conditional}, {.code times = Inf} takes single columns only.",
      i = "Give a number of repeats, such as {.code times = 30}."
    ))
  }
  unweighted <- names(Filter(function(metric) isFALSE(metric$takes_weights), settings$metrics))
  if (length(unweighted) > 0) {
    stop_featsift("metric", c(
      "With {.arg conditional}, a group's swaps are weighted, but {.val {unweighted}} take{?s/} no
       weights.",
      i = "Give the metric's function an argument named {.arg weights}."
    ))
  }
}

# Refuse a sampler that would take too much time or memory.
check_conditioning_size <- function(rows, given, members) {
  targets <- sum(as.double(lengths(members)))
  # Terms are chosen on a sample of the rows.
  work <- min(rows, 8192) * targets * length(given)
  cells <- rows * max(targets, length(given))
  if (cells > conditional_limits$cells || work > conditional_limits$work) {
    stop_featsift("limit", c(
      "Predicting {format_count(targets)} columns from {format_count(length(given))} others in
       {format_count(rows)} rows is more than {.arg conditional} takes on.",
      i = "Name fewer features in {.arg groups}, or fewer columns in {.arg conditional}."
    ))
  }
}

# The positions among the features of all that may be conditioned on.
all_conditions <- function(data) {
  which(!data$columns %in% if (data$may_repeat) outcome_copies(data))
}

# The positions among the features of the columns that `conditional` names.
named_conditions <- function(conditional, data) {
  positions <- match(match_columns(conditional, data$names), data$columns)
  is_refused <- !positions %in% all_conditions(data)
  if (any(is_refused)) {
    stop_featsift("argument", c(
      "{.arg conditional} has {.val {conditional[is_refused]}}, which {?is/are} not among the
       features.",
      i = "It cannot be the outcome, or the column that names the {.arg subjects}."
    ))
  }
  unique(positions)
}

# The positions of the factors that name the subjects, and so predict nothing in a new subject.
subject_columns <- function(table, subjects) {
  names_them <- function(values) is.factor(values) && all(distinct_ids(list(values)) == subjects)
  if (is.list(table) && !is.null(subjects)) which(vapply(table, names_them, logical(1)))
}

# The neighbours for each group; `NULL` for plain importance. A group has the `sets` of the rows in
# use as codes from 1, and their columns of `whitened`.
find_neighbours <- function(data, settings) {
  conditioning <- settings$conditioning
  if (is.null(conditioning)) {
    return(NULL)
  }
  # A subject's other rows resemble a row in ways that no feature shows, so they are no neighbours,
  # unless the strata ask for just that.
  subjects <- data$subjects
  is_within <- function() max(distinct_ids(list(data$strata, subjects))) == max(data$strata)
  if (!is.null(data$strata) && !is.null(subjects) && is_within()) {
    subjects <- NULL
  }
  rows <- match(data$rows, conditioning$rows)
  sets <- cpp_match_neighbours(
    conditioning$places, rows, data$strata, subjects, settings$seed$full, settings$threads
  )
  # Where next to nothing is left of a feature, next to nothing is lost.
  alone <- vapply(sets, function(codes) sum(tabulate(codes) == 1), numeric(1))
  is_lonely <- alone > max(length(rows) / 5, 10) & conditioning$predictability < 0.99
  if (any(is_lonely, na.rm = TRUE)) {
    warn_featsift("neighbours", c(
      "The importance of {.val {conditioning$names[which(is_lonely)]}} is understated: over a fifth
       of the rows have no similar row to swap with.",
      i = "Use more rows or smaller groups, or name fewer columns in {.arg conditional}."
    ))
  }
  Map(function(codes, whitened) {
    list(sets = codes, whitened = if (!is.null(whitened)) whitened[, rows, drop = FALSE])
  }, sets, conditioning$whitened)
}
