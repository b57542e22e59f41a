#' @export
as_sift_model.randomForest <- function(object, ..., x = NULL) {
  if (object$type == "unsupervised") {
    stop_incomparable("has no outcome")
  }
  if (is.null(object$forest)) {
    stop_trees_dropped("keep.forest = TRUE")
  }
  names <- random_forest_names(object)
  stored <- Filter(is.character, object$forest$xlevels)
  about <- list(stored = stored, text = text_levels(x, setdiff(names, names(stored))))
  check_text_complete(about$text, names, object$forest$bestvar, object$forest$xbestsplit)
  # A formula turns an ordered factor into its codes, and no levels are stored for text.
  check_still_ordered(x, setdiff(ordered_variables(object$terms), names(stored)))
  is_unordered <- function(values) is.factor(values) && !is.ordered(values)
  check_not_categories(x, setdiff(names, names(stored)), is_unordered)
  cutoff <- object$forest$cutoff
  new_sift_model(
    with_settings(predict_random_forest, about),
    read = with_settings(read_random_forest, about), task = object$type,
    decision = if (length(unique(cutoff)) > 1) cutoff_decision(cutoff, object$classes),
    mends_predict = length(about$text) > 0 || any(names(stored) %in% colnames(x)),
    bit_columns = bit_columns(x, names, object$forest$bestvar, object$forest$xbestsplit),
    bag = random_forest_bag, levels = stored,
    training = out_of_bag_loss(object[["y"]], random_forest_bag(object)$predictions),
    response = formula_response(object$terms), classes = object$classes, packages = "randomForest"
  )
}

random_forest_bag <- function(object, ...) {
  # With `norm.votes = FALSE` the votes are counts.
  votes <- unclass(object$votes)
  stored <- if (is.null(votes)) object$predicted else votes / rowSums(votes)
  forest_bag(object$inbag, if (!is.null(stored)) as_predictions(stored, object$classes))
}

# The names of a forest's columns.
random_forest_names <- function(object) {
  rownames(object$importance) %||% names(object$importance)
}

# The forest's columns, with their sources in `x`. Factors get the levels of training here, because
# randomForest's own relevelling mixes them up.
# * `about`: the levels of the columns that were factors in training (`stored`), and of those that
#   were `text`.
random_forest_design <- function(object, x, about) {
  names <- random_forest_names(object)
  count <- length(object$forest$ncat)
  sources <- seq_len(ncol(x))
  if (inherits(object, "randomForest.formula")) {
    variables <- formula_variables(object$terms, x)
    x <- variables$frame
    sources <- variables$sources
  }
  positions <- model_columns(x, names, count, default_names = as.character(seq_len(count)))
  numeric_design(check_dense(x), positions, sources = sources[positions], function(frame) {
    frame <- restore_levels(frame, about$stored)
    is_text <- vapply(frame, is.character, logical(1))
    frame[is_text] <- restore_levels(frame[is_text], about$text)
    factors_as_codes(frame)
  })
}

# Call a randomForest model; vote shares have no random ties.
predict_random_forest <- function(object, new_data, about) {
  data <- unname(as_model_matrix(random_forest_design(object, new_data, about)$table))
  # The formula has been applied.
  class(object) <- setdiff(class(object), "randomForest.formula")
  type <- if (object$type == "regression") "response" else "prob"
  predict_complete(data, function(rows) {
    as_predictions(stats::predict(object, rows, type = type), object$classes)
  })
}

read_random_forest <- function(object, x, about) {
  check_native_class(object, c("randomForest", "randomForest.formula"))
  forest <- object$forest
  design <- random_forest_design(object, x, about)
  check_native_complete(design$table)
  # A leaf's children are 0.
  left <- as.integer(forest$leftDaughter %||% forest$treemap[, 1, ]) - 1L
  right <- as.integer(forest$rightDaughter %||% forest$treemap[, 2, ]) - 1L

  categories <- NULL
  if (any(forest$ncat > 1)) {
    nodes <- which(left > 0)
    nodes <- nodes[which(forest$ncat[forest$bestvar[nodes]] > 1)]
    categories <- mask_categories(nodes, forest$xbestsplit[nodes])
    check_native_codes(design$table, which(forest$ncat > 1))
  }
  output <- forest_output(forest$ntree, object$classes)
  leaves <- list(value = forest$nodepred)
  if (object$type == "classification") {
    leaves <- vote_leaves(forest$nodepred, length(object$classes))
  } else if (!is.null(object$coefs)) {
    output <- native_output(object$coefs[[1]], object$coefs[[2]] / forest$ntree)
  }
  native_trees(
    design, output, rep(NROW(forest$bestvar), NCOL(forest$bestvar)), left, right,
    as.integer(forest$bestvar) - 1L, forest$xbestsplit, leaves$value,
    first_output = leaves$first_output, categories = categories
  )
}
