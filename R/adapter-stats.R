# lm, glm and quantreg's rq, and the models that inherit their predict() arguments.

#' @export
as_sift_model.lm <- function(object, ...) {
  regression_model(
    object$terms, predict_lm, read_lm,
    family = object$family, outcome = object$model[[1]] %||% object$y, levels = object$xlevels
  )
}

#' @export
as_sift_model.glm <- as_sift_model.lm

#' @export
as_sift_model.rq <- function(object, ...) {
  regression_model(
    object$terms, predict_lm, read_lm,
    objective = metric_pinball(object$tau), levels = object$xlevels, packages = "quantreg"
  )
}

#' @export
as_sift_model.rqs <- function(object, ...) {
  stop_incomparable("predicts several quantiles")
}

predict_lm <- function(object, new_data, classes) {
  data <- formula_data(stats::terms(object), new_data)
  # predict() would recycle an offset from the training data.
  offset_values(as.list(c(object$call$offset)), object$terms, data)
  arguments <- if (inherits(object, "glm")) list(type = "response")
  as_predictions(rlang::inject(stats::predict(object, data, !!!arguments)), classes)
}

read_lm <- function(object, x, classes) {
  check_native_class(object, c("lm", "mlm", "aov", "rlm", "glm", "negbin", "rq"))
  link <- if (inherits(object, "glm")) native_link(object$family) else "identity"
  read_linear_predictor(object, x, object$coefficients, link = link, classes = classes)
}
