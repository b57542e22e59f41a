# lm and glm, and the models that inherit their predict() arguments.

#' @export
as_sift_model.lm <- function(object, ...) {
  new_sift_model(
    with_settings(predict_lm, NULL),
    read = with_settings(read_lm, NULL), task = "regression", levels = object$xlevels,
    response = formula_response(object$terms)
  )
}

#' @export
as_sift_model.glm <- function(object, ...) {
  classes <- family_classes(object$family, object$model[[1]] %||% object$y)
  new_sift_model(
    with_settings(predict_lm, classes, type = "response"),
    read = with_settings(read_lm, classes), task = family_task(object$family, classes),
    levels = object$xlevels, response = formula_response(object$terms), classes = classes,
    objective = family_objective(object$family)
  )
}

# quantreg's linear quantile regression.
#' @export
as_sift_model.rq <- function(object, ...) {
  new_sift_model(
    with_settings(predict_lm, NULL),
    read = with_settings(read_lm, NULL), task = "regression", levels = object$xlevels,
    response = formula_response(object$terms), objective = metric_pinball(object$tau),
    packages = "quantreg"
  )
}

#' @export
as_sift_model.rqs <- function(object, ...) {
  stop_incomparable("predicts several quantiles")
}

# Call a linear or generalised linear model.
predict_lm <- function(object, new_data, classes, ...) {
  data <- formula_data(stats::terms(object), new_data)
  # predict() would recycle an offset from the training data.
  offset_values(as.list(c(object$call$offset)), object$terms, data)
  as_predictions(stats::predict(object, data, ...), classes)
}

# Read a linear or generalised linear model.
read_lm <- function(object, x, classes) {
  check_native_class(object, c("lm", "mlm", "aov", "rlm", "glm", "negbin", "rq"))
  link <- if (inherits(object, "glm")) native_link(object$family) else "identity"
  read_linear_predictor(object, x, object$coefficients, link = link, classes = classes)
}
