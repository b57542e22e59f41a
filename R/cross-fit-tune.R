# The result of `tune::fit_resamples()` as one of `cross_fit()`.
resampled_cross_fit <- function(object) {
  load_packages(c("tune", "rsample", "workflows"))
  workflows <- lapply(object[[".extracts"]], function(own) if (NROW(own) == 1) own$.extracts[[1]])
  is_kept <- vapply(workflows, inherits, logical(1), "workflow")
  if (length(is_kept) == 0 || !all(is_kept)) {
    stop_featsift("model", c(
      "{.arg object} does not hold the fitted workflow of every resample.",
      i = "Run {.fn fit_resamples} with {.code control = control_resamples(extract = identity)}.",
      i = if (any(is_kept)) "Some fits failed: {.fn tune::show_notes} says why."
    ))
  }
  # tune keeps the splits, and notes which kind of resampling made them.
  folds <- rsample::manual_rset(object$splits, as.character(seq_along(workflows)))
  class(folds) <- union(attr(object, "rset_info")$att$class, class(folds))
  plan <- plan_folds(workflows[[1]], NULL, NULL, NULL, folds, 1, NULL, NULL, NULL)
  rows <- rsample_splits(folds, plan$data)
  fits <- lapply(workflows, function(workflow) list(object = workflow))
  new_cross_fit(new_fits(fits, rows, plan$learner), plan)
}
