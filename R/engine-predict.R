# The predict engine.
evaluate_by_predicting <- function(bound, sampler, groups, threads, progress) {
  caller <- bound$caller
  if (caller$by_row && is.null(caller$batch_size) && length(dim(caller$x)) > 2) {
    caller$batch_size <- max(predict_limits$array_cells %/% prod(dim(caller$x)[-1]), 1)
  }
  groups <- sampled_groups(sampler, caller$x, groups, predict_limits$exact_predictions)
  groups <- Map(c, groups, by_pairs = has_few_pairs(bound, sampler, groups))
  shared <- list(
    caller = caller, task = bound$task, baseline = bound$baseline, sampler = sampler,
    on_arrival = rebind_on_worker,
    probe = probe_model,
    user_functions = c(user_functions(caller$predict_fn, bound$task$metrics), list(caller$object))
  )
  do.call(cbind, map_jobs(groups, predict_groups, shared, threads, progress, caller$model$packages))
}

# The shared work on a worker, where the model's packages may describe it anew.
rebind_on_worker <- function(shared, threads) {
  home <- shared$caller
  caller <- replace(home, "model", new_caller(home$object, home$x, home, threads)["model"])
  replace(shared, "caller", list(with_output(caller, home$output)))
}

# What a worker must reproduce: the predictions, and their scores.
probe_model <- function(shared, threads) {
  found <- conform_predictions(predict_baseline(shared$caller)$prediction, shared$task)
  list(found, score_predictions(shared$task, found))
}

# Score some groups by calling the model: the work of one process.
predict_groups <- function(groups, shared, threads, progress) {
  scores <- collect_scores(shared, shared$sampler, groups, function(scorer, on_draw) {
    score <- draw_scorer(shared, groups, scorer, on_draw)
    total <- sum(cpp_scorer_draws(scorer))
    done <- 0
    report <- function(draws) {
      done <<- done + draws
      progress(done / total)
    }
    by_pairs <- vapply(groups, `[[`, logical(1), "by_pairs")
    if (any(by_pairs)) score_pairs(which(by_pairs), shared, groups, scorer, score, report)
    if (!all(by_pairs)) score_stacks(which(!by_pairs), shared, groups, scorer, score, report)
  })
  width <- ncol(scores) / length(groups)
  lapply(seq_along(groups), function(group) scores[, (group - 1) * width + seq_len(width)])
}

# The user's own functions, for `map_jobs()`.
user_functions <- function(predict_fn, metrics) {
  c(predict_fn, lapply(metrics, `[[`, "fn"), recursive = TRUE)
}
