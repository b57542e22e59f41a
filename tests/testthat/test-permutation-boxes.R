# Small trees on 512 rows or more are summed as boxes. A group of two columns takes the walk.
expect_as_walked <- function(fit, x, y, ...) {
  swept <- expect_engines_agree(fit, x, y, ..., groups = list(a = 1, b = 2), tolerance = 1e-4)
  groups <- list(a = 1, b = 2, pair = 3:4)
  walked <- seeded_importance(fit, x, y, ..., groups = groups, threads = 1, seed = 7)
  testthat::expect_identical(by_feature(walked)[c("a", "b")], by_feature(swept)[c("a", "b")])
}

test_that("boxes give the sums of the walk, with missing values, classes and any repeats", {
  skip_if_not_installed("xgboost")
  for (seed in seq_len(3 * test_scale())) {
    withr::local_seed(seed)
    train <- model_data(400, seed)
    d <- model_data(sample(512:900, 1), seed + 100)
    x <- with_missing(d$matrix, sample(4, 2))
    known <- with_missing(train$matrix, 1:3)
    fit <- fit_xgboost(known, train$number, max_depth = sample(2:6, 1), rounds = 30)
    expect_as_walked(fit, x, d$number, times = c(1, 10, 19)[[seed %% 3 + 1]])
  }
  codes <- as.integer(train$three) - 1
  fit <- fit_xgboost(known, codes, objective = "multi:softprob", num_class = 3, rounds = 10)
  expect_as_walked(fit, x, d$three, times = 3, metrics = "log_loss")
  skip_if_not_installed("Matrix")
  fit <- fit_xgboost(as_sparse(train$matrix), train$number, rounds = 20)
  expect_as_walked(fit, as_sparse(d$matrix), d$number, times = 2)
})

test_that("boxes serve several blocks of rows, donors from other rows, and chains of splits", {
  skip_if_not_installed("gbm")
  d <- model_data(4200)
  x <- with_missing(d$x[c("a", "b", "count", "noise")])
  train <- cbind(x, y = d$number)[1:300, ]
  fit <- gbm::gbm(y ~ ., "gaussian", train, n.trees = 20, interaction.depth = 3)
  expect_as_walked(fit, x, d$number, times = 2)
  expect_as_walked(fit, x[1:400, ], d$number[1:400], times = 2, reference = x[401:700, ])
})

test_that("one tree with large leaves of both signs is summed exactly", {
  skip_if_not_installed("rpart")
  x <- data.frame(a = 1:640, b = sin(1:640), c = 0, d = 0)
  y <- (-1)^(x$a %/% 20) + x$b / 10
  fit <- rpart::rpart(y ~ a + b, x, cp = 0.003, xval = 0, maxsurrogate = 0)
  suppressWarnings(expect_as_walked(fit, x, y, times = 1), "featsift_warning_dependence")
})
