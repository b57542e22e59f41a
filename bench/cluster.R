# cluster_features() against cor() and hclust().

source("bench/common.R")

# Blocks of ten columns that share one signal.
correlated_columns <- function(rows, columns) {
  set.seed(1)
  signals <- matrix(stats::rnorm(rows * columns / 10), rows)
  signals[, rep(seq_len(columns / 10), each = 10)] + stats::rnorm(rows * columns, sd = 0.4)
}

compare <- function(rows, columns, method, missing = 0) {
  case <- sprintf("cluster, %d x %d, %s%s", rows, columns, method, if (missing > 0) ", NA" else "")
  if (!is_wanted(case)) {
    return(invisible())
  }
  x <- correlated_columns(rows, columns)
  x[sample(length(x), missing * length(x))] <- NA
  use <- if (missing > 0) "pairwise.complete.obs" else "everything"
  base <- function() {
    distances <- stats::as.dist(1 - abs(stats::cor(x, method = method, use = use)))
    stats::cutree(stats::hclust(distances), h = 0.3)
  }
  ours <- time_call(function() cluster_features(x, method = method, threads = threads), budget = 1)
  report(case, ours, c(`cor + hclust` = time_call(base, budget = 1)), "1x")
}

compare(100, 2000, "pearson")
compare(1000, 2000, "pearson")
compare(1000, 2000, "spearman")
compare(200, 2000, "pearson", missing = 0.05)

if (is_wanted("10000 columns")) {
  x <- correlated_columns(500, 10000)
  before <- sum(gc(reset = TRUE)[, 2])
  seconds <- system.time(cluster_features(x, threads = threads))[["elapsed"]]
  cat(sprintf("cluster, 500 x 10000: %.1f s, %.0f MB on R's heap\n", seconds, sum(gc()[, 6]) - before))
}
