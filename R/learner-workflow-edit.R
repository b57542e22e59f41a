# Fitting a workflow's preprocessor to fewer columns, or to one more.

# A workflow that no longer asks for some columns.
workflow_without <- function(spec, columns) {
  own_formula <- formula_without(spec$fit$actions$model$formula, columns)
  spec$fit$actions$model["formula"] <- list(own_formula)
  edit_preprocessor(
    spec,
    recipe = function(recipe) recipe_without(recipe, columns),
    formula = function(formula) formula_without(formula, columns),
    variables = function(variables) {
      variables$predictors <- selection_without(variables$predictors, columns) %||% rlang::quo(c())
      variables
    }
  )
}

# A workflow that takes its outcome from one of its outcome's columns, as it is.
workflow_with_outcome <- function(spec, outcome) {
  own_formula <- formula_with_outcome(spec$fit$actions$model$formula, outcome)
  spec$fit$actions$model["formula"] <- list(own_formula)
  edit_preprocessor(
    spec,
    recipe = function(recipe) recipe_without(recipe, setdiff(workflow_outcome(spec), outcome)),
    formula = function(formula) formula_with_outcome(formula, outcome)
  )
}

# A workflow that takes the padding column as a predictor.
workflow_with_padding <- function(spec) {
  padding <- rlang::sym(padding_name)
  edit_preprocessor(
    spec,
    recipe = function(recipe) recipes::step_mutate(recipe, !!!rlang::set_names(0, padding_name)),
    formula = function(own) rlang::`f_rhs<-`(own, call("+", rlang::f_rhs(own), padding)),
    variables = function(variables) {
      variables$predictors <- rlang::quo(c(!!variables$predictors, !!padding))
      variables
    }
  )
}

# Change a workflow's preprocessor with the function for its kind, and keep its blueprint.
edit_preprocessor <- function(spec, recipe = identity, formula = identity, variables = identity) {
  own <- spec$pre$actions
  if (!is.null(own$recipe)) {
    workflows::update_recipe(spec, recipe(own$recipe$recipe), blueprint = own$recipe$blueprint)
  } else if (!is.null(own$formula)) {
    edited <- formula(own$formula$formula)
    workflows::update_formula(spec, edited, blueprint = own$formula$blueprint)
  } else {
    edited <- variables(own$variables$variables)
    workflows::update_variables(spec, variables = edited, blueprint = own$variables$blueprint)
  }
}

# A recipe with some columns gone from its variables and from its steps' selectors.
recipe_without <- function(recipe, columns) {
  order <- unique(recipe$var_info$variable)
  for (part in c("var_info", "term_info")) {
    recipe[[part]] <- recipe[[part]][!recipe[[part]]$variable %in% columns, ]
  }
  for (part in intersect(c("template", "ptype"), names(recipe))) {
    recipe[[part]] <- recipe[[part]][!names(recipe[[part]]) %in% columns]
  }
  for (index in seq_along(recipe$steps)) {
    step <- recipe$steps[[index]]
    if (rlang::is_quosures(step$terms) && !inherits(step, "step_interact")) {
      terms <- lapply(step$terms, selection_without, columns, order)
      recipe$steps[[index]]$terms <- rlang::as_quosures(Filter(Negate(is.null), terms))
    }
    # As in a formula, what is computed from a column goes with it.
    if (inherits(step, "step_mutate")) {
      for (name in names(step$inputs)) {
        if (any(all.vars(step$inputs[[name]]) %in% columns)) {
          recipe$steps[[index]]$inputs[[name]] <- NULL
          columns <- c(columns, setdiff(name, order))
        }
      }
    }
  }
  recipe
}

# A tidy selection that names none of some columns; `NULL` if nothing is left.
# * `order`: the columns before any was taken out, which ranges and positions refer to.
selection_without <- function(code, columns, order = character()) {
  if (rlang::is_quosure(code)) {
    rest <- selection_without(rlang::quo_get_expr(code), columns, order)
    # A constant is quoted with no environment.
    env <- if (is.language(rlang::quo_get_expr(code))) rlang::quo_get_env(code) else baseenv()
    return(if (!is.null(rest)) rlang::new_quosure(rest, env))
  }
  if (rlang::is_call(code, c("c", "-", "!", "(", "|", "&"))) {
    parts <- lapply(as.list(code)[-1], selection_without, columns, order)
    if (length(parts) == 2 && !rlang::is_call(code, "c")) {
      return(as.call(c(code[[1]], lapply(parts, `%||%`, character()))))
    }
    parts <- Filter(Negate(is.null), parts)
    # Nothing, taken away, leaves all.
    empty <- if (rlang::is_call(code, c("-", "!"))) as.call(list(code[[1]], character()))
    return(if (length(parts) > 0) as.call(c(code[[1]], parts)) else empty)
  }
  if (rlang::is_call(code, "all_of")) {
    return(rlang::call2("any_of", code[[2]], .ns = "tidyselect"))
  }
  if (rlang::is_call(code, ":") || is.numeric(code)) {
    names <- or_else(names(tidyselect::eval_select(code, rlang::set_names(order))))
    return(if (is.null(names)) code else rlang::call2("any_of", names, .ns = "tidyselect"))
  }
  if (is.call(code)) {
    return(code)
  }
  rest <- setdiff(as.character(code), columns)
  if (length(rest) == length(code)) code else if (length(rest) > 0) rest
}
