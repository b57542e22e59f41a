# C5.0 and Cubist, which describe their columns in the same way.

#' @export
as_sift_model.C5.0 <- function(object, ...) {
  new_sift_model(
    predict_c50,
    task = "classification", levels = object$xlevels %||% names_file_levels(object$names),
    # With costs it has no probabilities, which a wrapper would ask for.
    mends_predict = nzchar(object$cost), packages = "C50"
  )
}

#' @export
as_sift_model.cubist <- function(object, ...) {
  levels <- names_file_levels(object$names)
  new_sift_model(predict_cubist, task = "regression", levels = levels, packages = "Cubist")
}

# The levels in a model's list of columns, whose lines are such as `colour: red,green.`. A column
# whose labels hold other signs is left out, since they are not written reversibly.
names_file_levels <- function(text) {
  lines <- gsub("\\\\([_.-])", "\\1", strsplit(text, "\n", fixed = TRUE)[[1]])
  pattern <- "^([[:alnum:]_.]+): ([[:alnum:]_,-]+,[[:alnum:]_-]+)\\.$"
  parts <- regmatches(lines, regexec(pattern, lines))
  parts <- Filter(function(part) length(part) == 3 && part[[2]] != "outcome", parts)
  stats::setNames(strsplit(vapply(parts, `[[`, "", 3), ",", fixed = TRUE), lapply(parts, `[[`, 2))
}

predict_c50 <- function(object, new_data) {
  data <- if (is.null(object$Terms)) {
    frame_with_columns(new_data, object$predictors)
  } else {
    formula_data(object$Terms, new_data)
  }
  if (nzchar(object$cost)) {
    return(stats::predict(object, data))
  }
  as_predictions(stats::predict(object, data, type = "prob"), object$levels)
}

predict_cubist <- function(object, new_data) {
  stats::predict(object, frame_with_columns(new_data, object$vars$all))
}
