# As `resolve_groups()`, for a data set that may have several inputs or be a hidden layer.
# * `groups`: what the user gave, which may be a function of the features.
data_groups <- function(groups, data) {
  if (is.function(groups)) {
    groups <- call_groups(groups, data)
  }
  resolve_groups(complete_groups(data$x, groups, data), data$names, data$columns)
}

# `groups` with what a kind of features adds: its own default, or its own names for sets of cells.
complete_groups <- function(x, groups, data) {
  UseMethod("complete_groups")
}

#' @export
complete_groups.default <- function(x, groups, data) groups

#' @export
complete_groups.featsift_layer <- function(x, groups, data) {
  groups %||% if (!is.null(x$head_axis)) groups_from_axis(x, x$head_axis)
}

#' @export
complete_groups.featsift_inputs <- function(x, groups, data) {
  expand_inputs(groups, lapply(input_columns(x), intersect, data$columns), data$names)
}

# What the user's function of the features is given.
visible_features <- function(x, data) {
  UseMethod("visible_features")
}

#' @export
visible_features.default <- function(x, data) model_data(data_features(data))

#' @export
visible_features.featsift_layer <- function(x, data) x$values()

# The groups that the user's function makes from the features.
call_groups <- function(groups, data) {
  features <- visible_features(data$x, data)
  made <- withCallingHandlers(groups(features), error = function(cause) {
    if (!inherits(cause, "featsift_error")) {
      stop_featsift("groups", "The function in {.arg groups} failed.", parent = cause)
    }
  })
  if (length(data$columns) == length(data$names)) {
    return(made)
  }
  # The function did not see the outcome's column, so its positions do not count it.
  lapply(made, function(members) {
    if (is_positions(members, Inf)) data$columns[members] else members
  })
}

# Put an input's cells in place of its name. By default each input is one group.
expand_inputs <- function(groups, inputs, features) {
  if (is.null(groups)) {
    return(inputs[lengths(inputs) > 0])
  }
  groups <- as.list(groups)
  names_inputs <- function(members) !is.numeric(members) && any(members %in% names(inputs))
  for (at in which(vapply(groups, names_inputs, logical(1)))) {
    members <- as.character(groups[[at]])
    is_input <- members %in% names(inputs)
    groups[[at]] <- c(features[unlist(inputs[members[is_input]])], members[!is_input])
    if (!nzchar(rlang::names2(groups)[[at]])) {
      names(groups) <- replace(rlang::names2(groups), at, paste(members, collapse = " + "))
    }
  }
  groups
}

# Turn any form of `groups` into a named list of positions among the features that are kept.
# * `kept`: the positions of those that are not the outcome.
resolve_groups <- function(groups, features, kept) {
  if (is.null(groups)) {
    return(structure(as.list(seq_along(kept)), names = features[kept], is_default = TRUE))
  }
  axes <- attr(groups, "axes")
  is_members <- function(value) (is.character(value) || is.numeric(value)) && length(value) > 0
  groups <- lapply(if (is.factor(groups)) as.character(groups) else groups, function(members) {
    if (is.factor(members)) as.character(members) else members
  })
  if (length(groups) == 0 || !all(vapply(groups, is_members, logical(1)))) {
    stop_featsift("groups", c(
      "{.arg groups} must be feature names, or a named list of column names or positions.",
      i = "No group may be empty."
    ))
  }
  positions <- member_positions(groups, features)
  names <- rlang::names2(groups)
  unnamed <- which(!nzchar(names))
  names[unnamed] <- vapply(positions[unnamed], function(members) {
    paste(features[unique(members)], collapse = " + ")
  }, character(1))
  if (anyDuplicated(names)) {
    stop_featsift(
      "groups", "{.arg groups} repeats the name{?s} {.val {unique(names[duplicated(names)])}}."
    )
  }
  outcome <- setdiff(unlist(positions), kept)
  if (length(outcome) > 0) {
    stop_featsift("groups", c(
      "{.arg groups} has {.val {features[outcome]}}, which is no feature but the outcome, the strata
       or the subjects.",
      i = "Make the groups from the features alone."
    ))
  }
  among_kept <- match(seq_along(features), kept)
  positions <- lapply(positions, function(members) among_kept[unique(members)])
  structure(positions, names = names, axes = axes)
}

# The column positions of each group's members.
member_positions <- function(groups, features) {
  positions <- unname(groups)
  # All members are matched at once, because a match per group would be quadratic.
  for (by_name in c(TRUE, FALSE)) {
    chosen <- which(vapply(groups, is.character, logical(1)) == by_name)
    members <- unlist(groups[chosen], use.names = FALSE)
    found <- match(members, if (by_name) features else seq_along(features))
    if (anyNA(found)) {
      stop_featsift("groups", c(
        "{.arg groups} has {.val {unique(members[is.na(found)])}}, which {.arg x} lacks.",
        i = "{.arg x} has {length(features)} column{?s}: {.val {utils::head(features, 20)}}.",
        i = if (by_name) "To drop the members that are absent, use {.fn groups_from_sets}."
      ))
    }
    positions[chosen] <- split(found, rep(chosen, lengths(groups)[chosen]))
  }
  positions
}
