# Scores that agree to this relative difference are taken as equal.
score_rounding <- 1e-12

#' Finish scores from C++: refuse infinite input, and make ties exact
#'
#' A feature and its rescaled or reordered copy tie in theory, but rounding would rank them.
#' @param score (`numeric`) One score per usable feature; infinite where the feature is.
#' @param input (`list`) From `selector_view()`.
#' @noRd
tidy_scores <- function(score, input) {
  check_finite_features(is.infinite(score), input)
  cpp_join_ties(score, score_rounding)
}

#' Refuse features with infinite values
#' @param is_infinite (`logical`) One value per usable feature.
#' @inheritParams tidy_scores
#' @noRd
check_finite_features <- function(is_infinite, input) {
  if (any(is_infinite)) {
    stop_featsift("infinite", c(
      "{.field {input$features[input$usable[is_infinite]]}} ha{?s/ve} values that are infinite or
       too large to square.",
      i = "Make those values NA, which is left out, or transform the feature."
    ))
  }
}

#' The number of rows in use, for a header
#' @inheritParams tidy_scores
#' @noRd
count_rows <- function(input) {
  format_count(length(input$rows))
}
