# caret's k-nearest neighbours, fitted without train().

#' @export
as_sift_model.knn3 <- function(object, ..., x = NULL) {
  classes <- levels(object$learn$y)
  new_sift_model(
    with_settings(predict_knn, classes),
    task = if (is.null(classes)) "regression",
    levels = formula_levels(object$xlevels, x, object$terms, colnames(object$learn$X)),
    response = formula_response(object$terms), classes = classes, packages = "caret"
  )
}

#' @export
as_sift_model.knnreg <- as_sift_model.knn3

# Call a k-nearest neighbours model: for classes, it gives the neighbours' vote shares.
predict_knn <- function(object, new_data, classes) {
  predict_rows <- function(data) as_predictions(stats::predict(object, data), classes)
  if (!is.null(object$terms)) {
    return(predict_formula(object$terms, new_data, predict_rows))
  }
  predict_complete(matrix_like(new_data, object$learn$X), predict_rows)
}
