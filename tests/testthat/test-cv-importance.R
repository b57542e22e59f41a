linear <- function(x, y) lm(y ~ ., cbind(x, y))
seeded_cv <- function(...) withr::with_seed(1, cv_importance(...))
toy <- toy_problem(90)
thirds <- list(1:20, 21:50, 51:90)

test_that("each row is predicted by its own fold's fit, with donors from all rows", {
  fits <- lapply(thirds, function(rows) linear(toy$x[-rows, ], toy$y[-rows]))
  naive <- vapply(sort(names(toy$x)), function(name) {
    rises <- unlist(Map(function(fit, rows) {
      vapply(rows, function(row) {
        mixed <- replace(toy$x[rep(row, 89), ], name, toy$x[-row, name])
        mean((predict(fit, mixed) - toy$y[[row]])^2) - (predict(fit, toy$x[row, ]) - toy$y[[row]])^2
      }, numeric(1))
    }, fits, thirds))
    mean(rises)
  }, numeric(1))
  for (engine in c("predict", "native")) {
    result <- seeded_cv(
      linear, toy$x, toy$y,
      folds = thirds, times = Inf, metrics = "mse", engine = engine
    )
    expect_equal(by_feature(result), naive)
  }
  expect_match(attr(result, "header")[["Rows"]], "^90.*3 folds")
  expect_identical(selected_features(result)[[1]], "a")
})

test_that("dropping refits without each group, down to a constant guess", {
  groups <- list(a = "a", pair = c("b", "c"), all = names(toy$x))
  mae <- custom_metric(function(truth, estimate) mean(abs(truth - estimate)), "own")
  result <- seeded_cv(
    linear, toy$x, toy$y,
    folds = thirds, method = "drop", groups = groups, metrics = list("mae", mae)
  )
  errors <- function(columns) {
    abs(toy$y - unlist(lapply(thirds, function(rows) {
      if (length(columns) == 0) {
        return(rep(quantile(toy$y[-rows], 0.5, type = 1), length(rows)))
      }
      predict(linear(toy$x[-rows, columns, drop = FALSE], toy$y[-rows]), toy$x[rows, ])
    })))
  }
  rises <- sapply(groups, function(gone) errors(setdiff(names(toy$x), gone)) - errors(1:4))
  ours <- result[result$metric == "mae", ]
  expect_equal(by_feature(ours), colMeans(rises)[c("a", "all", "pair")])
  expect_equal(result$importance[4:6], ours$importance)
  errors <- unname(sqrt(2 / 90) * apply(rises, 2, sd)[ours$feature])
  expect_equal(ours$std_error, errors, tolerance = 0.01)
  expect_equal(ours$conf_high - ours$importance, qt(0.975, 89) * errors, tolerance = 0.1)
  each <- seeded_cv(linear, toy$x, toy$y, folds = thirds, method = "drop")
  expect_lt(min(each$importance), 0)
  expect_true(all(each$conf_high > each$importance + each$std_error))
})

test_that("what a learner gains from any column is no evidence for a dropped one", {
  # This model is better the more columns it has, whatever they hold.
  wider <- function(x, y) {
    slope <- 1 - 1 / ncol(x)
    function(data) if (is.null(data$a)) numeric(nrow(data)) else slope * data$a
  }
  result <- seeded_cv(wider, toy$x, 3 * toy$x$a + toy$w, method = "drop") |> suppressWarnings()
  expect_true(all(result$importance > 3 * result$std_error))
  expect_identical(selected_features(result), "a")
})

test_that("the p-value is the level at which the interval reaches 0", {
  run <- function(...) seeded_cv(linear, toy$x, toy$y, ...)
  result <- run()
  rows <- which(result$p_value < 0.5 & result$p_value > 1e-9)
  expect_gt(length(rows), 0)
  for (row in rows) {
    expect_equal(run(conf_level = 1 - 2 * result$p_value[[row]])$conf_low[[row]], 0)
  }
})

test_that("holding rows out again does not narrow an interval", {
  error <- function(...) seeded_cv(linear, toy$x, toy$y, groups = "a", ...)$std_error
  expect_equal(error(repeats = 6), error(), tolerance = 0.2)
})

test_that("a column that no model uses is exactly 0", {
  for (engine in c("native", "predict")) {
    result <- seeded_cv(function(x, y) lm(y ~ a, x), toy$x, toy$y, groups = "b", engine = engine)
    expect_identical(
      unlist(result[c("importance", "conf_low", "conf_high")], use.names = FALSE), c(0, 0, 0)
    )
  }
})

test_that("subjects stay whole, and neither they nor the outcome reach the learner", {
  x <- cbind(toy$x, patient = rep(1:30, 3), copy = toy$y)
  seen <- list()
  watch <- function(x, y) {
    seen[[length(seen) + 1]] <<- x
    linear(x, y)
  }
  expect_message(result <- seeded_cv(watch, x, toy$y, subjects = "patient"), "copy")
  expect_setequal(result$feature, names(toy$x))
  for (training in seen) {
    expect_named(training, names(toy$x))
    expect_true(all(table(x$patient[x$a %in% training$a]) == 3))
  }
  expect_match(attr(result, "header")[["Rows"]], "30 subjects")
})

test_that("a fixed model has the same importance from two folds to leave-one-out", {
  withr::local_seed(1)
  site <- rep(1:10, 9)
  x <- data.frame(a = rnorm(10)[site], b = toy$x$b)
  y <- x$a + x$b + rnorm(90)
  fixed <- function(x, y) function(data) data$a + data$b
  run <- function(...) {
    cv_importance(fixed, x, y, ..., times = Inf, metrics = c("rmse", "r2"))$importance
  }
  expected <- permutation_importance(
    fixed(), x, y,
    predict_fn = call_it, times = Inf, metrics = c("rmse", "r2")
  )
  expect_equal(run(folds = 2), expected$importance)
  expect_equal(run(folds = 90), expected$importance)
  expect_equal(run(folds = 10, subjects = site), expected$importance)
})

test_that("a fold may lack a class, and a fit that fails names its fold", {
  y <- factor(seq_len(90) %in% order(-toy$y)[1:3])
  logistic <- function(x, y) suppressWarnings(glm(y ~ a, binomial, cbind(x, y)))
  result <- seeded_cv(logistic, toy$x, y, metrics = c("brier", "roc_auc"), groups = "a")
  expect_false(anyNA(result$conf_high))
  failing <- function(x, y) if (nrow(x) == 60) rlang::abort("no", "own_error") else linear(x, y)
  error <- expect_error(
    seeded_cv(failing, toy$x, toy$y, folds = thirds), "fold 2",
    class = "featsift_error_learner"
  )
  expect_s3_class(error$parent, "own_error")
})

test_that("parsnip models, workflows and mlr3 learners give what the same function does", {
  skip_if_not_installed("workflows")
  skip_if_not_installed("rsample")
  skip_if_not_installed("mlr3learners")
  data <- data.frame(toy$x, `the kind` = toy$strata, y = toy$y, check.names = FALSE)
  folds <- withr::with_seed(1, rsample::vfold_cv(data, 3))
  recipe <- recipes::step_normalize(recipes::recipe(y ~ ., data), "a")
  flow <- workflows::workflow(recipe, parsnip::linear_reg())
  for (method in c("permute", "drop")) {
    run <- function(...) seeded_cv(..., folds = folds, method = method, times = Inf)
    expected <- run(linear, data, "y")
    results <- list(
      run(parsnip::linear_reg(), data, "y"), run(mlr3learners::LearnerRegrLM$new(), y = "y"),
      run(flow)
    )
    for (result in results) expect_equal(result, expected)
  }
})

test_that("workers give the serial result", {
  skip_on_cran()
  skip_if_not_installed("future")
  jittered <- function(x, y) lm(y ~ ., cbind(x, y = y + rnorm(length(y))))
  run <- function() {
    lapply(c("permute", "drop"), function(how) seeded_cv(jittered, toy$x, toy$y, method = how))
  }
  serial <- run()
  local_workers()
  expect_equal(run(), serial)
})

test_that("intervals cover a learner's mean importance, and noise is seldom selected", {
  withr::local_seed(1)
  results <- replicate(60, simplify = FALSE, {
    x <- data.frame(strong = rnorm(200), weak = rnorm(200), noise = rnorm(200))
    cv_importance(linear, x, x$strong + 0.2 * x$weak + rnorm(200), metrics = "mse", times = 3)
  })
  results <- do.call(rbind, results)
  # A linear model's importance is twice the product of its coefficient and the true one.
  truth <- c(strong = 2, weak = 0.08, noise = 0)[results$feature]
  covered <- results$conf_low < truth & truth < results$conf_high
  expect_gt(min(tapply(covered, results$feature, mean)), 0.85)
  expect_lt(mean(results$p_value[results$feature == "noise"] < 0.05), 0.07)
})

test_that("the lower end is the importance that least squares' own variance would just reject", {
  # With the estimate c (X - m) and the variance c^2 X, doubled, an importance L has the variance
  # 2 c (L + c m). Without the coefficients, the estimate is c (X / 2 - m).
  for (refits in c(FALSE, TRUE)) {
    estimates <- list(
      changes = cbind(400 / (1 + refits) - 19), permuted = cbind(0), variance = 400, third = 0,
      df = Inf, lowest = -Inf, highest = Inf, chance = 0.5, crowding = 1
    )
    found <- infer_importance(estimates, 0.95, refits)
    variance <- 2 * (1 + refits) * (found$conf_low + 19)
    expect_equal((found$importance - found$conf_low) / sqrt(variance), qnorm(0.975))
  }
})

test_that("a weak feature is mostly found, and a noise factor seldom", {
  withr::local_seed(1)
  found <- replicate(80, {
    x <- data.frame(weak = rnorm(200), noise = gl(20, 10))
    result <- cv_importance(linear, x, 0.25 * x$weak + rnorm(200), times = 5, threads = 1)
    by_feature(result, "p_value") < 0.05
  })
  expect_gt(mean(found["weak", ]), 0.65)
  expect_lt(mean(found["noise", ]), 0.08)
})
