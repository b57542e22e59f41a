skip_if_not_installed("lightgbm")
withr::local_seed(1)
d <- model_data()

test_that("every objective is called on its own scale and read", {
  x <- with_missing(d$matrix)
  shares <- plogis(d$number - 3)
  objectives <- c("regression", "l1", "poisson", "tweedie", "cross_entropy", "cross_entropy_lambda")
  for (objective in objectives) {
    fit <- fit_lightgbm(x, shares, objective = objective)
    own <- predict(fit, x)
    expect_equal(adapter_predict(fit, x), if (endsWith(objective, "lambda")) 1 - exp(-own) else own)
    expect_reads(fit, x)
  }
  expect_reads(fit_lightgbm(x, d$number - 3, reg_sqrt = TRUE), x)
  fit <- fit_lightgbm(x, d$two == "up", objective = "binary", sigmoid = 0.7312345)
  expect_equal(adapter_predict(fit, x)[, "1"], predict(fit, x))
  expect_reads(fit, x)
  for (objective in c("multiclass", "multiclassova")) {
    fit <- fit_lightgbm(x, as.integer(d$three) - 1, objective = objective, num_class = 3)
    expect_same_numbers(adapter_predict(fit, x), predict(fit, x) / rowSums(predict(fit, x)))
    expect_equal(adapter_predict(fit, x, 7), adapter_predict(fit, x)[7, , drop = FALSE])
    expect_reads(fit, x)
  }
})

test_that("custom objectives, dart, random forests and one-leaf trees are read", {
  squared_error <- function(scores, data) {
    list(grad = scores - lightgbm::get_field(data, "label"), hess = rep(1, length(scores)))
  }
  expect_reads(fit_lightgbm(d$matrix, d$number, objective = squared_error), d$matrix)
  expect_reads(fit_lightgbm(d$matrix, d$number, boosting = "dart", skip_drop = 0), d$matrix)
  fit <- fit_lightgbm(d$matrix, d$number, boosting = "rf", bagging_freq = 1, bagging_fraction = 0.6)
  expect_reads(fit, d$matrix)
  expect_reads(fit_lightgbm(d$matrix, d$number, min_gain_to_split = 1e9), d$matrix)
  expect_not_native(fit_lightgbm(d$matrix, d$number, linear_tree = TRUE), d$matrix, "linear trees")
})

test_that("missing values, zeros and tiny values go where lightgbm sends them", {
  skip_if_not_installed("Matrix")
  x <- d$matrix
  x[, "b"] <- round(x[, "b"] - 0.5, 1)
  odd <- with_missing(x, 1:3)
  odd[1:60, "b"] <- c(-2, -1, -0.5, 0.5, 1, 2) * lightgbm_zero
  for (zero_as_missing in c(FALSE, TRUE)) {
    fit <- fit_lightgbm(x, d$number + 4 * (x[, "b"] == 0), zero_as_missing = zero_as_missing)
    expect_reads(fit, odd)
    expect_reads(fit, as_sparse(odd))
  }
})

test_that("categories are read, also past the first 32 and unseen", {
  x <- with_missing(d$matrix, 4)
  x[, "colour"] <- 25 * x[, "colour"]
  fit <- fit_lightgbm(x, d$number, categorical = c(3L, 4L), min_data_in_bin = 1)
  expect_gt(max(read_model(fit, x)$set_members), 32)
  x[1:6, "colour"] <- c(-1, 0, 1000)
  expect_reads(fit, x)
  x[1, "colour"] <- 25.5
  expect_not_native(fit, x, "not whole")
})

test_that("columns are matched by name, although lightgbm changes spaces", {
  x <- d$matrix
  colnames(x)[1:2] <- c("Time (s)", "\u6e29\u5ea6")
  fit <- fit_lightgbm(x, d$number)
  frame <- cbind(id = "row", as.data.frame(x)[6:1])
  expect_equal(adapter_predict(fit, frame), predict(fit, x))
  expect_reads(fit, frame)
  expect_error(adapter_predict(fit, frame[-2]), "noise", class = "featsift_error_model_columns")
  unnamed <- fit_lightgbm(unname(x), d$number)
  expect_equal(adapter_predict(unnamed, x), predict(fit, x))
  expect_equal(adapter_predict(fit, unname(x)), predict(fit, x))
})

test_that("lightgbm() models name their classes, and stop at the best round", {
  fit <- lightgbm::lightgbm(d$matrix, d$two, nrounds = 3, num_threads = 1, verbose = -1)
  expect_equal(adapter_predict(fit, d$matrix)[, "down"], predict(fit, d$matrix))
  fit$best_iter <- 2L
  expect_length(read_model(fit, d$matrix)$sizes, 2)
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  expect_length(read_model(readRDS(path), d$matrix)$sizes, 2)
  expect_reads(readRDS(path), d$matrix)
})
