# Score the models that are fitted without each group, in place of shuffles. Returns what
# `collect_scores()` does.
# * `refit`, a `function(columns)`: returns the `object` and `predict_fn` of a fit without those.
evaluate_by_refitting <- function(bound, sampler, groups, refit, threads, progress) {
  home <- bound$caller
  predict_without <- function(columns) {
    kept <- setdiff(seq_len(ncol(home$x)), columns)
    if (length(kept) == 0) {
      return(constant_estimate(bound$task))
    }
    fit <- refit(columns)
    settings <- list(predict_fn = fit$predict_fn, batch_size = home$batch_size)
    caller <- new_caller(fit$object, slice_columns(home$x, kept), settings, threads)
    found <- with_seed(sampler$seed, predict_baseline(with_output(caller, home$output)))
    conform_predictions(found$prediction, bound$task)
  }
  groups <- sampled_groups(sampler, home$x, groups, Inf)
  collect_scores(bound, sampler, groups, function(scorer, on_draw) {
    score <- draw_scorer(bound, groups, scorer, on_draw, function(name) {
      stop_featsift("predictions", c(
        "The model without {.val {name}} gave a missing or infinite prediction.",
        i = "Make {.arg learner} fill in missing values."
      ))
    })
    for (group in seq_along(groups)) {
      score(group, 1L, predict_without(groups[[group]]$columns))
      progress(group / length(groups))
    }
  })
}
