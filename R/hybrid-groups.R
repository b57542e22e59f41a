# Hybrid ranking orders, counts and keeps *units*: the usable features, or else groups of them. A
# plan's `members` gives each group's positions among the usable features, and is `NULL` for none.

# The features of some units, in their order.
unit_features <- function(plan, units) {
  if (is.null(plan$members)) units else unique(unlist(plan$members[units], use.names = FALSE))
}

# The first unit that holds each of some features.
feature_units <- function(members, features) {
  if (is.null(members)) {
    return(features)
  }
  rep(seq_along(members), lengths(members))[match(features, unlist(members, use.names = FALSE))]
}

# The most that `count` units add up to, given a value for each feature.
largest_total <- function(plan, values, count) {
  if (!is.null(plan$members)) {
    totals <- vapply(plan$members, function(members) sum(values[members]), numeric(1))
    return(min(largest_total(NULL, totals, count), sum(values)))
  }
  sum(sort(values, decreasing = TRUE)[seq_len(count)])
}

# A ranking of the features as one of the units. A group has the place and score of its best member.
unit_ranking <- function(ranking, members) {
  if (is.null(members) || isTRUE(ranking$is_of_units)) {
    return(ranking)
  }
  places <- order(ranking$order)
  best <- vapply(unname(members), function(own) own[[which.min(places[own])]], integer(1))
  list(score = ranking$score[best], order = order(places[best]))
}

# Orders of units as a ridge path takes them: each fold's `features`, equally many in all, and the
# `cuts`, which say by size and fold how many of those the size's units hold.
feature_paths <- function(plan, orders) {
  cuts <- vapply(orders, function(order) {
    if (is.null(plan$members)) {
      return(plan$sizes)
    }
    members <- plan$members[order]
    cumsum(!duplicated(unlist(members, use.names = FALSE)))[cumsum(lengths(members))[plan$sizes]]
  }, plan$sizes)
  list(
    features = lapply(orders, function(order) unit_features(plan, order)[seq_len(max(cuts))]),
    cuts = matrix(cuts, length(plan$sizes))
  )
}
