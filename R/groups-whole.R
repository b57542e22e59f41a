# Groups that hold each feature exactly once, as shares that add up need.
whole_groups <- function(groups, features) {
  uses <- tabulate(unlist(groups, use.names = FALSE), length(features))
  if (any(uses > 1)) {
    stop_featsift("groups", c(
      "{.arg groups} has {.val {utils::head(features[uses > 1], 20)}} more than once.",
      i = "Shares add up only if no two groups overlap."
    ))
  }
  if (any(uses == 0)) {
    name <- utils::tail(make.unique(c(names(groups), "(other)")), 1)
    groups[[name]] <- which(uses == 0)
  }
  groups
}
