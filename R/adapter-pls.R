#' @export
as_sift_model.mvr <- function(object, ..., x = NULL) {
  # caret's classifier has no formula, and its predict() gives labels.
  if (inherits(object, "plsda")) {
    return(new_sift_model(predict_generic, task = "classification", packages = "caret"))
  }
  new_sift_model(
    predict_pls,
    task = "regression", levels = training_levels(x, object$terms, frame_levels(object$model[-1])),
    response = formula_response(object$terms), packages = "pls"
  )
}

# Call a partial least squares or principal component regression, with all its components.
predict_pls <- function(object, new_data) {
  # A formula such as y ~ spectra takes one matrix, which is then `x` itself.
  is_block <- is.matrix(new_data) && !any(colnames(new_data) %in% all.vars(object$terms))
  data <- if (is_block) {
    matrix_like(new_data, t(object$coefficients[, 1, 1]))
  } else {
    formula_data(object$terms, new_data)
  }
  as_predictions(stats::predict(object, data, ncomp = object$ncomp))
}
