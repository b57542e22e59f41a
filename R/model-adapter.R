#' Describe how to call a model, and how to read it
#'
#' Each `model-<package>.R` file makes these, and is the only code that knows that package's
#' objects. `model_adapter()` picks one by the model's class. An adapter may add two functions:
#' * `revise(prediction, y)` returns a better adapter once it has seen predictions, or `NULL`.
#' * `predict_shuffles(object, x, donors, columns, batch_size)` builds and predicts a stack of
#'   shuffles of an array itself, where converting each batch would cost more than the model.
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
#' @param batch_size (`NULL` or `integer(1)`) The most rows per call, unless the user sets that.
#' @param mends_predict (`logical(1)`) Whether the model's own `predict()` would give bare labels
#'   or misread these data, so that a wrapper around the model must call this `predict` instead.
#' @param classes (`NULL` or `character`) The columns that `predict` and `read` give, in order.
#'   Only a wrapper around the model needs them.
#' @param response (`NULL` or `call`) The function of the outcome that the model predicts.
#' @noRd
new_adapter <- function(predict, read = NULL, packages = character(), decision = NULL,
                        prefers_labels = FALSE, batch_size = NULL, mends_predict = FALSE,
                        classes = NULL, response = NULL) {
  list(
    predict = predict, read = read, packages = packages, decision = decision,
    prefers_labels = prefers_labels, batch_size = batch_size, mends_predict = mends_predict,
    classes = classes, response = response
  )
}

# The package behind each known class. A subclass counts as its first class that is listed here.
model_packages <- c(
  lm = "stats", glm = "stats", gam = "mgcv", glmnet = "glmnet", cv.glmnet = "glmnet",
  rpart = "rpart", randomForest = "randomForest", ranger = "ranger", xgb.Booster = "xgboost",
  lgb.Booster = "lightgbm", nnet = "nnet", multinom = "nnet", svm = "e1071", naiveBayes = "e1071",
  lda = "MASS", qda = "MASS", polr = "MASS", model_fit = "parsnip", workflow = "workflows",
  train = "caret", Learner = "mlr3", torch.nn.modules.module.Module = "reticulate"
)

#' Choose the adapter for a model
#' @param object (any) The fitted model.
#' @param threads (`integer(1)`) The threads that its `predict()` may use.
#' @param x (any) All the rows to be scored, from which text columns get their levels.
#' @param penalty (`NULL` or `numeric(1)`) The penalty that a wrapper chose from a glmnet path.
#' @noRd
model_adapter <- function(object, threads, x = NULL, penalty = NULL) {
  kind <- intersect(class(object), names(model_packages))[1]
  response <- formula_response(if (is.list(object)) .subset2(object, "terms"))
  if (is.na(kind)) {
    return(new_adapter(predict_generic, response = response))
  }
  # A model read from a file has no predict() method until its package is loaded.
  package <- model_packages[[kind]]
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_featsift("model", c(
      "A model of class {.cls {kind}} needs the package {.pkg {package}}.",
      i = "Install it, or give {.arg predict_fn}."
    ))
  }
  adapter <- switch(kind,
    lm = adapter_lm(object),
    glm = ,
    gam = adapter_glm(object),
    glmnet = ,
    cv.glmnet = adapter_glmnet(object, penalty),
    rpart = adapter_rpart(object),
    randomForest = adapter_random_forest(object, x),
    ranger = adapter_ranger(object, threads, x),
    xgb.Booster = adapter_xgboost(object, threads),
    lgb.Booster = adapter_lightgbm(object, threads),
    nnet = new_adapter(predict_nnet),
    multinom = new_adapter(predict_multinom),
    svm = adapter_svm(object, x),
    naiveBayes = new_adapter(predict_naive_bayes),
    lda = ,
    qda = new_adapter(predict_discriminant),
    polr = new_adapter(predict_polr),
    model_fit = adapter_parsnip(object, threads, x),
    workflow = adapter_workflow(object, threads, x),
    train = adapter_caret(object, threads, x),
    Learner = adapter_mlr3(object, threads, x),
    torch.nn.modules.module.Module = adapter_torch(object)
  )
  adapter$packages <- union(package, adapter$packages)
  adapter$response <- response %||% adapter$response
  adapter
}

#' Call a model of an unknown class
#' @param object (any) The fitted model.
#' @param new_data (any) Rows to predict.
#' @noRd
predict_generic <- function(object, new_data) {
  stats::predict(object, new_data)
}

#' Fix the further arguments of a `predict` or `read` function
#'
#' A closure made inside an adapter would hold the model and the data; this one holds only `...`.
#' @param fn (`function(object, data, ...)`) A function of the package.
#' @param ... Its further arguments.
#' @noRd
with_settings <- function(fn, ...) {
  list(fn, ...)
  function(object, data) fn(object, data, ...)
}

#' Refuse to read a subclass, which may predict in its own way
#' @param object (any) The fitted model.
#' @param classes (`character`) The classes that the reader knows.
#' @noRd
check_native_class <- function(object, classes) {
  if (!class(object)[[1]] %in% classes) {
    stop_not_native(paste0("models of class <", class(object)[[1]], "> have no native reader"))
  }
}

#' Give predictions the form that adapters return
#' @param values (`numeric`, `matrix` or `data.frame`) One row per observation. With two classes,
#'   a single column is the second's probability.
#' @param classes (`NULL` or `character`) The class of each column; `NULL` for regression.
#' @noRd
as_predictions <- function(values, classes = NULL) {
  if (is.data.frame(values)) {
    values <- as.matrix(values)
  }
  rows <- NROW(values)
  columns <- if (is.null(classes)) colnames(values) else classes
  # Row names are made lazily, and copying them would cost more than a linear model's predictions.
  attributes(values) <- NULL
  if (length(values) == rows && is.null(classes)) {
    return(values)
  }
  if (length(values) == rows && length(classes) == 2) {
    values <- c(1 - values, values)
  }
  matrix(values, rows, dimnames = list(NULL, columns))
}

#' The `decision` of a model whose label is the class that most exceeds its cutoff
#' @param cutoffs (`numeric`) One probability per class.
#' @param classes (`character`) The classes.
#' @noRd
cutoff_decision <- function(cutoffs, classes) {
  structure(diag(1 / cutoffs), dimnames = list(classes, classes))
}
