# What parsnip calls each kind of outcome.
parsnip_modes <- c(
  classification = "classification", regression = "regression", survival = "censored regression"
)

# `as_learner()` for a parsnip model.
parsnip_learner <- function(spec) {
  rlang::check_installed("parsnip", "to fit a parsnip model.")
  arguments <- c(spec$args, spec$eng_args)
  check_tuned(tuned_names(arguments), "tune::finalize_model")
  new_learner(
    spec, fit_parsnip, paste0(class(spec)[[1]], " (", spec$engine, ")"), "plain",
    task = if (spec$mode %in% parsnip_modes) names(which(parsnip_modes == spec$mode)),
    packages = parsnip::required_pkgs(spec), user_functions = list(arguments)
  )
}

# The names of the settings that are `tune()`.
tuned_names <- function(settings) {
  names(Filter(function(value) rlang::is_call(rlang::get_expr(value), "tune"), settings))
}

# Fit a parsnip model, in the outcome's mode if it has none.
fit_parsnip <- function(spec, x, y, weights) {
  if (spec$mode == "unknown") {
    spec <- parsnip::set_mode(spec, parsnip_modes[[outcome_task(y)]])
  }
  weights <- if (!is.null(weights) && parsnip::case_weights_allowed(spec)) {
    parsnip::importance_weights(weights)
  }
  # Only a formula makes the dummy columns that some engines need.
  if (!inherits(y, "Surv") && !any(vapply(x, is.factor, logical(1)))) {
    return(parsnip::fit_xy(spec, x, y, case_weights = weights))
  }
  outcome <- free_name("y", x)
  x[[outcome]] <- y
  parsnip::fit(spec, stats::reformulate(".", outcome), x, case_weights = weights)
}
