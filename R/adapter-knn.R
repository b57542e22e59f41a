# caret's k-nearest neighbours, fitted without train().

#' @export
as_sift_model.knn3 <- function(object, ..., x = NULL) {
  classes <- levels(object$learn$y)
  new_sift_model(
    predict_knn,
    task = if (is.null(classes)) "regression",
    levels = training_levels(x, object$terms, object$xlevels, colnames(object$learn$X)),
    response = formula_response(object$terms), classes = classes, packages = "caret"
  )
}

#' @export
as_sift_model.knnreg <- as_sift_model.knn3

# Call a k-nearest neighbours model: for classes, it gives the neighbours' vote shares.
predict_knn <- function(object, new_data) {
  predict_model_matrix(object$terms, new_data, object$learn$X, function(data) {
    as_predictions(stats::predict(object, data), levels(object$learn$y))
  })
}
