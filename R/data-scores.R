# Check the scores that a user's function gave some columns, and put them in column order. Many
# models report scores sorted by size, so names, where they fit, say which is which.
# * `arg`: the function's argument, which is also the kind of error.
feature_scores <- function(scores, names, arg) {
  if (is.data.frame(scores) && ncol(scores) == 1) {
    scores <- as.matrix(scores)
  }
  if (!is.numeric(scores) || length(scores) != length(names)) {
    stop_featsift(arg, c(
      "The {.arg {arg}} function must return one number for each of the {length(names)} columns.",
      x = "It returned {describe(scores)}.",
      i = "Score every column that it is given, with 0 for those that a model did not use."
    ))
  }
  by_name <- match(names, names(drop(scores)))
  as.double(if (anyNA(by_name)) scores else scores[by_name])
}

# Refuse features with infinite values.
# * `scores`: one per feature, infinite where the feature is.
check_finite_features <- function(scores, names) {
  if (any(is.infinite(scores))) {
    stop_featsift("infinite", c(
      "{.field {names[is.infinite(scores)]}} ha{?s/ve} values that are infinite or too large to
       square.",
      i = "Make those values NA, which is left out, or transform the feature."
    ))
  }
}
