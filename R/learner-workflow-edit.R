# Fitting a workflow's preprocessor to fewer columns, or to one more.

# The columns that a workflow takes its outcome from.
workflow_outcome <- function(spec) {
  actions <- spec$pre$actions
  if (!is.null(actions$recipe)) {
    roles <- actions$recipe$recipe$var_info
    return(roles$variable[roles$role %in% "outcome"])
  }
  if (!is.null(actions$formula)) {
    return(all.vars(rlang::f_lhs(actions$formula$formula)))
  }
  outcomes <- rlang::get_expr(actions$variables$variables$outcomes)
  if (is.character(outcomes)) outcomes else all.vars(outcomes)
}

# A workflow that no longer asks for some columns.
workflow_without <- function(spec, columns) {
  columns <- setdiff(columns, workflow_outcome(spec))
  own_formula <- formula_without(spec$fit$actions$model$formula, columns)
  spec$fit$actions$model["formula"] <- list(own_formula)
  edit_preprocessor(
    spec,
    recipe = function(recipe) recipe_without(recipe, columns),
    formula = function(formula) formula_without(formula, columns),
    predictors = function(predictors) selection_without(predictors, columns) %||% rlang::quo(c())
  )
}

# A workflow that takes the padding column as a predictor.
workflow_with_padding <- function(spec) {
  padding <- rlang::sym(padding_name)
  edit_preprocessor(
    spec,
    recipe = function(recipe) recipes::step_mutate(recipe, !!!rlang::set_names(0, padding_name)),
    formula = function(own) rlang::`f_rhs<-`(own, call("+", rlang::f_rhs(own), padding)),
    predictors = function(predictors) rlang::quo(c(!!predictors, !!padding))
  )
}

# Change a workflow's preprocessor, and keep its blueprint.
edit_preprocessor <- function(spec, recipe, formula, predictors) {
  actions <- spec$pre$actions
  if (!is.null(actions$recipe)) {
    return(workflows::update_recipe(
      spec, recipe(actions$recipe$recipe),
      blueprint = actions$recipe$blueprint
    ))
  }
  if (!is.null(actions$formula)) {
    return(workflows::update_formula(
      spec, formula(actions$formula$formula),
      blueprint = actions$formula$blueprint
    ))
  }
  variables <- actions$variables$variables
  variables$predictors <- predictors(variables$predictors)
  workflows::update_variables(spec, variables = variables, blueprint = actions$variables$blueprint)
}

# A recipe with some columns gone from its variables and from its steps' selectors.
recipe_without <- function(recipe, columns) {
  for (part in c("var_info", "term_info")) {
    recipe[[part]] <- recipe[[part]][!recipe[[part]]$variable %in% columns, ]
  }
  for (part in intersect(c("template", "ptype"), names(recipe))) {
    recipe[[part]] <- recipe[[part]][!names(recipe[[part]]) %in% columns]
  }
  for (index in seq_along(recipe$steps)) {
    step <- recipe$steps[[index]]
    if (rlang::is_quosures(step$terms) && !inherits(step, "step_interact")) {
      terms <- lapply(step$terms, selection_without, columns)
      recipe$steps[[index]]$terms <- rlang::as_quosures(Filter(Negate(is.null), terms))
    }
  }
  recipe
}

# A tidy selection that names none of some columns; `NULL` if nothing is left.
selection_without <- function(code, columns) {
  if (rlang::is_quosure(code)) {
    rest <- selection_without(rlang::quo_get_expr(code), columns)
    return(if (!is.null(rest)) rlang::quo_set_expr(code, rest))
  }
  if (rlang::is_call(code, c("c", "-", "!"))) {
    parts <- Filter(Negate(is.null), lapply(as.list(code)[-1], selection_without, columns))
    return(if (length(parts) > 0) as.call(c(code[[1]], parts)))
  }
  if (rlang::is_call(code, "all_of")) {
    return(rlang::call2("any_of", code[[2]], .ns = "tidyselect"))
  }
  if (is.call(code) || !all(as.character(code) %in% columns)) code
}

# A formula without the terms that use some columns.
formula_without <- function(formula, columns) {
  prune <- function(term) {
    if (!any(all.vars(term) %in% columns)) {
      return(term)
    }
    if (rlang::is_call(term, c("+", "-", "*", "(", "^"))) {
      parts <- lapply(as.list(term)[-1], prune)
      if (all(lengths(parts) > 0)) {
        return(as.call(c(term[[1]], parts)))
      }
      parts[[1]] %||% if (rlang::is_call(term, c("+", "*"), n = 2)) parts[[2]]
    }
  }
  if (!is.null(formula)) rlang::`f_rhs<-`(formula, prune(rlang::f_rhs(formula)) %||% 1)
}
