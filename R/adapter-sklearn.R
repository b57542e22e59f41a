#' @export
as_sift_model.sklearn.base.BaseEstimator <- function(object, ...) {
  load_packages("reticulate")
  about <- call_model(function() call_python("estimators", "describe", object))
  classes <- if (!is.null(about$classes)) as.character(unlist(about$classes))
  predict_own <- with_settings(predict_sklearn, about$names, FALSE)
  if (!about$has_probabilities) {
    task <- if (!is.null(classes)) "classification" else if (!about$is_classifier) "regression"
    return(new_sift_model(predict_own, packages = "reticulate", task = task))
  }
  predict <- with_settings(predict_sklearn, about$names, TRUE)
  new_sift_model(
    predict,
    classes = classes, packages = "reticulate", labels = if (!is.null(classes)) predict_own,
    # The classes of a multi-label estimator may only number its labels.
    revise = function(prediction, y) {
      if (is_multilabel(y)) new_sift_model(predict, packages = "reticulate", task = "multilabel")
    }
  )
}

# Call a scikit-learn estimator with the kind of table that it was fitted on.
# * `names`: the columns of the pandas table that it was fitted on.
predict_sklearn <- function(object, new_data, names, as_probabilities) {
  if (!is.null(names)) {
    new_data <- frame_with_columns(new_data, names)
  }
  if (is.list(new_data)) {
    new_data <- unname(lapply(as_model_frame(new_data), sklearn_column))
  } else if (is.numeric(new_data) || is.logical(new_data)) {
    new_data <- missing_as_nan(new_data)
  }
  call_python("estimators", "predict", object, new_data, as.list(names), as_probabilities)
}

# A column as its `values`, which for categories are codes of its `labels`.
sklearn_column <- function(values) {
  if (is.numeric(values) || is.logical(values)) {
    return(list(values = as.array(missing_as_nan(as.vector(unclass(values)))), labels = NULL))
  }
  values <- as.factor(values)
  codes <- replace(as.integer(values), is.na(values), 0L) - 1L
  list(values = as.array(codes), labels = as.list(levels(values)))
}

# `NaN` is the only missing value that NumPy knows.
missing_as_nan <- function(values) {
  if (anyNA(values)) replace(values, is.na(values), NaN) else values
}
