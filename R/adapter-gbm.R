gbm_links <- c(
  gaussian = "identity", laplace = "identity", tdist = "identity", quantile = "identity",
  poisson = "exp", bernoulli = "logistic", adaboost = "logistic", huberized = "step",
  multinomial = "softmax", coxph = "identity"
)

#' @export
as_sift_model.gbm <- function(object, ..., x = NULL) {
  name <- object$distribution$name
  if (!name %in% names(gbm_links)) {
    stop_incomparable(if (name == "pairwise") "only ranks rows" else paste("has the loss", name))
  }
  has_offset <- length(formula_offsets(object$Terms)) > 0
  if (!has_offset && any(object$data$offset != 0, !is.null(object$call$offset), na.rm = TRUE)) {
    stop_unknown_offset("offset")
  }
  classes <- gbm_classes(object)
  new_sift_model(
    predict_gbm,
    read = read_gbm, response = formula_response(object$Terms), mends_predict = has_offset,
    task = if (name == "coxph") "survival" else if (is.null(classes)) "regression",
    bit_columns = bit_columns(
      x, object$var.names, gbm_nodes(object$trees, 1) + 1, gbm_nodes(object$trees, 2)
    ),
    objective = switch(name,
      poisson = metric_tweedie(1),
      quantile = metric_pinball(object$distribution$alpha)
    ),
    classes = classes, packages = "gbm"
  )
}

# A model's classes; `NULL` if it has none.
gbm_classes <- function(object) {
  link <- gbm_links[[object$distribution$name]]
  if (link == "softmax") object$classes else if (link %in% c("logistic", "step")) class_codes(2)
}

# The rounds that `predict()` uses by default: the best on held-out rows, where there were any.
gbm_rounds <- function(object) {
  losses <- if (isTRUE(object$train.fraction < 1)) object$valid.error else object$cv.error
  if (is.null(losses)) object$n.trees else which.min(losses)
}

# One field of all nodes.
# * `trees`: trees, whose fields are the column from 0 (-1 in a leaf), the threshold or a leaf's
#   value, and the left, right and missing child.
gbm_nodes <- function(trees, field) {
  unlist(lapply(trees, `[[`, field))
}

# The model's columns as numbers, with their sources in `x`. A new level counts as missing.
gbm_design <- function(object, x) {
  names <- object$var.names
  if (is.null(object$Terms)) {
    sources <- model_columns(x, names, default_names = paste0("X", seq_along(names)))
    table <- as_model_frame(slice_columns(x, sources))
  } else {
    variables <- formula_variables(object$Terms, x)
    used <- match(names, rownames(attr(attr(variables$frame, "terms"), "factors")))
    table <- variables$frame[used]
    sources <- variables$sources[used]
  }
  is_factor <- vapply(object$var.levels, is.character, logical(1))
  table[is_factor] <- Map(
    function(values, levels) match(values, levels) - 1L, table[is_factor],
    object$var.levels[is_factor]
  )
  native_design(check_numeric_columns(table), sources)
}

# Call a gbm model.
predict_gbm <- function(object, new_data) {
  data <- as_model_matrix(gbm_design(object, new_data)$table)
  offset <- offset_values(formula_offsets(object$Terms), object$Terms, new_data)
  # The formula has been applied.
  object$Terms <- NULL
  scores <- matrix(stats::predict(object, data, gbm_rounds(object)), nrow(data)) + offset
  values <- cpp_apply_link(gbm_scale(object) * scores, gbm_links[[object$distribution$name]])
  as_predictions(values, gbm_classes(object))
}

# The factor on a model's score before its link: AdaBoost estimates half the log-odds.
gbm_scale <- function(object) {
  if (object$distribution$name == "adaboost") 2 else 1
}

# Read a gbm model. A split has a third child for missing values, so each node has a twin. Rows that
# do not go left go on to the twin, which sends them to the right child or to the third.
read_gbm <- function(object, x) {
  check_native_class(object, "gbm")
  if (length(formula_offsets(object$Terms)) > 0) {
    stop_not_native("the model has an offset")
  }
  design <- or_not_native(gbm_design(object, x))
  outputs <- object$num.classes %||% 1
  trees <- utils::head(object$trees, gbm_rounds(object) * outputs)
  sizes <- lengths(lapply(trees, `[[`, 1))
  column <- gbm_nodes(trees, 1)
  value <- gbm_nodes(trees, 2)
  is_inner <- column >= 0
  of_column <- function(flags) is_inner & flags[pmax(column, 0) + 1]
  is_set <- of_column(object$var.type > 0)
  needs_twin <- is_set | of_column(vapply(design$table, anyNA, logical(1)))
  # A node has an even place in its tree, and its twin the next.
  child <- function(field) 2 * gbm_nodes(trees, field)
  pair <- function(first, twin) c(rbind(first, twin))
  # For each level, -1 is left, 1 is right and 0 is the third child.
  directions <- rep(object$c.splits[value[is_set] + 1], each = 2)
  members <- Map(function(sides, side) which(sides == side) - 1L, directions, c(-1, 1)[any(is_set)])
  scale <- gbm_scale(object)
  output <- native_output(
    if (outputs > 1) numeric(outputs) else scale * object$initF, scale,
    gbm_links[[object$distribution$name]], gbm_classes(object)
  )
  native_trees(
    design, output, 2 * sizes,
    left = pair(child(3), child(4)),
    right = pair(ifelse(needs_twin, 2 * sequence(sizes) - 1, child(4)), child(5)),
    column = rep(column, each = 2), threshold = pair(cpp_last_below(value, FALSE), Inf),
    value = rep(value, each = 2), missing_left = logical(2 * length(column)),
    first_output = if (outputs > 1) rep((seq_along(sizes) - 1) %% outputs, 2 * sizes),
    categories = list(
      nodes = which(rep(is_set, each = 2)) - 1, sizes = lengths(members), members = unlist(members)
    )
  )
}
