# The most work that the native engine takes on when exact, in predictions times trees or outputs.
native_exact_limit <- 5e10

# Score a bound model on the shuffles of each group, with the engine that it was bound for. Returns
# what `collect_scores()` does.
evaluate <- function(bound, sampler, groups, threads, progress) {
  engine <- if (is.null(bound$handle)) evaluate_by_predicting else evaluate_natively
  with_seed(sampler$seed, engine(bound, sampler, groups, threads, progress))
}

# The native engine, which frees the model's handle.
evaluate_natively <- function(bound, sampler, groups, threads, progress) {
  on.exit(cpp_native_free(bound$handle))
  model <- cpp_native_describe(bound$handle)
  most <- native_exact_limit / model$row_cost
  groups <- sampled_groups(sampler, bound$caller$x, groups, most, model$used & !model$step)
  collect_scores(bound, sampler, groups, function(scorer, on_draw) {
    cpp_native_score(bound$handle, scorer, bound$task$columns[[1]], on_draw, progress, threads)
  })
}
