# Mixed models from lme4 and glmmTMB. A row of a known group gets that group's effects, and a row
# of a new group gets none.

#' @export
as_sift_model.merMod <- function(object, ..., random_effects = TRUE) {
  load_packages("lme4")
  mixed_model(object, predict_lme4, read_lme4, names(object@flist), "lme4", random_effects)
}

#' @export
as_sift_model.glmmTMB <- function(object, ...) {
  load_packages("glmmTMB")
  groups <- unlist(lapply(object$modelInfo$reTrms, function(part) names(part$flist)))
  is_tweedie <- stats::family(object)$family == "tweedie"
  mixed_model(
    object, predict_glmmtmb, read_glmmtmb, groups, "glmmTMB",
    objective = if (is_tweedie) metric_tweedie(unname(glmmTMB::family_params(object)))
  )
}

# The sift model for a mixed model.
# * `predict`, a `function(object, data)`: predicts the outcome's mean.
# * `read`, a `function(object, x, classes)`: reads it.
mixed_model <- function(object, predict, read, groups, package, ..., objective = NULL) {
  frame <- stats::model.frame(object)
  family <- stats::family(object)
  classes <- family_classes(family, frame[[1]])
  new_sift_model(
    with_settings(predict_mixed, with_settings(predict, ...), classes),
    read = with_settings(read, classes, ...), task = family_task(family, classes),
    levels = frame_levels(frame[-1], c(groups, unlist(strsplit(as.character(groups), "[:()]")))),
    response = formula_response(attr(frame, "terms")),
    objective = objective %||% family_objective(family),
    mends_predict = !is.null(stats::getCall(object)$offset), classes = classes, packages = package
  )
}

# Call a mixed model on the rows that have no missing value.
predict_mixed <- function(object, new_data, predict, classes) {
  predict_formula(attr(stats::model.frame(object), "terms"), new_data, function(data) {
    as_predictions(predict(object, data), classes)
  })
}

# Call an lme4 model.
# * `random_effects`: whether a row gets the effects of its groups.
predict_lme4 <- function(object, data, random_effects) {
  form <- if (!random_effects) NA
  predict <- function(type) {
    stats::predict(object, data, re.form = form, type = type, allow.new.levels = TRUE)
  }
  offset <- stats::getCall(object)$offset
  predict_with_offset(predict, offset, stats::family(object), stats::terms(object), data)
}

predict_glmmtmb <- function(object, data) {
  # predict() would look for the weights and the subset among the new rows.
  object$call$subset <- NULL
  if (!is.null(object$call$weights)) {
    object$call$weights <- rep(1, nrow(data))
  }
  stats::predict(object, data, type = "response", allow.new.levels = TRUE)
}
