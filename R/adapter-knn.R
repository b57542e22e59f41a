# caret's k-nearest neighbours, fitted without train().

#' @export
as_sift_model.knn3 <- function(object, ..., x = NULL) {
  regression_model(
    object$terms, predict_knn,
    classes = levels(object$learn$y), packages = "caret",
    levels = training_levels(x, object$terms, object$xlevels, colnames(object$learn$X))
  )
}

#' @export
as_sift_model.knnreg <- as_sift_model.knn3

# Call a k-nearest neighbours model: for classes, it gives the neighbours' vote shares.
predict_knn <- function(object, new_data, classes) {
  predict_model_matrix(object$terms, new_data, object$learn$X, function(data) {
    as_predictions(stats::predict(object, data), classes)
  })
}
