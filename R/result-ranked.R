# The `features` argument, which takes names or the best of an importance result.

# How many are taken from an importance result.
top_features <- 10

# The column names of each feature or group of an importance result, best first by its first metric.
ranked_groups <- function(features) {
  needed <- c("feature", "metric", "importance")
  check_result(features, "featsift_importance", "permutation_importance()", needed)
  if (nrow(features) == 0) {
    stop_featsift("argument", "{.arg features} has no rows.")
  }
  rows <- which(features$metric == features$metric[[1]])
  names <- unique(as.character(features$feature)[rows[order(-features$importance[rows])]])
  members <- attr(features, "groups_members")
  if (all(names %in% names(members))) members[names] else as.list(rlang::set_names(names))
}

# Check names of features, and return each once.
check_feature_names <- function(features) {
  if (!holds_labels(features) || length(features) == 0 || anyNA(features)) {
    stop_argument(features, "features", "names of features, or an importance result")
  }
  unique(as.character(features))
}
