declared <- withr::with_seed(1, {
  answer <- sample(5, 80, TRUE) + 0
  data.frame(answer, b = stats::rnorm(80), y = answer + stats::rnorm(80))
})
linear <- function(x, y, weights = NULL) stats::lm(y ~ ., cbind(x, y), weights = weights)

test_that("SPSS's missing codes are missing values for learners, models and formulas", {
  skip_if_not_installed("haven")
  plain <- coded <- declared
  plain$answer[1:8] <- NA
  coded$answer <- haven::labelled_spss(replace(declared$answer, 1:8, 99), na_values = 99)
  fit <- stats::lm(y ~ ., plain)
  verbs <- list(
    function(data) cv_importance(linear, data, "y", folds = 2, times = 2)$importance,
    function(data) permutation_importance(fit, data, "y", times = 2)$importance,
    function(data) select_variance(~ as.vector(answer), data = data)$score
  )
  for (verb in verbs) {
    run <- function(data) quietly(withr::with_seed(1, verb(data)))
    expect_equal(run(coded), run(plain))
  }
  expect_equal(stack_rows(declared, coded)$answer[81:89], plain$answer[1:9], ignore_attr = TRUE)
  expect_equal(vctrs::vec_data(coded$answer)[[1]], 99)
})

test_that("a column of case weights is no feature, and only frequencies count in the metric", {
  skip_if_not_installed("hardhat")
  counts <- rep(c(1L, 9L), 40)
  fit <- stats::lm(y ~ ., declared)
  squares <- stats::residuals(fit)^2
  kinds <- list(hardhat::frequency_weights(counts), hardhat::importance_weights(counts))
  expected <- c(stats::weighted.mean(squares, counts), mean(squares))
  for (kind in 1:2) {
    data <- replace(declared, "w", kinds[kind])
    result <- permutation_importance(fit, data, "y", metrics = "mse", times = 1)
    expect_setequal(result$feature, c("answer", "b"))
    expect_equal(result$baseline[[1]], expected[[kind]])
    expect_identical(sift_data(y ~ b, NULL, data)$fit_weights, kinds[[kind]])
    expect_setequal(select_variance(y ~ ., data = data)$feature, c("answer", "b"))
    expect_setequal(unlist(cluster_features(data)), names(declared))
  }
  expect_error(select_variance(cbind(data, v = kinds[[1]])), class = "featsift_error_data")
})

test_that("a copy of the outcome is found inside several inputs", {
  seen <- NULL
  learner <- function(x, y) {
    seen <<- lapply(x, colnames)
    function(new_data) new_data$table$answer
  }
  inputs <- list(table = declared, extra = declared$b, again = declared$y)
  expect_message(cv_importance(learner, inputs, declared$y, folds = 2, times = 1), "outcome")
  expect_equal(seen, list(table = c("answer", "b"), extra = NULL))
})

test_that("a learner gets 64-bit integers as numbers", {
  skip_if_not_installed("bit64")
  wide <- replace(declared, "answer", list(bit64::as.integer64(declared$answer)))
  run <- function(data) withr::with_seed(1, cv_importance(linear, data, "y", folds = 2))
  expect_equal(run(wide), run(declared))
})
