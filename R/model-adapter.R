#' Describe how to call a model, and how to read it
#'
#' Each `model-<package>.R` file makes these, and is the only code that knows that package's
#' objects. `model_adapter()` picks one by the model's class.
#' @param predict (`function(object, new_data)`) Returns a numeric vector or matrix for regression.
#'   For classes it returns a probability matrix with one named column per class or, where the
#'   model has no probabilities, labels. A model that knows only class codes names its columns
#'   `"0"`, `"1"`, .... It is sent to future workers, so its environment must not hold the model or
#'   the data.
#' @param read (`NULL` or `function(object, x)`) Returns `native_trees()` or `native_linear()` for
#'   the same outputs as `predict`, or calls `stop_not_native()`.
#' @param packages (`character`) The packages that `predict` needs loaded.
#' @param decision (`NULL` or `matrix`) Where the model's label is not its most probable class: the
#'   label is the largest of `probabilities %*% decision`. Its dimnames are the classes.
#' @param prefers_labels (`logical(1)`) Whether users know the model by its labels, so that the
#'   default metric is accuracy although `predict` gives probabilities.
#' @param batch_size (`NULL` or `integer(1)`) The most rows per call, unless the user says otherwise.
#' @noRd
new_adapter <- function(predict, read = NULL, packages = character(), decision = NULL,
                        prefers_labels = FALSE, batch_size = NULL) {
  list(
    predict = predict, read = read, packages = packages, decision = decision,
    prefers_labels = prefers_labels, batch_size = batch_size
  )
}

#' Choose the adapter for a model
#' @param object (any) The fitted model.
#' @param threads (`integer(1)`) The threads that its `predict()` may use.
#' @noRd
model_adapter <- function(object, threads) {
  new_adapter(predict_generic)
}

#' Call a model of an unknown class
#' @param object (any) The fitted model.
#' @param new_data (any) Rows to predict.
#' @noRd
predict_generic <- function(object, new_data) {
  stats::predict(object, new_data)
}
