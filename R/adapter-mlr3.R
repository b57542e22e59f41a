# Learners that hand their features to the engine as they are. Their fit is the same whether they
# predict labels or probabilities, except ranger's and an SVM's.
plain_learners <- c(
  paste0("LearnerRegr", c("LM", "Glmnet", "CVGlmnet", "Rpart", "Ranger", "Xgboost", "Nnet", "SVM")),
  paste0("LearnerClassif", c(
    "LogReg", "Glmnet", "CVGlmnet", "Rpart", "Ranger", "Xgboost", "Multinom", "Nnet", "LDA", "QDA",
    "NaiveBayes", "SVM"
  ))
)

#' @export
as_sift_model.Learner <- function(object, ..., x = NULL, threads = 1L) {
  load_packages("mlr3")
  if (is.null(object$model)) {
    stop_unfitted("train")
  }
  if (!object$task_type %in% c("regr", "classif")) {
    stop_incomparable(paste("is a learner for tasks of the type", object$task_type))
  }
  if (object$predict_type == "quantiles" && length(object$quantile_response) == 0) {
    stop_incomparable("predicts several quantiles")
  }
  task <- object$state$train_task
  classes <- task$class_names
  levels <- stats::setNames(task$col_info$levels, task$col_info$id)[task$feature_names]
  model <- new_wrapper_model(
    object, threads, x, predict_mlr3, mlr3_engine, prepare_mlr3, check_mlr3,
    task = if (object$task_type == "regr") "regression" else "classification",
    event = if (length(classes) == 2) task$positive, levels = Filter(is.character, levels),
    labels = if (object$predict_type == "prob") label_mlr3,
    objective = if (object$predict_type == "quantiles") metric_pinball(object$quantile_response),
    # mlr3 codes the classes in reverse, so that the positive one is 1.
    classes = rev(classes), coded = c("xgb.Booster", "glm"), packages = object$packages,
    penalty = object$param_set$values[["s"]] %||% object$param_set$default[["s"]]
  )
  # From probabilities, mlr3 makes the labels itself.
  if (object$predict_type == "prob") {
    model$decision <- NULL
  }
  model
}

# The labels of a learner that predicts probabilities: a pipeline may set thresholds.
label_mlr3 <- function(object, new_data) {
  prediction <- object$predict_newdata(prepare_mlr3(object, new_data))
  shares <- prediction$prob
  of <- function(columns) shares[cbind(seq_len(nrow(shares)), columns)]
  own <- match(prediction$response, colnames(shares))
  # mlr3 breaks ties at random.
  first <- max.col(shares, "first")
  colnames(shares)[ifelse(of(own) == of(first), first, own)]
}

# Call an mlr3 learner, for probabilities where it has them: its labels break ties at random.
predict_mlr3 <- function(object, new_data) {
  has_probabilities <- "prob" %in% object$predict_types &&
    class(object)[[1]] %in% setdiff(plain_learners, "LearnerClassifSVM")
  if (has_probabilities && object$predict_type != "prob") {
    object <- object$clone()
    object$predict_type <- "prob"
  }
  prediction <- object$predict_newdata(prepare_mlr3(object, new_data))
  if (object$predict_type == "prob") {
    return(as_predictions(prediction$prob, colnames(prediction$prob)))
  }
  prediction$response
}

# The model inside a learner; `NULL` unless the learner is a plain one.
mlr3_engine <- function(object) {
  if (!class(object)[[1]] %in% plain_learners) {
    return(NULL)
  }
  model <- object$model
  if (inherits(object, "LearnerRegrRanger") && !inherits(model, "ranger")) model$model else model
}

# A learner's features.
prepare_mlr3 <- function(object, x) {
  task <- object$state$train_task
  if (is.null(task)) {
    return(as_model_frame(x))
  }
  names <- c(task$feature_names, intersect(task$col_roles$offset, colnames(x)))
  frame_with_columns(as_model_frame(x), names)
}

# Refuse to read a learner that does more than call its engine.
check_mlr3 <- function(object, x) {
  check_native_class(object, plain_learners)
  if (length(object$state$train_task$col_roles$offset) > 0) {
    stop_not_native("the task has an offset")
  }
}
