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
    user_functions = c(
      user_functions(caller$predict_fn, bound$task$metrics),
      if (plan_workers() > 1) session_user(caller$object)
    )
  )
  do.call(cbind, map_jobs(groups, predict_groups, shared, threads, progress, caller$model$packages))
}

# The shared work on a worker, after checking that the model predicts there as it did at home.
rebind_on_worker <- function(shared, threads) {
  home <- shared$caller
  withCallingHandlers(
    {
      caller <- replace(home, "model", new_caller(home$object, home$x, home, threads)["model"])
      caller <- with_output(caller, home$output)
      prediction <- with_seed(shared$sampler$seed, predict_baseline(caller))$prediction
      found <- conform_predictions(prediction, shared$task)
      # A random model differs in any case, but one that has lost its state no longer varies.
      varies <- function(values) any(values != values[[1]])
      is_same <- if (home$by_row) nearly_equal(found, shared$baseline) else varies(found)
      stopifnot("Its predictions differ." = is_same || !varies(shared$baseline))
    },
    error = function(cause) {
      stop_featsift("worker", parent = cause, c(
        "The model does not work on a parallel worker.",
        i = "A model that holds a pointer, a connection or a Python object cannot be sent there.",
        i = "Run it serially with {.code future::plan(\"sequential\")}."
      ))
    }
  )
  replace(shared, "caller", list(caller))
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

# A function that names what a model takes from the user's session, so that workers get that too.
session_user <- function(object) {
  names <- rlang::syms(session_names(object))
  rlang::new_function(NULL, rlang::call2("list", !!!names), globalenv())
}
