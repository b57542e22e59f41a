d <- table_data(400)
numbers <- function(data) data.matrix(data[c("a", "b")])
train <- d$train
test <- d$test
x <- numbers(test)
exposure <- log(test$span)

boost <- function(x, y, offset) {
  data <- xgboost::xgb.DMatrix(x, label = y, base_margin = offset, nthread = 1)
  xgboost::xgb.train(list(objective = "count:poisson", max_depth = 2, nthread = 1), data, 10)
}

# `own(rows)` is the model's mean for those rows, with the test rows' exposures.
expect_offset <- function(fit, own, y = test$count, metrics = "deviance") {
  result <- expect_engines_agree(
    fit, x, y,
    offset = exposure, metrics = metrics, times = 2, batch_size = 30, tolerance = 1e-5
  )
  expected <- seeded_importance(
    NULL, cbind(x, exposure), y,
    predict_fn = function(model, rows) own(rows[, 1:2], rows[, 3]), groups = c("a", "b"),
    metrics = if (is.factor(y)) metrics else metric_tweedie(1), times = 2, seed = 7
  )
  testthat::expect_equal(result$baseline, expected$baseline, tolerance = 1e-5)
  testthat::expect_equal(by_feature(result), by_feature(expected), tolerance = 1e-4)
  expect_engines_agree(fit, x, y, offset = exposure, times = Inf, tolerance = 1e-5)
}

test_that("xgboost's base margin replaces its base score, and stays with its row", {
  skip_if_not_installed("xgboost")
  fit <- boost(numbers(train), train$count, log(train$span))
  expect_offset(fit, function(rows, offset) {
    predict(fit, xgboost::xgb.DMatrix(rows, base_margin = offset, nthread = 1))
  })
  table <- data.frame(x, exposure, count = replace(test$count, 3, NA))
  named <- quietly(seeded_importance(fit, table, "count", offset = "exposure"))
  given <- seeded_importance(fit, x[-3, ], test$count[-3], offset = exposure[-3])
  expect_equal(by_feature(named), by_feature(given))
})

test_that("lightgbm, glmnet and gbm take the offset that they were fitted with", {
  for (package in c("lightgbm", "glmnet", "gbm")) skip_if_not_installed(package)
  light <- function(y, ...) {
    data <- lightgbm::lgb.Dataset(numbers(train), label = y, init_score = log(train$span))
    lightgbm::lgb.train(list(..., num_threads = 1, verbose = -1), data, 10)
  }
  fit <- light(train$count, objective = "poisson")
  expect_offset(fit, function(rows, offset) predict(fit, rows) * exp(offset))
  expect_error(permutation_importance(fit, x, test$count), "as `offset`")
  fit <- light(train$flag, objective = "binary", sigmoid = 2)
  own <- function(rows, offset) plogis(qlogis(predict(fit, rows)) + 2 * offset)
  suppressWarnings(expect_offset(fit, own, factor(test$flag), "brier"))
  fit <- glmnet::glmnet(
    numbers(train), train$count, "poisson", offset = log(train$span), lambda = 0
  )
  expect_offset(fit, function(rows, offset) c(exp(predict(fit, rows, newoffset = offset))))
  fit <- gbm::gbm.fit(
    numbers(train), train$count, log(train$span), NULL, "poisson", verbose = FALSE
  )
  expect_offset(fit, function(rows, offset) exp(predict(fit, rows, 100) + offset))
})

test_that("a function may take the offset, and a model that would ignore it is refused", {
  refused <- function(code) expect_error(code, "offset", class = "featsift_error_argument")
  refused(permutation_importance(lm(count ~ a, train), x, test$count, offset = exposure))
  rate <- function(model, rows, offset) exp(rows[, "a"] / 2 + offset)
  result <- permutation_importance(NULL, x, test$count, predict_fn = rate, offset = exposure)
  expect_equal(result$baseline[[1]], sqrt(mean((rate(NULL, x, exposure) - test$count)^2)))
  refused(cross_fit(learner_ridge(), x, test$count, offset = exposure))
})

test_that("each fold is fitted and scored with its own rows' offsets", {
  skip_if_not_installed("xgboost")
  x <- numbers(train)
  offset <- log(train$span)
  folds <- split(1:350, 1:2)
  means <- numeric(350)
  for (rows in folds) {
    fit <- boost(x[-rows, ], train$count[-rows], offset[-rows])
    held_out <- xgboost::xgb.DMatrix(x[rows, ], base_margin = offset[rows], nthread = 1)
    means[rows] <- predict(fit, held_out)
  }
  expected <- mean(poisson()$dev.resids(train$count, means, 1))
  result <- cv_importance(
    boost, x, train$count, folds = folds, offset = offset, metrics = "deviance"
  )
  expect_equal(result$baseline[[1]], expected, tolerance = 1e-5)
  fits <- cross_fit(boost, x, train$count, folds = folds, offset = offset)
  result <- permutation_importance(fits, metrics = "deviance")
  expect_equal(result$baseline[[1]], expected, tolerance = 1e-5)
  expect_error(cv_importance(boost, x, train$count, offset = offset, method = "drop"), "offset")
})
