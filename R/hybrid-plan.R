# What hybrid ranking is to try: its folds, metric and sizes.

# Settle what is validated: its arguments, checked, and whether the learner `is_ridge`.
hybrid_plan <- function(data, learner, folds, metrics, sizes, keep, ranking) {
  folds <- resample_folds(folds, data)
  is_ridge <- inherits(learner$spec, "featsift_ridge")
  keep <- kept_features(keep, data)
  count <- length(data$usable)
  largest <- if (identical(ranking, "forward")) min(count, length(keep) + 50) else count
  sizes <- hybrid_sizes(sizes, count, is_ridge, max(length(keep), 1), largest)
  list(
    data = data, learner = learner, is_ridge = is_ridge, folds = folds,
    metrics = metrics %||% outcome_metrics(data$y), sizes = sizes, keep = keep
  )
}

# The positions among the usable features of those that must be selected.
kept_features <- function(keep, data) {
  if (!is.null(keep) && !is.character(keep) && !is.numeric(keep)) {
    stop_argument(keep, "keep", "column names or numbers")
  }
  positions <- match(keep, if (is.numeric(keep)) data$columns else data$names[data$columns])
  if (anyNA(positions)) {
    stop_featsift("names", c(
      "{.arg keep} names {.val {keep[is.na(positions)]}}: that is not among the features.",
      i = "Check the spelling. The outcome, {.arg subjects} and ID-like text cannot be kept."
    ))
  }
  unique(positions)
}

# The ascending numbers of features to validate.
# * `tries_all`: whether the learner gets every size at no cost.
# * `smallest`: the smallest size allowed; a smaller one is raised to it.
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
