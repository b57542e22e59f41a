# What parsnip calls each kind of outcome.
parsnip_modes <- c(
  classification = "classification", regression = "regression", survival = "censored regression"
)

# A parsnip model's part of `as_learner()`.
parsnip_learner <- function(spec) {
  rlang::check_installed("parsnip", "to fit a parsnip model.")
  list(
    fit = fit_parsnip, label = paste0(class(spec)[[1]], " (", spec$engine, ")"), takes = "plain",
    task = if (spec$mode %in% parsnip_modes) names(which(parsnip_modes == spec$mode)),
    packages = parsnip::required_pkgs(spec),
    user_functions = as_user_functions(c(spec$args, spec$eng_args))
  )
}

# Wrap each formula or quosure in a function, so that its variables follow it to a worker.
# * `values`: any values. Those that are no formula or quosure are left out.
as_user_functions <- function(values) {
  lapply(unname(Filter(rlang::is_formula, values)), function(code) {
    rlang::new_function(NULL, rlang::f_rhs(code), environment(code))
  })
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
