# Fit the learner for each size and fold. Returns, for each size, the folds' `predict_fold()`.
# * `orders`: each fold's units, best first.
refit_sizes <- function(plan, orders, threads, progress) {
  # All sizes share a fold's seed, so that chance does not roughen the curve.
  folds <- fold_jobs(plan$folds)
  jobs <- unlist(recursive = FALSE, lapply(plan$sizes, function(size) {
    Map(function(fold, order) {
      c(fold, list(columns = plan$data$columns[unit_features(plan, order[seq_len(size)])]))
    }, folds, orders)
  }))
  fits <- predict_folds(jobs, plan$data, plan$learner, list(threads = threads), progress)
  unname(split(fits, rep(seq_along(plan$sizes), each = length(folds))))
}

# Validate each size by its fits. Returns a list of the `pooled` score of each size, its values
# `by_fold`, that of a constant `guess`, the one of `metrics` that they are of, the learner's
# `label`, and the number of `tries`.
score_refits <- function(by_size, plan) {
  scored <- lapply(without_unpredictable(by_size, plan$data), score_folds, plan$data, plan$metrics)
  pooled <- unlist(lapply(scored, `[[`, "pooled"))
  by_fold <- do.call(rbind, lapply(scored, `[[`, "by_fold"))
  if (length(unique(rownames(by_fold))) > 1) {
    stop_featsift("predictions", c(
      "{.arg learner} gives probabilities at some sizes and not at others.",
      i = "Choose a {.arg metric}."
    ))
  }
  list(
    pooled = unname(pooled), by_fold = unname(by_fold), guess = scored[[1]]$guess[[1]],
    metrics = plan$metrics %||% builtin_metrics[rownames(by_fold)[[1]]],
    label = paste(plan$learner$label, "refitted per size"), tries = length(plan$sizes)
  )
}
