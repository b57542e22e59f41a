# What hybrid ranking is to try: its folds, metric and sizes.

#' Settle what is validated: its arguments, checked, and whether the learner `is_ridge`
#' @param input (`list`) From `learner_view()`.
#' @param learner (`list`) From `as_learner()`.
#' @param folds,sizes,keep (any) What the user gave.
#' @param metrics (`NULL` or `list`) One metric, from `as_metrics()`.
#' @param ranking (any) From `check_ranking()`.
#' @noRd
hybrid_plan <- function(input, learner, folds, metrics, sizes, keep, ranking) {
  folds <- resample_folds(folds, input)
  is_ridge <- inherits(learner$spec, "featsift_ridge")
  keep <- kept_features(keep, input)
  count <- length(input$usable)
  largest <- if (identical(ranking, "forward")) min(count, length(keep) + 50) else count
  sizes <- hybrid_sizes(sizes, count, is_ridge, max(length(keep), 1), largest)
  list(
    input = input, learner = learner, is_ridge = is_ridge, folds = folds,
    metrics = metrics %||% outcome_metrics(input$y), sizes = sizes, keep = keep
  )
}

#' The positions among the usable features of those that must be selected
#' @inheritParams hybrid_plan
#' @noRd
kept_features <- function(keep, input) {
  if (!is.null(keep) && !is.character(keep) && !is.numeric(keep)) {
    stop_argument(keep, "keep", "column names or numbers")
  }
  positions <- match(keep, if (is.numeric(keep)) input$columns else input$names[input$columns])
  if (anyNA(positions)) {
    stop_featsift("names", c(
      "{.arg keep} names {.val {keep[is.na(positions)]}}: that is not among the features.",
      i = "Check the spelling. The outcome, {.arg subjects} and ID-like text cannot be kept."
    ))
  }
  unique(positions)
}

#' The ascending numbers of features to validate
#' @inheritParams hybrid_plan
#' @param count (`integer(1)`) The number of usable features.
#' @param tries_all (`logical(1)`) Whether the learner gets every size at no cost.
#' @param smallest (`integer(1)`) The smallest size allowed; a smaller one is raised to it.
#' @param largest (`integer(1)`) The largest default size.
#' @noRd
hybrid_sizes <- function(sizes, count, tries_all, smallest = 1, largest = count) {
  most <- 25
  if (is.null(sizes)) {
    span <- largest - smallest + 1
    steps <- if (tries_all || span <= most) seq_len(span) else span^seq(0, 1, length.out = most)
    return(unique(as.integer(round(smallest - 1 + steps))))
  }
  if (!is_positions(sizes, count)) {
    stop_argument(sizes, "sizes", paste("whole numbers from 1 to", format_count(count)))
  }
  sort(unique(as.integer(pmax(sizes, smallest))))
}
