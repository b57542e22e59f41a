# Trees with a constant in each leaf, such as `ctree()`, and `cforest()`.
#' @export
as_sift_model.constparty <- function(object, ...) {
  load_packages("partykit")
  outcome <- object$fitted[["(response)"]]
  if (inherits(outcome, "Surv")) {
    stop_incomparable("predicts median survival times, which can be infinite")
  }
  classes <- levels(outcome)
  is_forest <- inherits(object, "cforest")
  new_sift_model(
    with_settings(if (is_forest) predict_cforest else predict_ctree, classes),
    read = if (!is_forest) with_settings(read_ctree, classes), mends_predict = !is_forest,
    task = if (is.null(classes)) "regression", levels = party_levels(object),
    response = formula_response(object$terms),
    # A forest weighs every training row for every new row.
    batch_size = if (is_forest) max(2^23 %/% NROW(outcome), 2),
    classes = classes, packages = "partykit"
  )
}

#' @export
as_sift_model.cforest <- as_sift_model.constparty

# Trees with a model in each leaf, such as `lmtree()` and `glmtree()`.
#' @export
as_sift_model.modelparty <- function(object, ...) {
  load_packages("partykit")
  family <- object$info$dots$family
  classes <- family_classes(family, object$data[[1]])
  new_sift_model(
    with_settings(predict_model_tree, classes),
    task = if (inherits(object, c("lmtree", "glmtree"))) family_task(family, classes),
    levels = party_levels(object), response = formula_response(object$terms),
    classes = classes, packages = "partykit"
  )
}

# The levels of a tree's factors.
party_levels <- function(object) {
  lapply(Filter(is.factor, object$data[-1]), levels)
}

# The terms of a tree, which would list several outcomes among its predictors.
party_terms <- function(object) {
  outcome <- object$fitted[["(response)"]]
  if (is.data.frame(outcome)) object$terms[-seq_along(outcome)] else object$terms
}

# Call a tree. Its own `predict()` drops rows with a missing value if a column has changed type.
predict_ctree <- function(object, new_data, classes) {
  frame <- formula_variables(party_terms(object), new_data, party_levels(object))$frame
  columns <- match(names(object$data), names(frame))
  party_values(object, partykit::fitted_node(party_root(object), frame, columns), classes)
}

# A tree's root, without chance. partykit sends a row that no split decides, for a missing value or
# a level that the node has not seen, to a random child. Here it goes to the last of the likeliest,
# as with `majority = TRUE`.
party_root <- function(object) {
  settle <- function(node) {
    if (!is.null(node$kids)) {
      chances <- partykit::prob_split(node$split)
      node$split$prob <- as.numeric(seq_along(chances) == max.col(t(chances), "last"))
      node$kids <- lapply(node$kids, settle)
    }
    node
  }
  settle(partykit::node_party(object))
}

# The predictions of some leaves.
party_values <- function(object, leaves, classes) {
  type <- if (is.null(classes)) "response" else "prob"
  as_predictions(partykit::predict_party(object, leaves, list(), type = type), classes)
}

# Read a tree with a constant in each leaf.
read_ctree <- function(object, x, classes) {
  check_native_class(object, "constparty")
  variables <- or_not_native(formula_variables(party_terms(object), x, party_levels(object)))
  positions <- match(names(object$data), names(variables$frame))
  has_missing <- vapply(variables$frame, anyNA, logical(1))[positions]
  flatten <- function(node) c(list(node), unlist(lapply(node$kids, flatten), recursive = FALSE))
  nodes <- flatten(party_root(object))
  ids <- vapply(nodes, function(node) node$id, numeric(1))
  chains <- lapply(nodes, party_chain, has_missing)
  joined <- function(name) unlist(lapply(chains, `[[`, name), recursive = FALSE)
  column <- positions[joined("variable")]
  used <- unique(c(column[!is.na(column)], if (length(nodes) == 1) 1L))
  table <- as.list(variables$frame)[used]
  if (any(vapply(table, function(values) any(is.infinite(unclass(values))), logical(1)))) {
    stop_not_native("a feature is infinite")
  }

  counts <- lengths(lapply(chains, `[[`, "kid"))
  ends <- cumsum(counts)
  entry <- function(kids) c(0, ends - counts)[match(kids, ids, 0) + 1]
  is_leaf <- is.na(joined("kid"))
  values <- as.matrix(party_values(object, rep(ids, counts)[is_leaf], classes))
  values <- if (length(classes) == 2) values[, 2, drop = FALSE] else values
  value <- matrix(0, ncol(values), length(column))
  value[, is_leaf] <- t(values)
  sets <- joined("set")
  is_set <- lengths(sets) > 0
  native_trees(
    native_design(table, variables$sources[used]),
    native_output(numeric(ncol(values)), classes = classes),
    sizes = length(column), left = entry(joined("kid")),
    right = replace(seq_along(column), ends, entry(joined("otherwise"))),
    column = match(column, used, 1) - 1, threshold = joined("threshold"), value = c(value),
    missing_left = logical(length(column)), width = ncol(values),
    categories = list(
      nodes = which(is_set) - 1, sizes = lengths(sets)[is_set], members = unlist(sets)
    )
  )
}

# Call a forest.
predict_cforest <- function(object, new_data, classes) {
  type <- if (is.null(classes)) "response" else "prob"
  data <- formula_data(party_terms(object), new_data)
  as_predictions(stats::predict(object, data, type = type), classes)
}

# Call a tree of models, whose `predict()` gives node numbers by default.
predict_model_tree <- function(object, new_data, classes) {
  predict_formula(object$terms, new_data, function(data) {
    as_predictions(stats::predict(object, data, type = "response"), classes)
  })
}
