test_that("planted features are found, and the top of the full ranking is selected", {
  withr::local_seed(1)
  x <- matrix(stats::rnorm(300 * 40), 300)
  y <- x[, 7] + x[, 21] - x[, 33] + stats::rnorm(300, sd = 0.3)
  result <- select_hybrid(x, y, rule = "one_se")
  expect_named(result, c("feature", "score", "rank", "selected"))
  expect_setequal(selected_features(result), c(7, 21, 33))
  expect_equal(result$score, sort(abs(stats::cor(x, y)[, 1]), decreasing = TRUE))
  expect_named(hybrid_path(result), c("size", "metric", "estimate", "std_error", "chosen"))
  expect_identical(hybrid_path(result)$size, 1:40)
  expect_output(print(result), "Validation: +rmse [0-9.]+ in 5 folds")
})

test_that("on wide noise the curve stays at chance, unless the ranking saw the held-out rows", {
  withr::local_seed(2)
  curves <- replicate(4, {
    x <- matrix(stats::rnorm(60 * 2000), 60)
    y <- rep(c("a", "b"), 30)
    accuracy <- function(...) {
      mean(hybrid_path(select_hybrid(x, y, ..., metric = "accuracy"))$estimate[20:500])
    }
    expect_message(leaky <- accuracy(ranking = select_distance(x, y)), "too good")
    c(honest = accuracy(), leaky = leaky)
  })
  expect_lt(abs(mean(curves["honest", ]) - 0.5), 0.08)
  expect_gt(mean(curves["leaky", ]), 0.85)
})

test_that("a flat curve gives the smallest size", {
  x <- cbind(a = rep(c(0, 9), 10), b = rep(c(1, 5), 10), c = 2)
  expect_equal(selected_features(select_hybrid(x, rep(c("p", "q"), 10))), "a")
  expect_equal(selected_features(select_hybrid(matrix(2, 20, 3), 1:20)), integer())
})

test_that("one feature works, and the outcome's coding changes nothing", {
  run <- function(y, ...) withr::with_seed(1, select_hybrid(mtcars[c("wt", "qsec")], y, ...))
  expected <- run(factor(mtcars$am))
  expect_equal(run(mtcars$am == 1), expected)
  expect_equal(run(ordered(mtcars$am, c(2, 1, 0))), expected)
  expect_equal(run(mtcars$am, metric = "brier"), expected)
  expect_equal(selected_features(select_hybrid(mpg ~ wt, data = mtcars)), "wt")
})

test_that("rows with no outcome and ID columns take no part", {
  x <- cbind(id = rownames(mtcars), mtcars)
  x$mpg[c(2, 20)] <- NA
  result <- suppressMessages(select_hybrid(x, "mpg", folds = list(1:10, 11:21)))
  expected <- select_hybrid(mtcars[-c(2, 20), ], "mpg", folds = list(1:9, 10:19))
  expect_equal(hybrid_path(result), hybrid_path(expected))
  expect_equal(result$feature, c(expected$feature, "id"))
})

test_that("a yardstick metric equals the built-in one", {
  skip_if_not_installed("yardstick")
  run <- function(metric) {
    withr::with_seed(1, hybrid_path(select_hybrid(iris, "Species", metric = metric)))
  }
  expect_equal(run(yardstick::accuracy), run("accuracy"))
})

test_that("a refitted learner gets a grid of sizes", {
  expect_identical(hybrid_sizes(NULL, 25L, FALSE), 1:25)
  grid <- hybrid_sizes(NULL, 5000L, FALSE)
  expect_lte(length(grid), 25)
  expect_equal(range(grid), c(1, 5000))
  expect_identical(hybrid_sizes(c(3, 1, 3), 5L, TRUE), c(1L, 3L))
})

test_that("bad arguments are refused by name", {
  run <- function(...) select_hybrid(mtcars, "mpg", ...)
  expect_error(run(sizes = 11), "sizes", class = "featsift_error_argument")
  expect_error(run(rule = "1se"), "rule", class = "featsift_error_argument")
  expect_error(run(fold = 3), "fold", class = "featsift_error_argument")
  expect_error(run(metric = "rsme"), "rsme", class = "featsift_error_metric")
  expect_error(run(metric = c("rmse", "mae")), "one metric", class = "featsift_error_metric")
  expect_error(run(metric = "accuracy"), "continuous", class = "featsift_error_outcome")
  expect_error(run(rule = "one_se", folds = list(1:9)), class = "featsift_error_folds")
  mtcars$wt[[1]] <- Inf
  expect_error(run(ranking = function(x, y) 1:10), "wt", class = "featsift_error_infinite")
})

test_that("the header sets the score beside a constant guess, and counts the tries", {
  result <- select_hybrid(mtcars, "mpg", folds = list(1:8))
  guess <- sqrt(mean((mtcars$mpg[1:8] - mean(mtcars$mpg[-(1:8)]))^2))
  expect_match(attr(result, "header")[["Validation"]], paste("guess", signif(guess, 4)))
  expect_match(attr(result, "header")[["Caution"]], "best of 50 tries")
})

test_that("a class of 3% keeps its real features", {
  withr::local_seed(3)
  kept <- replicate(10, {
    x <- matrix(stats::rnorm(3000 * 20), 3000)
    y <- stats::runif(3000) < stats::plogis(-4.8 + 0.8 * rowSums(x[, 1:5]))
    selected_features(select_hybrid(x, y))
  }, simplify = FALSE)
  expect_gte(mean(vapply(kept, function(own) all(1:5 %in% own), logical(1))), 0.9)
  expect_lt(mean(lengths(kept)), 7)
})

test_that("kept features come first in every fold, and are always selected", {
  x <- cbind(mtcars[c("wt", "qsec", "hp")], one = 1)
  seen <- list()
  spy <- function(x, y) {
    seen[[length(seen) + 1]] <<- names(x)
    function(new_data) rep(mean(y), nrow(new_data))
  }
  result <- select_hybrid(x, mtcars$mpg, keep = c("one", "qsec"), learner = spy, folds = list(1:8))
  expect_equal(selected_features(result), c("one", "qsec"))
  expect_equal(seen, lapply(2:4, utils::head, x = c("one", "qsec", "wt", "hp")))
  raised <- select_hybrid(x, mtcars$mpg, keep = names(x)[1:2], sizes = 1:3)
  expect_equal(hybrid_path(raised)$size, 2:3)
  expect_error(select_hybrid(mtcars, "mpg", keep = "mpg"), "keep", class = "featsift_error_names")
})

test_that("with subjects, features that only identify them look useless", {
  withr::local_seed(4)
  patient <- rep(1:30, each = 10)
  x <- data.frame(patient, matrix(stats::rnorm(30 * 40), 30)[patient, ])
  y <- stats::rnorm(30)[patient] + stats::rnorm(300, sd = 0.001)
  best <- function(...) min(hybrid_path(select_hybrid(...))$estimate) / stats::sd(y)
  expect_warning(expect_lt(best(x[-1], y), 0.1), "subjects")
  expect_gt(best(x, y, subjects = "patient"), 0.7)
  expect_false("patient" %in% select_hybrid(x, y, subjects = "patient")$feature)
})

test_that("rows in time order are validated in stretches, and a series must be declared", {
  withr::local_seed(1)
  series <- function() c(stats::arima.sim(list(ar = 0.95), 300))
  data <- data.frame(a = series(), b = series(), y = series(), day = 1:300)
  result <- select_hybrid(data, "y", time_index = "day", folds = 3)
  stretches <- split(1:300, rep(1:3, each = 100))
  expect_warning(listed <- select_hybrid(data[1:3], "y", folds = stretches), "time_index")
  expect_equal(hybrid_path(result), hybrid_path(listed))
  expect_warning(cv_selection(data[1:3], "y", repeats = 1), class = "featsift_warning_dependence")
})
