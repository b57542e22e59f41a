#' @export
as_sift_model.bart <- function(object, ..., threads = 1L) {
  load_packages("dbarts")
  if (is.null(object[["fit"]]) || !object$fit$control@keepTrees) {
    is_second <- rlang::is_call(object$call, "bart2")
    stop_trees_dropped(if (is_second) "keepTrees = TRUE" else "keeptrees = TRUE")
  }
  if (length(unique(object$fit$data@offset)) > 1) {
    stop_unknown_offset("offset")
  }
  classes <- if (is.null(object[["sigma"]])) class_codes(2)
  draws <- object$fit$control@n.samples * object$fit$control@n.chains
  new_sift_model(
    with_settings(predict_dbarts, classes, threads),
    task = if (is.null(classes)) "regression",
    response = formula_response(call_formula(object$call)),
    # predict() returns every draw for every row.
    batch_size = rows_per_call(draws), classes = classes, packages = "dbarts"
  )
}

#' @export
as_sift_model.rbart <- function(object, ...) {
  stop_incomparable("needs each row's group as an argument of its own")
}

# The model's matrix, with factors coded by label: dbarts codes them by the position of a level.
dbarts_matrix <- function(object, x) {
  training <- object$fit$data@x
  labels <- attr(training, "term.labels")
  if (is.null(labels) || !is.data.frame(x)) {
    return(matrix_like(x, training))
  }
  frame <- if (all(labels %in% names(x))) {
    frame_with_columns(x, labels)
  } else {
    formula_variables(stats::terms(stats::reformulate(labels, env = globalenv())), x)$frame
  }
  present <- frame_levels(frame)
  prefixes <- paste0(names(frame), ifelse(names(frame) %in% names(present), ".", ""))
  coded <- dummy_labels(rlang::set_names(prefixes, names(frame)), colnames(training), present)
  columns <- unlist(recursive = FALSE, unname(Map(function(values, name) {
    if (!holds_labels(values)) {
      return(rlang::set_names(list(values), name))
    }
    levels <- coded[[name]]
    stats::setNames(lapply(levels, `==`, values), sprintf("%s.%s", name, levels))
  }, frame, names(frame))))
  matrix_like(vctrs::new_data_frame(columns), training)
}

# Call a BART model, for the mean of its draws.
predict_dbarts <- function(object, new_data, classes, threads) {
  predict_complete(dbarts_matrix(object, new_data), function(data) {
    offset <- object$fit$data@offset[1]
    draws <- stats::predict(object, data, offset = offset, n.threads = threads)
    if (nrow(draws) > 1 && all(draws[, 1] == draws[[1]]) && all(draws[1, ] == draws[[1]])) {
      stop_featsift("model", c(
        "The model lost its trees when it was saved or sent to a worker.",
        i = "Call {.code fit$fit$storeState()} right after fitting it."
      ))
    }
    as_predictions(colMeans(draws), classes)
  })
}
