# cluster_features() against cor() and hclust().

source("bench/common.R")

# Blocks of ten columns that share one signal.
correlated_columns <- function(rows, columns) {
  set.seed(1)
  signals <- matrix(stats::rnorm(rows * columns / 10), rows)
  signals[, rep(seq_len(columns / 10), each = 10)] + stats::rnorm(rows * columns, sd = 0.4)
}

cases <- list(
  `100 x 2,000, Pearson` = list(rows = 100, method = "pearson", missing = 0),
  `1,000 x 2,000, Pearson` = list(rows = 1000, method = "pearson", missing = 0),
  `1,000 x 2,000, Spearman` = list(rows = 1000, method = "spearman", missing = 0),
  `200 x 2,000, Pearson, 5% NA` = list(rows = 200, method = "pearson", missing = 0.05)
)

for (name in Filter(is_wanted, names(cases))) {
  method <- cases[[name]]$method
  x <- correlated_columns(cases[[name]]$rows, 2000)
  x[sample(length(x), cases[[name]]$missing * length(x))] <- NA
  use <- if (anyNA(x)) "pairwise.complete.obs" else "everything"
  base <- function() {
    distances <- stats::as.dist(1 - abs(stats::cor(x, method = method, use = use)))
    stats::cutree(stats::hclust(distances), h = 0.3)
  }
  ours <- time_call(function() cluster_features(x, method = method, threads = threads), budget = 1)
  report(paste("cluster,", name), ours, c(`cor + hclust` = time_call(base, budget = 1)), "1x")
}

if (is_wanted("largest")) {
  x <- correlated_columns(500, 10000)
  seconds <- system.time(peak <- peak_memory(function() cluster_features(x, threads = threads)))
  cat(sprintf("cluster, 500 x 10,000: %.1f s, %.0f MB\n", seconds[["elapsed"]], peak))
}
