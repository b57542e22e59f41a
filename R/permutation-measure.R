# Take a model through the stages: bind, sample, evaluate. Returns the `estimates` from
# `importance_estimates()`, what `describe_run()` says `about` it, and the `rows` that were scored.
measure_importance <- function(object, data, groups, settings, progress, is_checked = TRUE,
                               refit = NULL) {
  # Refitted models are called, so the whole one must be, for both to round alike.
  binding <- if (is.null(refit)) settings else replace(settings, "engine", "predict")
  bound <- bind_model(object, data, groups, binding)
  if (is_checked) {
    check_predictions(bound$task, bound$baseline, bound$data$subjects)
  }
  if (is.null(refit)) {
    sampler <- plain_sampler(bound$data, settings)
    scores <- evaluate(bound, sampler, groups, settings$threads, progress)
  } else {
    sampler <- still_sampler(bound$data, settings)
    scores <- evaluate_by_refitting(bound, sampler, groups, refit, settings$threads, progress)
  }
  bound$score <- score_predictions(bound$task, bound$baseline)
  measured <- list(
    estimates = importance_estimates(scores, bound, sampler), about = describe_run(bound),
    rows = bound$data$rows
  )
  if (length(bound$other_metrics) == 0) {
    return(measured)
  }
  # The model's other output gets the same shuffles.
  others <- replace(settings, "metrics", list(bound$other_metrics))
  rest <- measure_importance(object, bound$data, groups, others, progress, FALSE, refit)
  join_outputs(measured, rest)
}

# Join the measurements on two outputs of one model.
join_outputs <- function(first, second) {
  about <- first$about
  about$scores <- cbind(about$scores, second$about$scores)
  about$measures <- c(about$measures, second$about$measures)
  for (name in c("events", "reason", "eval_time")) {
    about[[name]] <- unique(c(about[[name]], second$about[[name]]))
  }
  estimates <- vctrs::vec_rbind(first$estimates, second$estimates)
  list(estimates = estimates, about = about, rows = first$rows)
}
