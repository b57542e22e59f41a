# The one shape of every kind of learner.
# * `spec`: what is fitted, and `fit(spec, x, y, weights)`, which returns a fitted model.
# * `label` (`character(1)`): a few words for a header.
# * `takes` (`character(1)`): the table that `fit` gets: `"any"`, as it comes; a `"frame"`; a frame
#   with `"factors"` for text; or a `"plain"` one of numbers and factors, under names that any
#   formula takes.
# * `task` (`NULL` or `character(1)`): the one kind of outcome that it is made for.
# * `packages`, `user_functions`: what `map_jobs()` must send to a worker.
#
# A learner that names columns, as a formula or a recipe does, also has:
# * `outcome` (`character`): the columns that it takes its outcome from, and perhaps a `formula`
#   whose left side says how.
# * `predictors` (`NULL` or `character`): the only columns that it predicts from.
# * `carried` (`character`): columns that every fit needs and that are no predictors, such as an
#   offset or a recipe's other roles.
# * `weights` (`NULL` or `character(1)`): the column in which it looks for case weights.
# * `without(spec, columns)`: returns `spec` with no mention of those columns.
# * `settle(spec, table, outcome)`: returns the learner for the user's table. If `outcome` is a
#   name, the fit takes its outcome from that column as it is.
new_learner <- function(spec, fit, label, takes = "any", task = NULL, packages = NULL,
                        user_functions = NULL, outcome = NULL, formula = NULL, predictors = NULL,
                        carried = NULL, weights = NULL, without = NULL, settle = NULL) {
  list(
    spec = spec, fit = fit, label = label, takes = takes, task = task, packages = packages,
    user_functions = user_functions, outcome = outcome, formula = formula, predictors = predictors,
    carried = carried, weights = weights, without = without, settle = settle
  )
}

# The argument in which a fitting function takes case weights, if it has one.
weights_argument <- function(fitter) {
  utils::head(intersect(c("weights", "case.weights"), names(formals(fitter))), 1)
}

# Refuse a learner with settings that still wait to be tuned.
check_tuned <- function(untuned, remedy) {
  if (length(untuned) > 0) {
    stop_featsift("learner", c(
      "{.arg learner} still has {.field {untuned}} marked for tuning.",
      i = "Give {cli::qty(untuned)}{?it a value/them values}, for example with {.fn {remedy}}."
    ))
  }
}
