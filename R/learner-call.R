# A fitted model as a learner: its stored call is made again on other rows.

# The arguments that a fitting function looks up among the columns of its data.
masked_arguments <- c("weights", "subset", "offset", "etastart", "mustart", "cluster", "id")

# The settings that forests and boosters store under their arguments' names. A variable in the call
# may have changed since the fit, and these have not.
stored_settings <- c(
  "num.trees", "ntree", "n.trees", "mtry", "min.node.size", "interaction.depth", "shrinkage"
)

# `as_learner()` for a fitted model that stores its call.
call_learner <- function(object) {
  call <- or_else(stats::getCall(object))
  if (!is.call(call)) {
    stop_argument(object, "learner", paste(
      "learner_ridge(), a function(x, y), a parsnip model, a workflow, an mlr3 learner or a",
      "fitted model that stores its call"
    ))
  }
  part <- function(name) if (is.list(object)) .subset2(object, name)
  is_ranger <- inherits(object, "ranger")
  formula <- if (!is_ranger) or_else(stats::formula(part("Terms") %||% object))
  verb <- user_frame()
  caller <- if (is.null(verb)) globalenv() else do.call(parent.frame, list(), envir = verb)
  home <- environment(formula) %||% caller
  model <- or_else(as_sift_model(object))
  fitter <- stored_function(call[[1]], object, home, model$packages)
  arguments <- as.list(or_else(match.call(fitter, call), call))[-1]
  if (is_ranger) {
    formula <- ranger_formula(object, arguments, home)
  }
  has_formula <- rlang::is_formula(formula, lhs = TRUE)
  if (!has_formula && !all(c("x", "y") %in% names(arguments))) {
    stop_not_refitted("Its call has neither a formula with an outcome, nor {.arg x} and {.arg y}.")
  }
  slots <- if (!has_formula) c("x", "y") else if (is_ranger) "formula" else formula_slot(arguments)
  columns <- if (is_ranger) {
    object$forest$independent.variable.names
  } else if (!has_formula) {
    names(part("forest")$xlevels)
  }
  arguments[c(slots, "data", "dependent.variable.name", "status.variable.name")] <- NULL
  for (name in intersect(names(arguments), stored_settings)) {
    arguments[[name]] <- part(name) %||% arguments[[name]]
  }
  kinds <- attr(part("Terms") %||% part("terms"), "dataClasses")
  new_call_learner(list(
    fitter = fitter, name = if (is.language(call[[1]])) call[[1]] else quote(fitter), home = home,
    formula = if (has_formula) formula, slots = slots, arguments = arguments, columns = columns,
    label = paste("the fitted", class(object)[[1]]), task = model$task,
    takes_numbers = isTRUE(kinds[1] %in% c("numeric", "logical")),
    rows = NROW(or_else(suppressWarnings(stats::residuals(object))))
  ))
}

# The argument that holds a call's formula. The few functions that name it otherwise take it first.
formula_slot <- function(arguments) {
  if ("formula" %in% names(arguments)) "formula" else names(arguments)[[1]]
}

new_call_learner <- function(spec) {
  roles <- if (!is.null(spec$formula)) formula_roles(spec$formula)
  code <- Filter(is.language, spec$arguments)
  masked <- lapply(code, rlang::new_quosure, spec$home)
  # A forest numbers the values of text anew in each table that it gets.
  takes <- if (!is.null(spec$columns)) "factors" else if (is.null(spec$formula)) "any" else "frame"
  new_learner(
    spec, fit_call, spec$label, takes,
    task = spec$task, packages = utils::packageName(environment(spec$fitter)),
    user_functions = list(spec$formula, spec$fitter, spec$arguments, masked),
    outcome = if (!is.null(spec$formula)) outcome_column(spec$formula), formula = spec$formula,
    predictors = spec$columns %||% roles$predictors,
    carried = union(roles$carried, unlist(lapply(code, all.vars))),
    without = call_without, settle = settle_call
  )
}

# The function that a call names, which may be in one of the model's `packages` though none is
# attached, or beside its `predict()` method.
stored_function <- function(name, object, home, packages) {
  methods <- lapply(class(object), utils::getS3method, f = "predict", optional = TRUE)
  places <- c(home, lapply(packages, asNamespace), lapply(unlist(methods), environment))
  for (place in places) {
    fitter <- or_else(eval(name, place))
    if (is.function(fitter)) {
      return(fitter)
    }
  }
  stop_not_refitted("Its call is to {.code {deparse1(name)}}, which can't be found.")
}

# ranger stores no terms, only the names of its features. `NULL` for a forest that has no outcome
# in its call.
ranger_formula <- function(object, arguments, home) {
  given <- function(name) argument_value(name, arguments[[name]], home)
  outcome <- rlang::syms(c(given("dependent.variable.name"), given("status.variable.name")))
  left <- switch(length(outcome) + 1,
    if (!is.null(arguments$formula)) rlang::f_lhs(stats::as.formula(given("formula"))),
    outcome[[1]],
    rlang::call2("Surv", !!!outcome, .ns = "survival")
  )
  stored <- object$dependent.variable.name
  if (!is.null(left) && length(stored) == 1 && !stored %in% c(all.vars(left), deparse1(left))) {
    stop_not_refitted("The formula in its call has changed since the forest was fitted.")
  }
  if (!is.null(left)) rlang::new_formula(left, quote(.), home)
}

# Fix the arguments' values, and refuse a call that reaches rows other than through its data.
settle_call <- function(spec, table, outcome = NULL) {
  columns <- column_names(table)
  most <- min(nrow(table), if (spec$rows > 0) spec$rows)
  check_free <- function(code) {
    for (name in setdiff(all.vars(code), columns)) {
      if (holds_rows(get0(name, spec$home), most)) stop_reaches_rows(name)
    }
  }
  check_free(formula_with_outcome(spec$formula, outcome))
  for (name in names(spec$arguments)) {
    code <- spec$arguments[[name]]
    if (name %in% masked_arguments && any(all.vars(code) %in% columns)) {
      check_free(code)
      next
    }
    value <- argument_value(name, code, spec$home)
    if (holds_rows(value, most) || (name == "subset" && !is.null(value))) {
      stop_reaches_rows(paste(name, "=", substr(deparse1(code), 1, 40)))
    }
    spec$arguments[name] <- list(value)
  }
  spec["formula"] <- list(formula_with_outcome(spec$formula, outcome))
  new_call_learner(spec)
}

# Whether a value has, or holds something that has, an entry for each of some rows.
holds_rows <- function(value, count) {
  if (is.list(value) && !is.data.frame(value)) {
    return(any(vapply(unclass(value), holds_rows, logical(1), count)))
  }
  is.data.frame(value) || (!is.language(value) && NROW(value) >= count)
}

argument_value <- function(name, code, home) {
  withCallingHandlers(eval(code, home), error = function(cause) {
    stop_not_refitted("{.code {name} = {deparse1(code)}} can't be computed any more.", cause)
  })
}

stop_reaches_rows <- function(code) {
  stop_featsift("learner", c(
    "{.arg learner} can't be refitted on some of the rows: its call uses {.code {code}}, which is no
     column of {.arg x}, so every fold would see all rows.",
    i = "Fit it with {.arg data} and the names of columns, as in
         {.code lm(y ~ a, data = d, weights = w)}, or give a {.code function(x, y)}."
  ))
}

stop_not_refitted <- function(why, parent = NULL, .envir = parent.frame()) {
  stop_featsift("learner", parent = parent, .envir = .envir, c(
    "{.arg learner} is a fitted model that can't be fitted again.",
    x = why, i = "Give a {.code function(x, y)} that fits it."
  ))
}

call_without <- function(spec, columns) {
  spec["formula"] <- list(formula_without(spec$formula, columns))
  spec["columns"] <- list(if (!is.null(spec$columns)) setdiff(spec$columns, columns))
  spec
}

# Make the call again. The data go by name, so that the new model's call does not hold them.
fit_call <- function(spec, x, y, weights) {
  if (!is.null(spec$columns)) {
    x <- slice_columns(x, match_columns(spec$columns, column_names(x)))
  }
  arguments <- spec$arguments
  if (is.numeric(arguments[["mtry"]])) {
    count <- length(spec$columns %||% all.vars(rlang::f_rhs(spec$formula)))
    arguments$mtry <- min(arguments$mtry, if (count > 0) count else ncol(x))
  }
  slot <- weights_argument(spec$fitter)
  if (length(slot) == 1 && is.null(arguments[[slot]]) && !is.null(weights)) {
    arguments[[slot]] <- quote(.weights)
  }
  if (is.null(spec$formula)) {
    given <- rlang::syms(c(x = ".data", y = ".outcome"))
  } else {
    if (spec$takes_numbers && is.factor(y)) {
      y <- utils::type.convert(levels(y), as.is = TRUE)[y]
    }
    x[[outcome_column(spec$formula)]] <- y
    given <- rlang::set_names(list(spec$formula, quote(.data)), c(spec$slots, "data"))
  }
  frame <- rlang::env(spec$home, .data = x, .outcome = y, .weights = weights)
  if (is.symbol(spec$name)) {
    frame[[as.character(spec$name)]] <- spec$fitter
  }
  if (!is.null(spec$formula)) {
    environment(given[[1]]) <- frame
  }
  eval(as.call(c(spec$name, given, arguments)), frame)
}
