# Score the models that are fitted without each group, in place of shuffles. Returns what
# `run_engine()` does.
# * `cross`: the result of `cross_fit()` that `bound` is of.
run_by_refitting <- function(bound, sampler, groups, cross, settings, progress) {
  data <- cross$data
  jobs <- unlist(recursive = FALSE, lapply(unname(groups), function(columns) {
    lapply(cross$folds, c, list(columns = data$columns[-columns]))
  }))
  settings$output <- bound$fits[[1]]$caller$output
  refits <- predict_folds(jobs, data, cross$model$learner, settings, progress)
  scored <- which(data$rows[unlist(lapply(cross$folds, `[[`, "held_out"))] %in% bound$data$rows)
  refits <- split(refits, rep(seq_along(groups), each = length(cross$folds)))
  estimate_of <- function(group) {
    if (is.null(refits[[group]][[1]])) {
      return(guess_estimate(bound$task, bound$guesses))
    }
    conform_predictions(slice_rows(pooled_predictions(refits[[group]]), scored), bound$task)
  }
  score_each(bound, sampler, groups, estimate_of, function(name) {
    stop_featsift("predictions", c(
      "The model without {.val {name}} gave a missing or infinite prediction.",
      i = "Make {.arg learner} fill in missing values."
    ))
  })
}
