# What the rounds of both tests share.

decision_levels <- c("confirmed", "tentative", "rejected")

# What a result keeps of the rounds.
# * `features`: for each round, the features or groups that were in play.
# * `shadows`: the lowest, mean and highest shadow, round after round.
new_history <- function(features, importance, shadows) {
  list(
    sizes = lengths(features), features = unlist(features), importance = importance,
    shadows = matrix(shadows, ncol = 3, byrow = TRUE)
  )
}

# Warn if there are too few rounds for even the clearest feature.
# * `rounds`, `needed`: the rounds that will be run, and the fewest that would do.
warn_too_few_rounds <- function(rounds, needed, consequence) {
  if (rounds < needed) {
    warn_featsift("rounds", c(
      "{consequence} in {rounds} round{?s}.",
      i = "These settings need {.arg rounds} of at least {needed}."
    ))
  }
}

# Collect garbage, which on wide data R would otherwise let grow larger than the data.
collect_if_wide <- function(count) {
  if (count > 10000) gc(full = FALSE)
}
