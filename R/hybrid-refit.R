# Validate each size by refitting. Returns a list of `values` (sizes by folds), the one of `metrics`
# that they are of, the learner's `label` and `responses`, and the number of `tries`.
# * `orders`: each fold's best features, as positions among the usable ones.
validate_refits <- function(plan, orders, threads, progress) {
  shared <- c(plan, list(
    # All sizes share a fold's seed, so that chance does not roughen the curve.
    orders = orders, seeds = lapply(plan$folds, function(fold) portable_seed(draw_seed())),
    user_functions = c(plan$learner$user_functions, plan$metrics[[1]]$compute)
  ))
  packages <- plan$learner$packages
  scored <- warn_once(map_jobs(plan$sizes, refit_sizes, shared, threads, progress, packages))
  values <- do.call(rbind, lapply(scored, `[[`, "values"))
  if (length(unique(rownames(values))) > 1) {
    stop_featsift("predictions", c(
      "{.arg learner} gives probabilities at some sizes and not at others.",
      i = "Choose a {.arg metric}."
    ))
  }
  list(
    values = unname(values), metrics = plan$metrics %||% builtin_metrics[rownames(values)[[1]]],
    label = paste(plan$learner$label, "refitted per size"), responses = scored[[1]]$responses,
    tries = length(plan$sizes)
  )
}

# Refit some sizes (`integer`) in every fold: for each, the folds' `values` and `responses`.
refit_sizes <- function(sizes, plan, threads, progress) {
  lapply(seq_along(sizes), function(index) {
    predictions <- lapply(seq_along(plan$folds), function(fold) {
      progress((index - 1 + (fold - 1) / length(plan$folds)) / length(sizes))
      columns <- plan$data$columns[plan$orders[[fold]][seq_len(sizes[[index]])]]
      blame_learner(number = fold, size = sizes[[index]], with_seed(
        plan$seeds[[fold]],
        predict_held_out(plan$data, plan$learner, columns, plan$folds[[fold]], threads)
      ))
    })
    values <- score_folds(predictions, plan$data$y, plan$folds, plan$metrics)
    list(values = values, responses = lapply(predictions, `[[`, "response"))
  })
}
