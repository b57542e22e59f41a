#' @export
as_sift_model.rpart <- function(object, ..., x = NULL) {
  classes <- rpart_classes(object)
  loss <- if (!is.null(classes)) object$parms$loss
  names <- rownames(object$splits)
  # The label is the class with the least expected loss.
  has_costs <- length(unique(loss[loss != 0])) > 1
  new_sift_model(
    predict_rpart,
    read = read_rpart,
    task = if (object$method == "exp") "survival" else if (is.null(classes)) "regression",
    levels = training_levels(x, object$terms, attr(object, "xlevels"), variables = NULL),
    mends_predict = length(rpart_offsets(object)) > 0,
    objective = if (object$method == "poisson") metric_tweedie(1),
    bit_columns = bit_columns(x, names, match(names, names), object$splits[, 4]),
    decision = if (has_costs) structure(max(loss) - loss, dimnames = list(classes, classes)),
    response = formula_response(object$terms), classes = classes, packages = "rpart"
  )
}

# A tree's classes; `NULL` for regression. rpart has no columns for unused levels at the end.
rpart_classes <- function(object) {
  if (object$method == "class") attr(object, "ylevels")[seq_len(ncol(object$frame$yval2) / 2 - 1)]
}

# What each node of a tree predicts, as a matrix.
rpart_values <- function(object) {
  count <- length(rpart_classes(object))
  if (count == 0) {
    return(as.matrix(object$frame$yval))
  }
  # The label and a count per class come before the probabilities.
  object$frame$yval2[, 1 + count + seq_len(count), drop = FALSE]
}

# The offsets that `predict()` leaves out. A Poisson tree's `cbind(time, events)` has one too.
rpart_offsets <- function(object) {
  outcome <- object$terms[[2]]
  has_exposure <- object$method == "poisson" && rlang::is_call(outcome, "cbind")
  c(formula_offsets(object$terms), if (has_exposure) call("log", outcome[[2]]))
}

# Call an rpart tree.
predict_rpart <- function(object, new_data) {
  data <- formula_data(object$terms, new_data)
  classes <- rpart_classes(object)
  if (is.null(classes)) {
    values <- as_predictions(stats::predict(object, data))
    offset <- offset_values(rpart_offsets(object), object$terms, data)
    return(if (object$method == "anova") values + offset else values * exp(offset))
  }
  # `type = "prob"` misreads a tree with unused levels, so the tree is asked for node numbers.
  object$frame$yval <- seq_len(nrow(object$frame))
  nodes <- as_predictions(stats::predict(object, data, type = "vector"))
  as_predictions(rpart_values(object)[nodes, , drop = FALSE], classes)
}

# Read an rpart tree. Each test, primary or surrogate, becomes two nodes. The first sends its rows
# to one child and the second to the other; rows that neither takes, as they are missing, go on to
# the next test. After the tests comes one leaf for every rpart node, since a row can stop at an
# inner one.
read_rpart <- function(object, x) {
  check_native_class(object, "rpart")
  if (length(rpart_offsets(object)) > 0) {
    stop_not_native("the model has an offset")
  }
  variables <- or_not_native(formula_variables(object$terms, x, attr(object, "xlevels")))
  tests <- rpart_tests(object)
  splits <- if (length(tests$row) > 0) object$splits[tests$row, , drop = FALSE] else diag(0, 0, 4)
  used <- unique(rownames(splits))
  if (!all(used %in% names(variables$frame))) {
    stop_not_native("the tree splits on a column of a matrix")
  }
  table <- variables$frame[if (length(used) > 0) used else 1]
  column <- match(rownames(splits), used)
  # `kind` is a factor's number of levels, or -1 or 1 where small values go left or right.
  kind <- splits[, 2]
  is_set <- kind > 1
  first <- ifelse(kind == 1, tests$right, tests$left)
  second <- ifelse(kind == 1, tests$left, tests$right)
  is_decided <- !is_set & !vapply(table, anyNA, logical(1))[column]
  on_to_second <- ifelse(is_decided, second, 2 * seq_along(kind) - 1)

  classes <- rpart_classes(object)
  values <- rpart_values(object)
  leaves <- numeric(nrow(values))
  count <- 2 * length(kind) + length(leaves)
  native_trees(
    native_design(as.list(table), variables$sources[match(names(table), names(variables$frame))]),
    native_output(numeric(ncol(values)), classes = classes),
    sizes = count, left = c(rbind(first, second), leaves),
    right = c(rbind(on_to_second, tests$undecided), leaves),
    column = c(rep(column - 1, each = 2), leaves),
    threshold = c(rbind(cpp_last_below(splits[, 4], FALSE), rep(Inf, length(kind))), leaves),
    value = c(numeric(2 * length(kind) * ncol(values)), t(values)),
    missing_left = logical(count), width = ncol(values),
    categories = if (any(is_set)) rpart_sets(object$csplit, splits[is_set, 4], which(is_set))
  )
}

# The tests that prediction tries, in order: each one's `row` of `splits`, and the nodes (from 0) to
# which it sends rows that go `left`, go `right` or stay `undecided`.
rpart_tests <- function(object) {
  frame <- object$frame
  rule <- object$control$usesurrogate
  is_inner <- frame$var != "<leaf>"
  owned <- is_inner + frame$ncompete + frame$nsurrogate
  counts <- is_inner * (1 + (rule > 0) * frame$nsurrogate)
  if (!isTRUE(all(owned >= 0, counts >= 0) && sum(counts) <= NROW(object$splits))) {
    stop_not_native("the tree's table of splits is damaged")
  }
  node <- rep(seq_along(counts), counts)
  rank <- sequence(counts)

  leaf <- 2 * sum(counts) + seq_along(counts) - 1
  entry <- ifelse(is_inner, 2 * (cumsum(counts) - counts), leaf)
  numbers <- as.numeric(row.names(frame))
  left <- match(2 * numbers, numbers)[node]
  right <- match(2 * numbers + 1, numbers)[node]
  # When no test decides, the row stops here or follows the majority.
  majority <- if (rule < 2) numeric(length(node)) else frame$n[left] - frame$n[right]
  last_resort <- ifelse(majority == 0, leaf[node], entry[ifelse(majority > 0, left, right)])
  list(
    row = (cumsum(owned) - owned)[node] + rank + (rank > 1) * frame$ncompete[node],
    left = entry[left], right = entry[right],
    undecided = ifelse(rank == counts[node], last_resort, 2 * seq_along(node))
  )
}

# The sets of the two nodes of each test on a factor.
# * `directions`: for each level, 1 is left, 3 is right and 2 is undecided.
rpart_sets <- function(directions, rows, tests) {
  is_member <- t(directions[rep(rows, each = 2), , drop = FALSE] == c(1, 3))
  list(
    nodes = c(rbind(2 * tests - 2, 2 * tests - 1)), sizes = colSums(is_member),
    members = row(is_member)[is_member]
  )
}
