# Rows in nearly the same place for a part of a group are neighbours, and may swap its values.

# For each group, the `sets` of the rows in use as codes from 1; `NULL` for plain importance. A
# group with a layer also has the `first` row of the table that holds its values, and their `draws`.
find_neighbours <- function(data, settings) {
  conditioning <- settings$conditioning
  if (is.null(conditioning)) {
    return(NULL)
  }
  layers <- conditioning$layers
  parts <- Map(function(parts, layer) {
    if (is.na(layer) && length(parts) > 0) parts[[1]] else unplaced_part(conditioning)
  }, conditioning$parts, layers$of_group)
  Map(function(sets, layer) {
    if (is.na(layer)) {
      return(list(sets = sets, first = 1, draws = 0))
    }
    first <- length(data$rows) * (1 + (layer - 1) * layers$draws) + 1
    list(sets = sets, first = first, draws = layers$draws)
  }, match_parts(parts, conditioning$names, data, settings), layers$of_group)
}

# A part that nothing predicts: any rows are neighbours.
unplaced_part <- function(conditioning) {
  list(axes = matrix(0, 0, length(conditioning$rows)), predictability = 0, columns = 1)
}

# The sets of neighbours for each of some parts.
# * `names`: the group of each.
match_parts <- function(parts, names, data, settings) {
  # A subject's other rows resemble a row in ways that no feature shows, so they are no neighbours,
  # unless the strata ask for just that.
  subjects <- data$subjects
  is_within <- function() max(distinct_ids(list(data$strata, subjects))) == max(data$strata)
  if (!is.null(data$strata) && !is.null(subjects) && is_within()) {
    subjects <- NULL
  }
  rows <- match(data$rows, settings$conditioning$rows)
  sets <- cpp_match_neighbours(
    lapply(parts, `[[`, "axes"), rows, data$strata, subjects, settings$seed$full, settings$threads
  )
  alone <- vapply(sets, function(codes) sum(tabulate(codes) == 1), numeric(1))
  # Where next to nothing is left of a feature, next to nothing is lost.
  is_left <- vapply(parts, function(part) mean_predictability(list(part)) < 0.99, NA)
  lonely <- unique(names[alone > max(length(rows) / 5, 10) & is_left])
  if (length(lonely) > 0) {
    warn_featsift("neighbours", c(
      "The importance of {.val {lonely}} is understated: over a fifth of the rows have no similar
       row to swap with.",
      i = "Use more rows, or name fewer columns in {.arg conditional}."
    ))
  }
  sets
}

mean_predictability <- function(parts) {
  columns <- sum(lengths(lapply(parts, `[[`, "columns")))
  if (columns > 0) sum(vapply(parts, `[[`, 1, "predictability")) / columns else NA_real_
}

is_determined <- function(part) {
  is.null(part$axes)
}
