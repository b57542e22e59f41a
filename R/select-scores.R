# Scores that agree to this relative difference are taken as equal.
score_rounding <- 1e-12

#' Finish scores from C++: refuse infinite input, and make ties exact
#'
#' A feature and its rescaled or reordered copy tie in theory, but rounding would rank them.
#' @param score (`numeric`) One score per usable feature; infinite where the feature is.
#' @param input (`list`) From `selector_view()`.
#' @noRd
tidy_scores <- function(score, input) {
  check_finite_features(score, input$names[input$columns])
  cpp_join_ties(score, score_rounding)
}

#' Which features a filter selects
#' @param passes (`logical`) Whether each is good enough; `NA` for one with no score.
#' @param key (`numeric`) What ranks them, the smallest best.
#' @param num_terms (`NULL` or `integer(1)`) The most to select.
#' @noRd
limit_selection <- function(passes, key, num_terms) {
  if (!is.null(num_terms)) {
    passes[order(key)[-seq_len(num_terms)]] <- FALSE
  }
  passes & !is.na(passes)
}
