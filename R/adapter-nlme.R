#' @export
as_sift_model.lme <- function(object, ..., x = NULL) {
  load_packages("nlme")
  # `MASS::glmmPQL()` fits an `lme` with a family.
  regression_model(
    object$terms %||% stats::formula(object), predict_nlme,
    family = object$family,
    outcome = eval(object$terms[[2]], object$data, environment(object$terms)),
    levels = nlme_levels(object, x), packages = c("nlme", if (!is.null(object$family)) "MASS")
  )
}

#' @export
as_sift_model.gls <- as_sift_model.lme

#' @export
as_sift_model.gamm <- function(object, ...) {
  stop_featsift("model", c(
    "A result of {.fn gamm} holds two models.",
    i = "Give its {.code $gam}, which predicts without the random effects."
  ))
}

# The levels of a model's factors and text.
nlme_levels <- function(object, x) {
  weights <- if (inherits(object, "lme")) object$coefficients$fixed else object$coefficients
  training_levels(x, object$terms, lapply(object$contrasts, rownames), names(weights))
}

# Call a model of nlme. A row of a new group gets the effects of the groups around it, or none.
predict_nlme <- function(object, new_data, classes) {
  # A non-linear model has no terms.
  data <- formula_data(object$terms %||% stats::terms(~1), new_data)
  groups <- if (inherits(object, "lme")) all.vars(nlme::getGroupsFormula(object))
  model_columns(data, c(groups, names(data)[[1]]))
  needed <- data[intersect(c(all.vars(stats::formula(object)[[3]]), groups), names(data))]
  # predict() drops the levels that a batch lacks, unless their column has contrasts.
  factors <- Filter(is.factor, data[intersect(attr(object$terms, "term.labels"), names(data))])
  text <- setdiff(names(factors), names(object$contrasts))
  object$contrasts <- c(object$contrasts, lapply(factors[text], stats::contrasts))
  arguments <- if (inherits(object, "glmmPQL")) list(type = "response")
  predict_complete(data, needed = needed, function(rows) {
    values <- rlang::inject(stats::predict(object, rows, !!!arguments))
    for (level in rev(seq_len(if (anyNA(values)) object$dims$Q %||% 0 else 0)) - 1) {
      is_new <- is.na(values)
      outer <- rlang::inject(stats::predict(object, rows, level = level, !!!arguments))
      values[is_new] <- outer[is_new]
    }
    as_predictions(values, classes)
  })
}
