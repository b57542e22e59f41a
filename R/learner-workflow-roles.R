# Which columns a workflow uses, and for what.

# A recipe's `predictors`, its column of case `weights`, and the columns of other roles, `carried`.
recipe_roles <- function(recipe) {
  with_role <- function(roles) unique(recipe$var_info$variable[recipe$var_info$role %in% roles])
  weights <- with_role("case_weights")
  list(
    predictors = with_role("predictor"), weights = if (length(weights) == 1) weights,
    carried = setdiff(recipe$var_info$variable, c(with_role(c("predictor", "outcome")), weights))
  )
}

# The columns that a workflow takes its outcome from.
workflow_outcome <- function(spec) {
  actions <- spec$pre$actions
  if (!is.null(actions$recipe)) {
    roles <- actions$recipe$recipe$var_info
    return(roles$variable[roles$role %in% "outcome"])
  }
  if (!is.null(actions$formula)) {
    return(outcome_column(actions$formula$formula))
  }
  listed_columns(actions$variables$variables$outcomes)
}

# The columns that a tidy selection names one by one; `NULL` if it takes a table to tell.
listed_columns <- function(selection) {
  code <- rlang::quo_get_expr(selection)
  if (is.character(code) || is.symbol(code)) {
    return(as.character(code))
  }
  if (rlang::is_call(code, c("all_of", "any_of"))) {
    names <- or_else(rlang::eval_tidy(code[[2]], env = rlang::quo_get_env(selection)))
    return(if (is.character(names)) unname(names))
  }
  if (rlang::is_call(code, "c")) {
    parts <- lapply(as.list(code)[-1], function(part) {
      listed_columns(rlang::as_quosure(part, rlang::quo_get_env(selection)))
    })
    if (all(lengths(parts) > 0)) unlist(parts)
  }
}

# The column in which a workflow or its recipe looks for case weights, or `NULL`.
workflow_weights <- function(spec) {
  actions <- spec$pre$actions
  column <- actions$case_weights$col
  if (!is.null(column)) rlang::as_name(column) else recipe_roles(actions$recipe$recipe)$weights
}
