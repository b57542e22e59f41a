# Groups of features that a selector keeps or drops as one.

# Read `groups`, and make each feature that is in none a group of its own. Returns `NULL`, or a
# named list of positions in `data$features`.
selector_groups <- function(groups, data) {
  if (is.null(groups)) {
    return(NULL)
  }
  if (is.function(groups)) {
    groups <- call_groups(groups, data)
  }
  groups <- resolve_groups(groups, data$names, match(data$features, data$names))
  alone <- setdiff(seq_along(data$features), unlist(groups, use.names = FALSE))
  clashes <- intersect(names(groups), data$features[alone])
  if (length(clashes) > 0) {
    stop_featsift("groups", c(
      "{.arg groups} uses the name{?s} {.val {clashes}} of {?a column/columns} outside any group.",
      i = "Rename the group, or put the column in one."
    ))
  }
  c(groups, rlang::set_names(as.list(alone), data$features[alone]))
}

# Each group's positions among the usable features, for the groups that have any.
usable_members <- function(groups, data) {
  if (is.null(groups)) {
    return(NULL)
  }
  positions <- match(unlist(groups, use.names = FALSE), data$usable)
  is_usable <- !is.na(positions)
  members <- split(positions[is_usable], rep(seq_along(groups), lengths(groups))[is_usable])
  rlang::set_names(members, names(groups)[as.integer(names(members))])
}
