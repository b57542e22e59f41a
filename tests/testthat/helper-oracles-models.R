# Naive versions of the neutral formats, and checks of an adapter against them.

design_columns <- function(design) {
  table <- design$table
  if (is.list(table)) {
    for (index in which(lengths(design$lookups) > 0)) {
      table[[index]] <- design$lookups[[index]][table[[index]]]
    }
    return(matrix(unlist(lapply(table, function(values) as.double(unclass(values)))),
      ncol = length(table)
    ))
  }
  if (!inherits(table, "dgCMatrix")) {
    return(unname(table))
  }
  dense <- matrix(design$absent, nrow(table), ncol(table))
  dense[cbind(table@i + 1, rep(seq_len(ncol(table)), diff(table@p)))] <- table@x
  dense
}

walk_trees <- function(model, columns) {
  per_tree <- c("left", "right", "column", "threshold", "value")
  model[per_tree] <- lapply(model[per_tree], unlist)
  sums <- matrix(0, nrow(columns), length(model$output$offset))
  rows <- seq_len(nrow(columns))
  members <- paste(rep(model$set_nodes + 1L, model$set_sizes), model$set_members)
  for (root in cumsum(model$sizes) - model$sizes + 1L) {
    at <- rep(root, nrow(columns))
    while (length(open <- which(model$left[at] > 0)) > 0) {
      node <- at[open]
      value <- columns[cbind(open, model$column[node] + 1)]
      goes_left <- value <= model$threshold[node]
      is_set <- node %in% (model$set_nodes + 1L)
      goes_left[is_set] <- paste(node[is_set], value[is_set]) %in% members != model$sets_go_right
      missing_left <- if (length(model$missing_left) > 0) model$missing_left[node] else TRUE
      goes_left <- ifelse(is.na(value), missing_left, goes_left)
      at[open] <- root + ifelse(goes_left, model$left[node], model$right[node])
    }
    first <- if (length(model$first_output) > 0) model$first_output[at] else 0
    for (index in seq_len(model$width)) {
      cells <- cbind(rows, first + index)
      sums[cells] <- sums[cells] + model$value[(at - 1) * model$width + index]
    }
  }
  sums
}

term_values <- function(model, columns) {
  terms <- split(model$term_columns + 1, rep(seq_along(model$term_sizes), model$term_sizes))
  sapply(terms, function(term) Reduce(`*`, lapply(term, function(index) columns[, index])))
}

sum_terms <- function(model, columns) {
  is_used <- rowSums(model$coefficients != 0) > 0
  values <- term_values(model, columns)[, is_used, drop = FALSE]
  values %*% model$coefficients[is_used, , drop = FALSE]
}

saturated <- function(score, limit) {
  ifelse(abs(score) > limit, score > 0, plogis(score))
}

sum_units <- function(model, columns) {
  inputs <- sweep(term_values(model, columns), 2, model$centres)
  units <- sweep(inputs %*% t(model$input_weights), 2, model$biases, "+") +
    drop(inputs^2 %*% model$curvatures)
  units <- switch(model$activation,
    exp = exp(units),
    power = units^model$parameter,
    logistic = saturated(units, model$parameter)
  )
  units %*% model$output_weights +
    if (length(model$coefficients) > 0) inputs %*% model$coefficients else 0
}

# Labels and couplings are left to expect_engines_agree(), which compares with the model itself.
pool_outputs <- function(values, output) {
  switch(output$pooling,
    none = values,
    cumulative = cbind(values, 1) - cbind(0, values),
    deflated = values[, 1] / (1 + values[, 2, drop = FALSE])
  )
}

predict_neutral <- function(model, columns = design_columns(model$design)) {
  output <- model$output
  summers <- list(trees = walk_trees, linear = sum_terms, head = sum_units)
  sums <- summers[[model$kind]](model, columns)
  score <- sweep(output$scale * sums, 2, output$offset, "+")
  values <- switch(output$link,
    identity = score,
    logistic = plogis(score),
    probit = pnorm(score),
    cloglog = 1 - exp(-exp(score)),
    cauchit = pcauchy(score),
    exp = exp(score),
    reciprocal = 1 / score,
    reciprocal_sqrt = 1 / sqrt(score),
    square = score^2,
    signed_square = score * abs(score),
    loglog = exp(-exp(-score)),
    saturated_logistic = saturated(score, 15),
    step = (score > 0) + 0,
    softmax = exp(score) / rowSums(exp(score)),
    logistic_shares = plogis(score) / rowSums(plogis(score))
  )
  values <- pool_outputs(values, output)
  if (length(output$classes) == 2 && ncol(values) == 1) {
    values <- cbind(1 - values, values)
  }
  if (is.null(output$classes)) drop(values) else `colnames<-`(values, output$classes)
}

adapter_predict <- function(object, x, rows = seq_len(nrow(x))) {
  as_sift_model(object, x = x)$predict(object, slice_rows(x, rows))
}

# For wrappers, whose probability columns come in their engine's order.
predict_in_order <- function(object, x, y) {
  values <- adapter_predict(object, x)
  if (is.factor(y)) values[, levels(y)] else values
}

# The native engine must be used, and equal the predict engine repeat by repeat.
expect_engines_agree <- function(object, x, y, ..., tolerance = 1e-8) {
  # A fit must not draw from the seed of the first engine.
  force(object)
  results <- lapply(c("native", "predict"), function(engine) {
    # Rows that a forest was trained on serve as well as any to compare the engines.
    suppressWarnings(classes = "featsift_warning_training_rows", {
      withr::with_seed(7, permutation_importance(object, x, y, ..., engine = engine, threads = 2))
    })
  })
  testthat::expect_identical(attr(results[[1]], "engine"), "native")
  tables <- lapply(results, function(result) {
    table <- if (identical(list(...)$times, Inf)) result else permutation_repeats(result)
    table[order(table$feature, table$metric), ]
  })
  testthat::expect_identical(tables[[1]]$feature, tables[[2]]$feature)
  testthat::expect_equal(tables[[1]]$baseline, tables[[2]]$baseline, tolerance = tolerance)
  gaps <- abs(tables[[1]]$permuted - tables[[2]]$permuted)
  testthat::expect_lte(max(gaps / pmax(abs(tables[[2]]$permuted), 0.01)), tolerance)
  invisible(results[[1]])
}

read_model <- function(object, x) {
  as_sift_model(object, x = x)$read(object, x)
}

expect_same_numbers <- function(actual, expected, tolerance = 1e-9) {
  testthat::expect_equal(as.double(as.matrix(actual)), as.double(as.matrix(expected)),
    tolerance = tolerance
  )
}

# The reader must give the adapter's predictions, also after a shuffle of each of `shuffled` moves
# only the design columns that name it as their source.
expect_reads <- function(object, x, shuffled = seq_len(ncol(x))) {
  adapter <- as_sift_model(object, x = x)
  model <- adapter$read(object, x)
  columns <- design_columns(model$design)
  donors <- c(seq_len(nrow(x))[-1], 1)
  tables <- list(x)
  designs <- list(columns)
  for (index in shuffled) {
    table <- x
    if (is.data.frame(x)) {
      table[[index]] <- vctrs::vec_slice(x[[index]], donors)
    } else {
      table[, index] <- x[donors, index]
    }
    moved <- vapply(model$design$sources, function(sources) index %in% sources, logical(1))
    design <- columns
    design[, moved] <- columns[donors, moved]
    tables <- c(tables, list(table))
    designs <- c(designs, list(design))
  }
  stacked <- do.call(if (is.data.frame(x)) vctrs::vec_rbind else rbind, tables)
  expected <- adapter$predict(object, stacked)
  actual <- predict_neutral(model, do.call(rbind, designs))
  if (!is.null(model$output$classes)) {
    testthat::expect_equal(colnames(actual), colnames(expected))
  }
  testthat::expect_equal(is.na(c(actual)), is.na(c(expected)), ignore_attr = TRUE)
  largest <- max(abs(expected), na.rm = TRUE)
  testthat::expect_lte(max(abs(actual - expected), na.rm = TRUE), model$output$tolerance * largest)
}

# `own` is what the wrapper's own predict() gives for `x`.
expect_wrapper_read <- function(object, x, y, own) {
  expect_same_numbers(predict_in_order(object, x, y), own)
  expect_engines_agree(object, x, y, times = 2, tolerance = 1e-5)
}

# Both the reading and the C++ engine must give the model's own predictions.
expect_native <- function(object, x, y, ...) {
  expect_reads(object, x)
  expect_engines_agree(object, x, y, times = 2, ...)
}

expect_not_native <- function(object, x, reason) {
  testthat::expect_error(read_model(object, x), reason, class = "featsift_not_native")
}

# Features of every kind, and outcomes that depend on all but `noise`.
model_data <- function(rows = 120, seed = 1) {
  withr::local_seed(seed)
  x <- data.frame(
    a = rnorm(rows), b = round(runif(rows), 1), count = rpois(rows, 2),
    colour = factor(sample(c("red", "green", "blue", "grey"), rows, replace = TRUE)),
    flag = runif(rows) > 0.5, noise = rnorm(rows)
  )
  signal <- x$a + 2 * x$b + 0.3 * x$count + 1.5 * (x$colour %in% c("red", "blue")) + x$flag
  number <- signal + rnorm(rows, sd = 0.7)
  list(
    x = x, matrix = data.matrix(x), number = number,
    two = factor(ifelse(number > median(number), "up", "down"), c("up", "down")),
    three = factor(cut(rank(number), 3, c("low", "mid", "high")), c("mid", "low", "high"))
  )
}

with_missing <- function(x, columns = 1:2, share = 0.15) {
  for (column in columns) {
    x[sample(nrow(x), ceiling(share * nrow(x))), column] <- NA
  }
  x
}

fit_xgboost <- function(x, y, ..., rounds = 5, train = list()) {
  data <- xgboost::xgb.DMatrix(x, label = y, nthread = 1)
  params <- utils::modifyList(list(nthread = 1, max_depth = 3), list(...))
  if (identical(params$booster, "gblinear")) {
    params$max_depth <- NULL
  }
  do.call(xgboost::xgb.train, c(list(params, data, nrounds = rounds, verbose = 0), train))
}

fit_lightgbm <- function(x, y, ..., rounds = 5, categorical = NULL) {
  params <- utils::modifyList(list(
    objective = "regression", num_threads = 1, num_leaves = 6, min_data_in_leaf = 3,
    min_data_per_group = 2, cat_smooth = 1, max_cat_to_onehot = 2, learning_rate = 0.4, verbose = -1
  ), list(...))
  data <- lightgbm::lgb.Dataset(x, label = y, categorical_feature = categorical)
  lightgbm::lgb.train(params, data, rounds)
}

# How many times more random cases to draw than by default.
test_scale <- function() {
  as.integer(Sys.getenv("FEATSIFT_TEST_SCALE", "1"))
}

# Rows for the tables of models: `train` to fit on, and `test` with the features `x`.
table_data <- function(rows = 190) {
  withr::local_seed(4)
  data <- data.frame(
    a = rnorm(rows), b = runif(rows), kind = factor(sample(c("u", "v", "w"), rows, TRUE)),
    site = factor(sample(letters[1:8], rows, TRUE)), span = runif(rows, 1, 3)
  )
  signal <- data$a + data$b + (data$kind == "v") + as.integer(data$site) / 8 - 1.4
  size <- signal + rnorm(rows, sd = 0.6)
  latent <- 1.5 * signal + rlogis(rows)
  count <- rnbinom(rows, size = 6, mu = data$span * exp(0.3 + signal / 2))
  failure <- rweibull(rows, 2, exp(-signal / 2))
  end <- rexp(rows, 0.3)
  data <- cbind(data, data.frame(
    size, count, price = exp(size / 3), share = plogis(size / 2), flag = as.numeric(latent > 0),
    two = factor(latent > 0, c(TRUE, FALSE), c("yes", "no")),
    three = cut(latent, c(-Inf, -1, 1, Inf), c("low", "mid", "high")),
    grade = findInterval(latent, c(-1, 1)) + 1, time = pmin(failure, end),
    status = as.numeric(failure < end)
  ))
  list(train = data[-(1:50), ], test = data[1:50, ], x = data[1:50, 1:5])
}

# `own(fit, rows)` is the prediction that the model's package documents: numbers, labels, the
# probability of the second of two classes, or one column per class. featsift gets the columns and
# levels in another order than in training, and must give the baseline and importance of `own`.
expect_scores <- function(fit, y, own = predict, x = table_data()$x, truth = y, tolerance = 1e-6) {
  name <- paste(class(fit)[[1]], substr(deparse1(substitute(fit)), 1, 120))
  values <- own(fit, x)
  classes <- if (is.factor(truth)) levels(truth)
  is_labels <- is.factor(values) || is.character(values)
  metric <- if (is.null(classes)) "mse" else if (is_labels) "accuracy" else "brier"
  plain <- function(values) {
    if (is_labels) {
      return(as.character(values))
    }
    values <- matrix(as.matrix(values), NROW(values))
    if (ncol(values) == 1 && length(classes) == 2) values <- cbind(1 - values, values)
    if (ncol(values) == 1) c(values) else `colnames<-`(values, classes %||% colnames(truth))
  }
  baseline <- switch(metric,
    mse = mean((as.matrix(truth) - plain(values))^2),
    accuracy = mean(plain(values) == truth),
    brier = mean(rowSums((outer(truth, classes, `==`) - plain(values))^2)) / 2
  )
  run <- function(x, y, ...) {
    withr::with_seed(1, permutation_importance(
      fit, x, y, ...,
      metrics = metric, groups = "a", times = 2, threads = 1
    ))
  }
  expected <- run(x, truth, predict_fn = function(fit, rows) plain(own(fit, rows)))
  given <- x[, rev(colnames(x))]
  if (is.data.frame(x) && !is.null(x$kind)) {
    given$kind <- factor(given$kind, c("w", "u", "v"))
  }
  result <- run(given, y)
  testthat::expect_equal(
    c(result$baseline, result$importance), c(baseline, expected$importance),
    tolerance = tolerance, label = name
  )
  testthat::expect_true(expected$importance != 0, label = name)
  invisible(result)
}

expect_refused_model <- function(fit, reason, x = table_data()$x) {
  testthat::expect_error(
    permutation_importance(fit, x, x[, 1], threads = 1), reason,
    class = "featsift_error"
  )
}
