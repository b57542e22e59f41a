# Let an engine score some groups. Returns a matrix with a column for each segment, metric and
# group, the first varying fastest. Its rows are the change in the metric in each repeat, and then
# the variance and the third moment of their mean.
# * `fill`, a `function(scorer, on_draw)`: gives the scorer all predictions. Unless `on_draw` is
#   `NULL`, it also calls `on_draw(group, draw, estimate)` for each, a group's draws in order.
collect_scores <- function(bound, sampler, groups, fill) {
  task <- bound$task
  builtin <- is_builtin(task$metrics)
  twins <- lapply(groups, function(group) group$twins %||% integer())
  if (sampler$by_group) {
    sampler$neighbours <- sampler$neighbours[vapply(groups, `[[`, integer(1), "number")]
  }
  scorer <- cpp_scorer_new(task, task$metrics[builtin], bound$baseline, sampler, twins)
  on.exit(cpp_scorer_free(scorer))
  task$metrics <- task$metrics[!builtin]
  in_r <- if (!all(builtin)) jackknife_scorer(task, bound$baseline, sampler, scorer, length(groups))
  fill(scorer, in_r$add)
  found <- cpp_scorer_results(scorer)
  if (any(found$failed)) {
    stop_shuffled_missing(groups[[which(found$failed)[[1]]]]$name)
  }
  height <- 2 + if (is.finite(sampler$times)) sampler$times else 1
  scores <- array(0, c(height * max(sampler$segments, 1), length(builtin), length(groups)))
  scores[, builtin, ] <- found$scores
  if (!all(builtin)) {
    scores[, !builtin, ] <- in_r$results()
  }
  matrix(scores, height)
}

# Make a `function(group_of, draw_of, estimate)` that scores the stacked predictions of some draws.
# * `on_missing`, a `function(name)`: raises the error for a prediction that is not finite.
draw_scorer <- function(bound, groups, scorer, on_draw, on_missing = stop_shuffled_missing) {
  rounding <- rounding_of(bound$baseline)
  function(group_of, draw_of, estimate) {
    failed <- cpp_scorer_add(scorer, group_of, draw_of, estimate, bound$baseline, rounding)
    if (failed > 0) {
      on_missing(groups[[group_of[[failed]]]]$name)
    }
    if (!is.null(on_draw)) {
      dim(estimate) <- c(bound$task$rows, length(group_of), bound$task$width)
      for (at in seq_along(group_of)) on_draw(group_of[[at]], draw_of[[at]], estimate[, at, ])
    }
  }
}

stop_shuffled_missing <- function(name) {
  stop_featsift("predictions", c(
    "Shuffling {.val {name}} gave a prediction that is missing or infinite.",
    i = "Group it with the features that it must agree with, or shuffle within {.arg strata}."
  ))
}
