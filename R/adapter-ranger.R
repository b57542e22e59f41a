#' @export
as_sift_model.ranger <- function(object, ..., x = NULL, threads = 1L) {
  load_packages("ranger")
  forest <- object$forest
  if (is.null(forest)) {
    stop_trees_dropped("write.forest = TRUE")
  }
  has_levels <- lengths(forest$covariate.levels) > 0
  names <- forest$independent.variable.names
  about <- list(
    levels = text_levels(x, setdiff(names, names[has_levels])),
    takes_missing = package_version(getNamespaceVersion("ranger")) >= "0.17.0"
  )
  if (length(has_levels) > 0) {
    check_not_categories(x, names[!has_levels], holds_labels)
  }
  if (length(about$levels) > 0 && all(forest$is.ordered)) {
    check_text_complete(about$levels, names, ranger_columns(forest), unlist(forest$split.values))
  }
  is_survival <- forest$treetype == "Survival"
  new_sift_model(
    with_settings(predict_ranger, about, threads),
    read = with_settings(read_ranger, about), packages = "ranger",
    read_survival = if (is_survival) with_settings(read_ranger, about),
    survival = if (is_survival) with_settings(predict_ranger, about, threads),
    mends_predict = forest$treetype == "Classification" || length(about$levels) > 0,
    bit_columns = bit_columns(x, names, ranger_columns(forest), unlist(forest$split.values)),
    response = formula_response(call_formula(object$call, object$dependent.variable.name)),
    batch_size = rows_per_call(switch(forest$treetype,
      Survival = length(forest$unique.death.times),
      Classification = forest$num.trees
    )),
    training = ranger_training(object), bag = ranger_bag, excerpt = ranger_excerpt,
    classes = ranger_classes(forest),
    task = if (is_survival) "survival" else if (forest$treetype == "Regression") "regression"
  )
}

# The column that each node of a forest tests, from 1; 0 in a leaf.
ranger_columns <- function(forest) {
  (unlist(lapply(forest$child.nodeIDs, `[[`, 1)) > 0) * (unlist(forest$split.varIDs) + 1)
}

# ranger's `predict()` first copies the whole forest, which can take a third as long as our call.
ranger_excerpt <- function(object) {
  forest <- object$forest
  trees <- length(forest$split.values)
  count <- max(sum(cumsum(lengths(forest$split.values)) <= 1e5), excerpt_trees)
  if (2 * count > trees || trees != forest$num.trees) {
    return(NULL)
  }
  by_tree <- c("child.nodeIDs", "split.varIDs", "split.values", "terminal.class.counts", "chf")
  by_tree <- intersect(by_tree, names(forest))
  object$forest[by_tree] <- lapply(forest[by_tree], `[`, spread_rows(trees, count))
  object$num.trees <- object$forest$num.trees <- length(object$forest$split.values)
  object
}

ranger_bag <- function(object, eval_time = NULL) {
  is_stored <- length(object$chf %||% object$predictions) > 0
  stored <- if (is_stored) ranger_predictions(object, object$forest, eval_time)
  forest_bag(object$inbag.counts, stored)
}

# The predictions in a forest or in what it predicted, in the form of `new_sift_model()`.
ranger_predictions <- function(found, forest, eval_time) {
  values <- found$predictions
  if (forest$treetype == "Survival") {
    times <- forest$unique.death.times
    hazards <- matrix(found$chf, ncol = length(times))
    return(if (is.null(eval_time)) rowSums(hazards) else curves_at(exp(-hazards), times, eval_time))
  }
  if (forest$treetype == "Classification") {
    if (!is.matrix(values)) {
      return(as.character(values))
    }
    cells <- (match(values, sort(forest$class.values)) - 1L) * nrow(values) + seq_len(nrow(values))
    votes <- tabulate(cells, nrow(values) * length(forest$class.values))
    values <- matrix(votes, nrow(values)) / forest$num.trees
  } else if (is.matrix(values) && is.null(forest$levels)) {
    values <- values[, order(forest$class.values), drop = FALSE]
  }
  as_predictions(values, ranger_classes(forest))
}

# A forest's `training`.
ranger_training <- function(object) {
  stored <- function(...) training_loss(object$num.samples, ...)
  loss <- object$prediction.error
  count <- length(object$forest$class.values)
  switch(object$treetype,
    Regression = stored(loss, "mse", loss / (1 - object$r.squared)),
    Survival = stored(loss, "concordance"),
    Classification = stored(
      loss, "accuracy", 1 - max(proportions(rowSums(object$confusion.matrix)))
    ),
    # ranger counts only the true class. This is exact for two classes, and a lower bound for more.
    stored(
      loss * count / (count - 1) / 2, "brier",
      (1 - sum(colMeans(object$predictions, na.rm = TRUE)^2)) / 2
    )
  )
}

# Call a ranger forest. A survival forest's risk is, as in ranger, its summed cumulative hazard.
# * `eval_time`: the times at which to give probabilities of surviving.
predict_ranger <- function(object, new_data, about, threads, eval_time = NULL) {
  forest <- object$forest
  predict_rows <- function(data) {
    # ranger's own labels break ties at random, so the votes are counted here. Without a seed, it
    # would draw one from R's generator.
    found <- stats::predict(
      object, data,
      predict.all = forest$treetype == "Classification", num.threads = threads, seed = 1,
      verbose = FALSE
    )
    ranger_predictions(found, forest, eval_time)
  }
  data <- ranger_design(forest, new_data, about)$table
  if (about$takes_missing) predict_rows(data) else predict_complete(data, predict_rows)
}
