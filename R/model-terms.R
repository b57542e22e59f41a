# Reading the terms of a formula into `native_linear()`, or as the inputs of `native_head()`.
#
# `model.matrix()` would copy every column and multiply out interactions. Here each variable keeps
# its own columns, so that a shuffle of one variable of an interaction needs nothing rebuilt.

# Read a model that has one linear predictor.
read_linear_predictor <- function(object, x, coefficients, ..., skipped = integer()) {
  join_predictors(list(formula_predictor(object, x, coefficients, skipped)), ...)
}

# The `intercept` and the `parts` of a linear predictor, with its offsets.
# * `object`: a model's `terms`, `xlevels` and `contrasts`, and its `call`.
# * `coefficients`: one row per column of the model matrix. `NA` is 0.
formula_predictor <- function(object, x, coefficients, skipped = integer()) {
  coefficients <- as.matrix(coefficients)
  coefficients[is.na(coefficients)] <- 0
  outputs <- ncol(coefficients)
  variables <- term_variables(object, x)
  terms <- code_terms(variables, object$contrasts, skipped)
  widths <- vapply(terms, function(term) prod(vapply(term$codings, `[[`, 1, "width")), 1)
  has_intercept <- attr(variables$terms, "intercept") == 1
  if (has_intercept + sum(widths) != nrow(coefficients)) {
    stop_not_native("the model's coefficients do not match its formula")
  }
  parts <- Map(function(term, width, before) {
    term_part(term$codings, term$sources, coefficients[before + seq_len(width), , drop = FALSE])
  }, terms, widths, has_intercept + cumsum(widths) - widths)
  list(
    intercept = if (has_intercept) coefficients[1, ] else numeric(outputs),
    parts = c(parts, offset_parts(variables, object$call$offset, x, outputs))
  )
}

# Put linear predictors side by side, as the outputs of one model.
join_predictors <- function(predictors, ...) {
  intercepts <- lapply(predictors, `[[`, "intercept")
  owner <- rep(seq_along(intercepts), lengths(intercepts))
  parts <- lapply(seq_along(predictors), function(index) {
    lapply(predictors[[index]]$parts, function(part) {
      own <- part$coefficients
      part$coefficients <- matrix(0, nrow(own), length(owner))
      part$coefficients[, owner == index] <- own
      part
    })
  })
  parts <- unlist(parts, recursive = FALSE)
  inputs <- join_term_parts(parts)
  coefficients <- do.call(rbind, lapply(parts, `[[`, "coefficients"))
  native_linear(inputs$design, native_output(unlist(intercepts), ...), coefficients, inputs$terms)
}

# The columns of a model matrix, without the intercept: their `design`, and its product `terms`.
# * `positions`: the columns of `x` that a model with no formula takes as they are.
model_matrix_inputs <- function(object, x, positions) {
  if (is.null(object$terms)) {
    design <- numeric_design(x, positions)
    check_native_complete(design$table)
    return(list(design = design, terms = as.list(seq_along(positions) - 1L)))
  }
  check_formula_complete(object$terms, x)
  terms <- code_terms(term_variables(object, x), object$contrasts)
  join_term_parts(lapply(terms, function(term) term_part(term$codings, term$sources)))
}

# Refuse to read a model that gives `NA` for a missing value in any variable, used or not.
check_formula_complete <- function(terms, x) {
  if (anyNA(x)) check_native_complete(or_not_native(formula_variables(terms, x))$frame)
}

# What `formula_variables()` gives for a model, and its `terms` without the outcome.
term_variables <- function(object, x) {
  terms <- stats::delete.response(stats::terms(object))
  variables <- or_not_native(formula_variables(terms, x, object$xlevels))
  or_not_native(stats::.checkMFClasses(attr(terms, "dataClasses"), variables$frame))
  c(variables, list(terms = terms))
}

# What `formula_variables()` gives, with the `sources` named by variable.
named_variables <- function(terms, x) {
  variables <- or_not_native(formula_variables(terms, x))
  names(variables$sources) <- names(variables$frame)
  variables
}

# For each term, the `codings` and the `sources` of its variables.
code_terms <- function(variables, contrasts, skipped = integer()) {
  roles <- term_roles(variables$terms, variables$frame)
  frame <- as.list(variables$frame)
  lapply(setdiff(seq_len(ncol(roles)), skipped), function(term) {
    members <- which(roles[, term] > 0)
    codings <- lapply(members, function(index) {
      code_variable(frame[[index]], roles[index, term], contrasts[[names(frame)[[index]]]])
    })
    list(codings = codings, sources = variables$sources[members])
  })
}

# A part for each offset of a model.
# * `outputs`: the number of outputs, to each of which an offset is added.
offset_parts <- function(variables, argument, x, outputs) {
  terms <- variables$terms
  offsets <- as.list(variables$frame[attr(terms, "offset")])
  sources <- variables$sources[attr(terms, "offset")]
  if (!is.null(argument)) {
    data <- as_model_frame(x)
    offsets <- c(offsets, list(or_not_native(eval(argument, data, environment(terms)))))
    sources <- c(sources, list(expression_sources(argument, data)))
  }
  if (any(lengths(offsets) != nrow(variables$frame) | lengths(sources) == 0)) {
    stop_not_native("the model's offset is not one number computed from the columns of `x`")
  }
  Map(function(values, source) {
    term_part(list(code_variable(values)), list(source), matrix(1, 1, outputs))
  }, offsets, sources)
}

# How each variable (row) enters each term (column): 0 not, 1 by contrasts, 2 by all its levels.
term_roles <- function(terms, frame) {
  roles <- attr(terms, "factors")
  if (length(roles) == 0) {
    return(matrix(0, length(frame), 0))
  }
  # With no intercept, model.matrix() gives the first factor that it meets all its levels.
  if (attr(terms, "intercept") == 0) {
    is_factor <- vapply(frame, function(values) is.factor(values) || is.logical(values), logical(1))
    roles[utils::head(which(roles > 0 & is_factor), 1)] <- 2L
  }
  roles
}
