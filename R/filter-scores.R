# The filters' scores, which hybrid ranking and clustering use too.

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

# The variance of each usable feature.
variance_scores <- function(data, threads) {
  tidy_scores(cpp_variance_scores(data$table, data$columns, data$rows, threads), data)
}

distance_score_name <- "Distance score (lower is better)"

# The distance score of each usable feature.
# * `cases`: the positions in `y` of the rows to use.
distance_scores <- function(data, cases, threads) {
  rows <- data$rows[cases]
  tidy_scores(cpp_distance_scores(data$table, data$columns, rows, data$y[cases], threads), data)
}

# What noise scores on average.
distance_chance <- function(y) {
  1 - mean(1 / tabulate(y))
}
