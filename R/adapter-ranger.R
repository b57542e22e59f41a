# Votes and survival curves are many numbers for each row: this many are held at once.
ranger_cells <- 4e6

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
    survival = if (is_survival) with_settings(predict_ranger, about, threads),
    mends_predict = forest$treetype == "Classification" || length(about$levels) > 0,
    bit_columns = bit_columns(x, names, ranger_columns(forest), unlist(forest$split.values)),
    response = formula_response(call_formula(object$call, object$dependent.variable.name)),
    training = ranger_training(object), bag = ranger_bag, classes = ranger_classes(forest),
    task = if (is_survival) "survival" else if (forest$treetype == "Regression") "regression"
  )
}

# The column that each node of a forest tests, from 1; 0 in a leaf.
ranger_columns <- function(forest) {
  (unlist(lapply(forest$child.nodeIDs, `[[`, 1)) > 0) * (unlist(forest$split.varIDs) + 1)
}

ranger_bag <- function(object) {
  forest <- object$forest
  stored <- object$chf %||% object$predictions
  forest_bag(object$inbag.counts, if (length(stored) > 0) {
    switch(forest$treetype,
      Regression = stored,
      Survival = rowSums(as.matrix(stored)),
      Classification = as.character(stored),
      ranger_shares(stored, forest)
    )
  })
}

# A probability forest's predictions, with the classes in order.
ranger_shares <- function(values, forest) {
  if (is.null(forest$levels)) {
    values <- values[, order(forest$class.values), drop = FALSE]
  }
  as_predictions(values, ranger_classes(forest))
}

# A forest's `training`.
ranger_training <- function(object) {
  loss <- object$prediction.error
  metric <- switch(object$treetype,
    Regression = "mse",
    Classification = "accuracy",
    Survival = "concordance",
    "brier"
  )
  if (metric == "brier") {
    # ranger counts only the true class. This is exact for two classes, and a lower bound for more.
    count <- length(object$forest$class.values)
    loss <- loss * count / (count - 1) / 2
  }
  training_loss(object$num.samples, loss, metric)
}

# Call a ranger forest. A survival forest's risk is, as in ranger, its summed cumulative hazard.
# * `eval_time`: the times at which to give probabilities of surviving.
predict_ranger <- function(object, new_data, about, threads, eval_time = NULL) {
  forest <- object$forest
  # Without a seed, ranger would draw one from R's generator.
  call_forest <- function(data, ...) {
    stats::predict(object, data, num.threads = threads, seed = 1, verbose = FALSE, ...)
  }
  times <- forest$unique.death.times
  predict_curves <- function(data) {
    hazards <- matrix(call_forest(data)$chf, nrow(data))
    if (is.null(eval_time)) rowSums(hazards) else curves_at(exp(-hazards), times, eval_time)
  }
  # ranger's own labels break ties at random, so the votes are counted here.
  predict_shares <- function(data) {
    votes <- match(call_forest(data, predict.all = TRUE)$predictions, sort(forest$class.values))
    cells <- (votes - 1L) * nrow(data) + seq_len(nrow(data))
    matrix(tabulate(cells, nrow(data) * length(forest$class.values)), nrow(data)) / forest$num.trees
  }
  predict_rows <- function(data) {
    values <- switch(forest$treetype,
      Survival = predict_in_parts(data, predict_curves, ranger_cells %/% length(times)),
      Classification = predict_in_parts(data, predict_shares, ranger_cells %/% forest$num.trees),
      Regression = call_forest(data)$predictions,
      ranger_shares(call_forest(data)$predictions, forest)
    )
    if (is.null(eval_time)) as_predictions(values, ranger_classes(forest)) else values
  }
  data <- ranger_design(forest, new_data, about)$table
  if (about$takes_missing) predict_rows(data) else predict_complete(data, predict_rows)
}
