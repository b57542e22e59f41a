skip_if_not_installed("xgboost")
withr::local_seed(1)
d <- model_data()
is_current <- utils::packageVersion("xgboost") >= "3.0.0"

test_that("every objective is called on its own scale and read", {
  x <- with_missing(d$matrix)
  positive <- exp(d$number / 4)
  for (objective in c("reg:squarederror", "reg:gamma", "reg:tweedie", "count:poisson")) {
    fit <- fit_xgboost(x, positive, objective = objective)
    expect_same_numbers(adapter_predict(fit, x), predict(fit, x))
    expect_reads(fit, x)
  }
  for (objective in c("binary:logistic", "binary:hinge", "binary:logitraw")) {
    fit <- fit_xgboost(x, d$two == "up", objective = objective, base_score = 0.4)
    own <- predict(fit, x)
    own <- if (objective == "binary:logitraw") plogis(own) else own
    expect_equal(adapter_predict(fit, x), cbind("0" = 1 - own, "1" = own))
    expect_reads(fit, x)
  }
})

test_that("multiclass models give probabilities, with parallel trees and with softmax", {
  codes <- as.integer(d$three) - 1
  fit <- function(objective) {
    fit_xgboost(d$matrix, codes, objective = objective, num_class = 3, num_parallel_tree = 2)
  }
  probabilities <- adapter_predict(fit("multi:softprob"), d$matrix)
  expect_equal(colnames(probabilities), c("0", "1", "2"))
  expect_equal(adapter_predict(fit("multi:softmax"), d$matrix), probabilities, tolerance = 1e-6)
  expect_equal(max.col(probabilities, "first") - 1, predict(fit("multi:softmax"), d$matrix))
  for (objective in c("multi:softprob", "multi:softmax")) {
    expect_reads(fit(objective), d$matrix)
    expect_equal(dim(adapter_predict(fit(objective), d$matrix, 1)), c(1, 3))
  }
})

test_that("dart, linear, pruned and one-leaf boosters are read", {
  x <- with_missing(d$matrix)
  expect_reads(fit_xgboost(x, d$number, booster = "dart", rate_drop = 0.5), x)
  expect_reads(fit_xgboost(x, d$number, booster = "gblinear"), x)
  expect_reads(fit_xgboost(x, d$number, tree_method = "exact", gamma = 6, max_depth = 6), x)
  expect_reads(fit_xgboost(x, d$number, gamma = 1e9), x)
  codes <- as.integer(d$three) - 1
  fit <- fit_xgboost(x, codes, booster = "gblinear", objective = "multi:softprob", num_class = 3)
  expect_reads(fit, x)
})

test_that("only the rounds up to the best are read", {
  held_out <- list(test = xgboost::xgb.DMatrix(d$matrix, label = rev(d$number), nthread = 1))
  train <- list(held_out, early_stopping_rounds = 3)
  names(train)[[1]] <- if (is_current) "evals" else "watchlist"
  fit <- fit_xgboost(d$matrix, d$number, rounds = 50, train = train)
  expect_lt(length(read_model(fit, d$matrix)$sizes), 10)
  expect_reads(fit, d$matrix)
})

test_that("values at and around a threshold go where xgboost sends them", {
  fit <- fit_xgboost(d$matrix, d$number)
  model <- read_model(fit, d$matrix)
  limits <- model$threshold[model$left > 0 & model$column == 0]
  values <- c(outer(limits, 1 + c(-6e-8, -2.3e-16, 0, 2.3e-16, 6e-8)))
  x <- d$matrix[rep_len(seq_len(120), 4 * length(values)), ]
  x[, "a"] <- values
  expect_reads(fit, x, shuffled = NULL)
})

test_that("columns are matched by name in any container, or by position without names", {
  fit <- fit_xgboost(d$matrix, d$number)
  own <- predict(fit, d$matrix)
  frame <- cbind(id = "row", as.data.frame(d$matrix)[6:1])
  for (x in list(frame, tibble::as_tibble(frame), d$matrix[, 6:1], unname(d$matrix))) {
    expect_same_numbers(adapter_predict(fit, x), own)
    expect_reads(fit, x)
  }
  expect_error(adapter_predict(fit, frame[-2]), "noise", class = "featsift_error_model_columns")
  expect_error(adapter_predict(fit, d$x), "colour", class = "featsift_error_model_columns")
  expect_error(adapter_predict(fit, unname(d$matrix)[, -1]), "takes 6 columns")
})

test_that("absent entries of a sparse matrix are missing", {
  skip_if_not_installed("Matrix")
  x <- as_sparse(d$matrix)
  expect_reads(fit_xgboost(x, d$number), x)
  expect_reads(fit_xgboost(x, d$number, booster = "gblinear"), x)
})

test_that("a model read from a file works, and its thread setting is left alone", {
  path <- withr::local_tempfile()
  fit <- fit_xgboost(d$matrix, d$number)
  saveRDS(fit, path)
  expect_reads(readRDS(path), d$matrix)
  config <- xgboost::xgb.config(fit)
  as_sift_model(fit, x = d$matrix, threads = 2L)$predict(fit, d$matrix)
  expect_identical(xgboost::xgb.config(fit), config)
})

test_that("xgboost() models name their classes and take factors", {
  skip_if_not(is_current, "xgboost() keeps classes from version 3")
  x <- with_missing(d$x, c(1, 4))
  fit <- function(y, ...) {
    xgboost::xgboost(x, y, nrounds = 5, max_depth = 3, nthreads = 1, max_cat_to_onehot = 2, ...)
  }
  expect_equal(adapter_predict(fit(d$two), x)[, "down"], unname(predict(fit(d$two), x)))
  expect_equal(colnames(adapter_predict(fit(d$three), x)), levels(d$three))
  for (y in list(d$two, d$three, d$number, cbind(u = d$number, v = d$x$b))) {
    expect_reads(fit(y), x[6:1])
  }
  expect_gt(length(read_model(fit(d$number), x)$set_nodes), 0)
  x <- d$matrix
  vectors <- fit(cbind(u = d$number, v = d$x$b), multi_strategy = "multi_output_tree")
  expect_not_native(vectors, x, "vectors")
})
