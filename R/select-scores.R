# Scores that agree to this relative difference are taken as equal.
score_rounding <- 1e-12

# Finish scores from C++: refuse infinite input, and make ties exact. A feature and its rescaled or
# reordered copy tie in theory, but rounding would rank them.
# * `score`: one score per usable feature; infinite where the feature is.
tidy_scores <- function(score, data) {
  check_finite_features(score, data$names[data$columns])
  cpp_join_ties(score, score_rounding)
}

# Which features a filter selects.
# * `passes`: whether each is good enough; `NA` for one with no score.
limit_selection <- function(passes, key, num_terms) {
  if (!is.null(num_terms)) {
    passes[order(key)[-seq_len(num_terms)]] <- FALSE
  }
  passes & !is.na(passes)
}
