skip_if_not_installed("rpart")

expect_same_engines <- function(fit, x, y, ...) {
  native <- seeded_importance(fit, x, y, ..., engine = "native", threads = 2)
  expect_identical(seeded_importance(fit, x, y, ..., engine = "native", threads = 1), native)
  expect_gt(max(native$importance), 0.01)
  sorted <- function(result) result[order(result$metric, result$feature, result$baseline), ]
  theirs <- seeded_importance(fit, x, y, ..., engine = "predict")
  expect_equal(sorted(native), sorted(theirs), ignore_attr = TRUE)
}

test_that("the engines agree for every option, on trees and on linear models", {
  toy <- toy_problem(90)
  x <- cbind(toy$x, kind = factor(toy$strata))
  gappy <- x
  gappy$a[1:15] <- NA
  models <- list(
    list(lm(toy$y ~ poly(a, 2) + b * c * kind, x), x, toy$y, c("rmse", "mae", "r2"), worst_error()),
    list(glm(toy$two ~ a + b:c, binomial(), x), x, toy$two, c("brier", "accuracy"), "roc_auc"),
    list(
      rpart::rpart(toy$y ~ ., gappy, cp = 0, minsplit = 6), gappy, toy$y, c("rmse", "mae", "r2"),
      worst_error()
    ),
    list(
      rpart::rpart(toy$three ~ ., gappy, cp = 0, minsplit = 6), gappy, toy$three,
      c("log_loss", "accuracy"), "roc_auc"
    )
  )
  groups <- list(one = "a", again = "a", pair = c("a", "kind"), all = names(x), idle = "idle")
  for (model in models) {
    check <- function(...) expect_same_engines(model[[1]], model[[2]], model[[3]], ...)
    check(metrics = list(model[[4]], model[[5]]), times = 3)
    check(metrics = model[[4]], times = 37, groups = groups, weights = toy$w, strata = toy$strata)
    check(metrics = list(model[[4]], model[[5]]), times = 18, by = x$c > 0)
    check(metrics = model[[4]], times = Inf)
    check(metrics = model[[4]], times = Inf, by = x$c > 0, subjects = rep(1:30, 3))
    check(metrics = model[[4]], times = Inf, groups = groups, weights = toy$w, strata = toy$strata)
  }
})

test_that("jobs that need several passes, or more than 65,535 bins, are still right", {
  skip_on_cran()
  skip_if_not_installed("ranger")
  set.seed(1)
  x <- as.data.frame(matrix(runif(1.5e5 * 8), ncol = 8))
  y <- x$V1 + x$V2 + rnorm(1.5e5, sd = 0.01)
  wide <- rpart::rpart(
    y[1:2000] + rowSums(x[1:2000, ]) ~ ., x[1:2000, ],
    cp = 0, maxsurrogate = 0, xval = 0
  )
  expect_same_engines(wide, x, y + rowSums(x), times = 9)
  deep <- ranger::ranger(x = x[1], y = y, num.trees = 2, min.node.size = 1, num.threads = 2)
  # With no stored loss, its training rows pass for new ones.
  deep$prediction.error <- NA
  expect_same_engines(deep, x[-1, 1:2], y[-1], times = 2)
})

test_that("any division of rows and trees among threads gives the same result", {
  skip_on_cran()
  skip_if_not_installed("ranger")
  withr::local_seed(1)
  for (rows in c(3, 40, 3000)) {
    x <- data.frame(matrix(rnorm(rows * 30), rows))
    y <- x$X1 + x$X2 * x$X3
    fit <- ranger::ranger(x = x, y = y, num.trees = 4, min.node.size = 1, num.threads = 1)
    fit$prediction.error <- NA
    run <- function(threads) {
      seeded_importance(fit, rbind(x, 0), c(y, 0), engine = "native", threads = threads)
    }
    expected <- run(1)
    expect_gt(max(expected$importance), 0)
    for (threads in c(3, 7, 16)) expect_identical(run(threads), expected)
  }
})

test_that("only a declared refusal, or a reading that differs, gives way to the predict engine", {
  fit <- lm(mpg ~ wt + hp, mtcars)
  honest <- as_sift_model(fit)
  run <- function(predict = honest$predict, read = honest$read) {
    model <- new_sift_model(function(object, data) predict(fit, data), read = function(object, x) {
      read(fit, x)
    })
    attr(permutation_importance(model, mtcars, "mpg"), "header")[["Engine"]]
  }
  expect_identical(run(), "native")
  expect_match(run(predict = function(...) honest$predict(...) * 1.0001), "^predict.*differ")
  expect_match(run(read = function(...) stop_not_native("it is odd")), "^predict.*it is odd")
  error <- expect_error(run(read = function(object, x) object$typo()), class = "featsift_error")
  expect_match(conditionMessage(error$parent), "non-function")
})

test_that("features that a term mixes need the predict engine, unless they move together", {
  fit <- lm(mpg ~ I(hp / wt), mtcars)
  apart <- permutation_importance(fit, mtcars, "mpg")
  expect_identical(attr(apart, "engine"), "predict")
  expect_output(print(apart), "shuffled\\W+apart")
  expect_error(
    permutation_importance(fit, mtcars, "mpg", engine = "native"),
    class = "featsift_error_engine"
  )
  expect_same_engines(fit, mtcars, "mpg", groups = list(ratio = c("hp", "wt")))
})

test_that("a call in a forked child finishes with the same result", {
  skip_on_os("windows")
  skip_on_cran()
  fit <- rpart::rpart(mpg ~ ., mtcars, minsplit = 2)
  run <- function(...) seeded_importance(fit, mtcars, "mpg", threads = 2)
  expected <- run()
  expect_identical(parallel::mclapply(1:2, run, mc.cores = 2), list(expected, expected))
})

test_that("the battery data gives the known answer", {
  skip_if_not_installed("xgboost")
  battery <- read_data("Battery_RUL")
  set.seed(1)
  train <- sample(nrow(battery), 10545)
  x <- as.matrix(battery[names(battery) != "RUL"])
  fit <- xgboost::xgb.train(
    list(nthread = 2), xgboost::xgb.DMatrix(x[train, ], label = battery$RUL[train]), 500
  )
  result <- permutation_importance(
    fit, battery[sample(seq_len(nrow(battery))[-train]), ], "RUL",
    metrics = "mae", engine = "native"
  )
  expect_identical(result$feature[[1]], "Cycle_Index")
  expect_equal(result$importance[[1]], 366, tolerance = 0.05)
  expect_true(all(result$importance[-1] > 0.3 & result$importance[-1] < 10))
})

test_that("an infinite feature whose prediction is finite is scored by predict()", {
  fit <- glm(am ~ wt + hp, binomial, mtcars)
  cars <- mtcars[c("am", "wt", "hp")]
  cars$wt[[5]] <- Inf
  result <- seeded_importance(fit, cars, "am", times = 3, groups = "wt")
  expect_match(attr(result, "header")[["Engine"]], "^predict.*infinite")
  own <- function(data) predict(fit, data, type = "response")
  naive <- naive_permuted(own, cars, cars$am, "wt", observed_orders(1, 32, 3), "mse")
  expect_equal(result$permuted, mean(naive))
})

test_that("the exponential and logistic links match R's over the whole range", {
  values <- c(seq(-760, 720, length.out = 4001), -1e-9, 0, Inf, -Inf, NaN)
  links <- list(exp = exp, logistic = function(x) 1 / (1 + exp(-x)))
  for (link in names(links)) {
    model <- native_linear(native_design(list(values), 1), native_output(0, link = link), 1)
    handle <- cpp_native_new(model, length(values), list(), numeric(), 1L)
    ours <- drop(cpp_native_predict(handle, integer(), integer(), integer(), 1L))
    theirs <- links[[link]](values)
    is_plain <- is.finite(theirs) & theirs > 0
    expect_lt(max(abs(ours / theirs - 1)[is_plain]), 1e-15)
    expect_identical(ours[!is_plain], theirs[!is_plain])
  }
})
