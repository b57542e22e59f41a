test_that("standard errors are those of the jackknife, by rows, subjects and small strata", {
  toy <- toy_problem(60)
  subjects <- rep(1:20, rep(c(1, 2, 6, 3), 5))
  designs <- list(
    list(), list(subjects = subjects), list(strata = rep(1:30, 2)),
    list(weights = 0.5 + toy$w, subjects = subjects)
  )
  for (design in designs) {
    for (metric in c("rmse", "mae", "r2")) {
      run <- function(rows) {
        permutation_importance(
          toy$numbers, toy$x[rows, ], toy$y[rows],
          predict_fn = call_it, metrics = metric, times = Inf, groups = "a",
          weights = design$weights[rows], subjects = design$subjects[rows],
          strata = design$strata[rows]
        )
      }
      units <- design$subjects %||% design$strata %||% 1:60
      expect_equal(
        run(1:60)$std_error,
        naive_jackknife(function(rows) run(rows)$importance, units),
        tolerance = 0.1
      )
    }
  }
})

test_that("metrics that are no mean over rows have the standard error of their own jackknife", {
  skip_if_not_installed("survival")
  toy <- toy_problem(120)
  cases <- list(
    list(toy$predict_two, toy$two, c("roc_auc", "pr_auc", "balanced_accuracy")),
    list(toy$predict_three, toy$three, c("roc_auc", "pr_auc", "balanced_accuracy")),
    list(toy$numbers, survival::Surv(round(exp(-toy$y / 3), 1), toy$w > 0.6), "concordance")
  )
  for (case in cases) {
    for (metric in case[[3]]) {
      # In strata of two the shuffle is fixed, so leaving a pair out changes nothing else.
      run <- function(rows) {
        permutation_importance(
          case[[1]], toy$x[rows, ], case[[2]][rows],
          predict_fn = call_it, metrics = metric, times = 1, groups = "a",
          strata = rep(1:60, 2)[rows]
        )
      }
      expect_equal(
        run(1:120)$std_error,
        naive_jackknife(function(rows) run(rows)$importance, rep(1:60, 2)),
        tolerance = 0.06
      )
    }
  }
})

test_that("a custom metric's interval is that of the same built-in one", {
  toy <- toy_problem(400)
  mse <- custom_metric(function(truth, estimate) mean((truth - estimate)^2), "own")
  sse <- custom_metric(function(truth, estimate) sum((truth - estimate)^2), "sum")
  run <- function(...) {
    seeded_importance(toy$numbers, toy$x, toy$y, predict_fn = call_it, groups = "a", ...)
  }
  subjects <- rep(1:20, 20)
  result <- run(metrics = list("mse", mse, sse), subjects = subjects)
  errors <- result$std_error
  expect_equal(errors[[2]], errors[[1]], tolerance = 0.15)
  expect_equal(errors[[3]], 400 * errors[[1]], tolerance = 0.3)
  expect_equal(result$importance, run(metrics = list("mse", mse, sse))$importance)
})

test_that("the p-value is the level at which the interval reaches 0, also where it is skewed", {
  toy <- toy_problem(120)
  skews <- vapply(1:8, function(seed) {
    run <- function(...) {
      seeded_importance(
        toy$numbers, toy$x, toy$y, ...,
        predict_fn = call_it, groups = "b", subjects = (1:120 * seed) %% 17, seed = seed
      )
    }
    result <- run()
    expect_equal(run(conf_level = 1 - 2 * result$p_value)$conf_low, 0)
    sign(result$conf_low + result$conf_high - 2 * result$importance)
  }, numeric(1))
  expect_setequal(skews, c(-1, 1))
})

test_that("intervals by subject cover the truth, where those by row do not", {
  withr::local_seed(1)
  covered <- replicate(150, {
    subject <- rep(1:40, 15)
    x <- data.frame(a = rnorm(40)[subject])
    y <- x$a + rnorm(40)[subject] + rnorm(600, sd = 0.1)
    vapply(list(subject, NULL), function(subjects) {
      result <- suppressWarnings(permutation_importance(
        function(data) data$a, x, y,
        predict_fn = call_it, metrics = "mse", subjects = subjects, times = 3
      ))
      result$conf_low < 2 && 2 < result$conf_high
    }, logical(1))
  })
  expect_gt(mean(covered[1, ]), 0.87)
  expect_lt(mean(covered[2, ]), 0.6)
})

test_that("selected_features() holds the false discovery rate, also after rows were filtered", {
  withr::local_seed(1)
  x <- data.frame(matrix(rnorm(300 * 41), 300))
  y <- factor(runif(300) < plogis(2 * x$X1))
  model <- function(data) plogis(2 * data$X1 + 0.15 * rowSums(data[-1]))
  for (metric in c("roc_auc", "brier")) {
    result <- permutation_importance(model, x, y, predict_fn = call_it, metrics = metric)
    expect_identical(selected_features(result), "X1")
    passing <- result$feature[p.adjust(result$p_value, "BH") <= 0.6]
    expect_identical(selected_features(result, alpha = 0.6), passing)
    expect_identical(selected_features(result[1:2, ], alpha = 0.2), "X1")
  }
})

test_that("`by` on the outcome splits the receivers, and takes donors from all rows", {
  toy <- toy_problem(90)
  run <- function(...) {
    seeded_importance(toy$predict_three, toy$x, toy$three, predict_fn = call_it, times = 2, ...)
  }
  result <- run(by = toy$three, groups = "a", metrics = c("brier", "roc_auc"))
  expect_identical(result$by, factor(rep(levels(toy$three), 2)))
  loss <- function(order) {
    naive_row_loss("brier", toy$three, toy$predict_three(transform(toy$x, a = a[order])))
  }
  changes <- sapply(observed_orders(1, 90, 2), loss) - loss(1:90)
  expect_equal(result$importance[1:3], as.vector(tapply(rowMeans(changes), toy$three, mean)))
  expect_true(all(is.na(result[4:6, c("importance", "p_value", "baseline")])))
  expect_named(permutation_repeats(result)[1:4], c("feature", "metric", "by", "repeat_id"))
  expect_error(run(by = toy$x), "`by`", class = "featsift_error_argument")
})

test_that("any other `by` gives what a call on each segment gives", {
  toy <- toy_problem(120)
  is_high <- toy$x$a > 0
  run <- function(rows = TRUE, ...) {
    permutation_importance(
      toy$numbers, toy$x[rows, ], toy$y[rows], ...,
      predict_fn = call_it, times = Inf, groups = "a", metrics = c("r2", "mae")
    )
  }
  columns <- c("importance", "std_error", "conf_low", "conf_high", "p_value", "baseline")
  apart <- rbind(run(!is_high), run(is_high))[c(1, 3, 2, 4), columns]
  expect_equal(run(by = is_high)[columns], apart, ignore_attr = TRUE)
  expect_gt(run(by = is_high, reference = toy$x)$importance[[1]], 1.5 * apart$importance[[1]])
})

test_that("an interval needs two rows of the rarer class, and stays within the metric's range", {
  withr::local_seed(1)
  x <- data.frame(a = rnorm(100))
  run <- function(events, metric = "roc_auc") {
    y <- factor(rank(-x$a) <= events)
    chance <- function(model, data) plogis(data$a)
    permutation_importance(NULL, x, y, predict_fn = chance, metrics = metric)
  }
  expect_true(is.na(run(1)$p_value))
  expect_match(attr(run(1), "header")[["Caution"]], "rarer class")
  expect_equal(c(run(2)$conf_low, run(2)$conf_high), c(0, 1))
  expect_identical(is.na(c(run(20, "pr_auc")$p_value, run(40, "pr_auc")$p_value)), c(TRUE, FALSE))
})

test_that("with five events, noise is seldom found and its interval covers 0", {
  withr::local_seed(1)
  results <- do.call(rbind, replicate(200, simplify = FALSE, permutation_importance(
    function(data) plogis(data$z - 4), data.frame(z = rnorm(200)), factor(sample(200) <= 5),
    predict_fn = call_it, metrics = "roc_auc", threads = 1
  )))
  expect_lt(mean(results$p_value < 0.05), 0.07)
  expect_gt(mean(results$conf_low < 0 & results$conf_high > 0), 0.92)
})

test_that("intervals cover the importance for a log-normal outcome", {
  withr::local_seed(1)
  # The shuffle adds twice the variance of the prediction to the squared error.
  truth <- 2 * exp(0.25) * (exp(0.5) - exp(0.25))
  covered <- replicate(200, {
    x <- data.frame(a = rnorm(300))
    result <- permutation_importance(
      function(data) exp(0.5 * data$a + 0.125), x, exp(0.5 * (x$a + rnorm(300))),
      predict_fn = call_it, metrics = "mse", threads = 1
    )
    result$conf_low < truth && truth < result$conf_high
  })
  expect_gte(mean(covered), 0.92)
})
