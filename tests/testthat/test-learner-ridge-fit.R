ridge_fit <- function(x, y, weights = NULL, ...) {
  fit_learner(as_learner(learner_ridge(...)), x, y, weights)$object
}

test_that("one fit equals the normal equations, tall or wide", {
  withr::local_seed(1)
  for (rows in c(15, 120)) {
    x <- awkward_table(rows + 9)
    y <- x$normal + stats::rnorm(rows + 9)
    classes <- cut(rank(y), 3)
    own <- seq_len(rows)
    for (standardize in c(TRUE, FALSE)) {
      ours <- function(y) {
        predict_ridge(ridge_fit(x[own, ], y[own], penalty = 3, standardize = standardize), x)
      }
      naive <- function(y) naive_ridge(3, standardize)(x[own, ], y[own])(x)
      expect_equal(ours(y), naive(y), tolerance = 1e-6)
      expect_equal(max.col(ours(classes)), as.integer(naive(classes)))
      expect_equal(rowSums(ours(classes)), rep(1, rows + 9))
    }
  }
})

test_that("weights match repeated rows, and sparse storage changes nothing", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  for (columns in c(5, 70)) {
    x <- matrix(stats::rpois(30 * columns, 0.7), 30)
    y <- x[, 1] + stats::rnorm(30)
    x[3, 1] <- NA
    counts <- rep(1:3, 10)
    # Weights are scaled to a mean of 1, which halves these.
    expected <- naive_ridge(2)(x[rep(1:30, counts), ], rep(y, counts))(x)
    expect_equal(predict_ridge(ridge_fit(x, y, counts, penalty = 1), x), expected)
    sparse <- as_sparse(x)
    expect_equal(predict_ridge(ridge_fit(sparse, y, counts, penalty = 1), sparse), expected)
  }
})

test_that("the penalty is the best by generalised cross-validation", {
  withr::local_seed(3)
  for (columns in c(20, 90)) {
    for (noise in c(0.1, 2, 20)) {
      x <- matrix(stats::rnorm(50 * columns), 50) + stats::rnorm(50)
      y <- rowMeans(x) + x[, 1] + stats::rnorm(50, sd = noise)
      kernel <- tcrossprod(scale(x)) * 50 / 49
      errors <- vapply(ridge_fit_penalties, function(penalty) {
        hat <- kernel %*% solve(kernel + diag(penalty, 50)) + 1 / 50
        sum((y - hat %*% y)^2) / (50 - sum(diag(hat)))^2
      }, numeric(1))
      expect_equal(ridge_fit(x, y, penalty = NULL)$penalty, ridge_fit_penalties[which.min(errors)])
    }
  }
})

test_that("a factor with many levels is learnt if it matters, and ignored if not", {
  withr::local_seed(4)
  x <- data.frame(real = factor(sample(400, 3000, TRUE)), noise = factor(sample(900, 3000, TRUE)))
  effect <- stats::rnorm(400)[x$real]
  y <- effect + stats::rnorm(3000, sd = 0.5)
  error <- function(columns) {
    fit <- ridge_fit(x[1:2400, columns, drop = FALSE], y[1:2400])
    mean((predict_ridge(fit, x[-(1:2400), ]) - effect[-(1:2400)])^2)
  }
  expect_lt(error(1:2), 0.08)
  expect_equal(error(2), mean((effect[-(1:2400)] - mean(y[1:2400]))^2), tolerance = 0.02)
})

test_that("new rows are read by name and label, and a new level counts as missing", {
  x <- data.frame(kind = rep(c("a", "b"), 16), wt = mtcars$wt)
  fit <- ridge_fit(x, mtcars$mpg)
  expect_equal(
    predict_ridge(fit, data.frame(wt = 3, kind = factor(c("b", "new"), c("new", "b")))),
    predict_ridge(fit, data.frame(kind = c("b", NA), wt = 3))
  )
  x$wt[[1]] <- Inf
  expect_error(ridge_fit(x, mtcars$mpg), "wt", class = "featsift_error_infinite")
})

test_that("class probabilities are the shares of the positive predictions", {
  scores <- rbind(c(0.5, 0.75, -0.25), c(0.5, 0.6, -0.1))
  shares <- cpp_apply_link(scores, ridge_link)
  expect_equal(shares, pmax(scores, 0) / c(1.25, 1.1), tolerance = 1e-5)
  expect_lt(shares[1, 3], shares[2, 3])
})

test_that("the native engine reads a fit on any table, with gaps and new levels", {
  skip_if_not_installed("Matrix")
  withr::local_seed(5)
  frame <- awkward_table(150)
  frame$block <- cbind(stats::rnorm(150), stats::runif(150))
  frame$kind <- c(sample(c("a", "b", "c", NA), 149, TRUE), "new")
  frame$many <- factor(sample(80, 150, TRUE))
  counts <- replace(matrix(stats::rpois(900, 0.7), 150), sample(900, 30), NA)
  y <- frame$normal + (frame$kind %in% "a") + rowSums(counts, na.rm = TRUE)
  for (x in list(frame, counts, Matrix::Matrix(counts, sparse = TRUE))) {
    for (outcome in list(y, cut(rank(y), 2), cut(rank(y), 3))) {
      fit <- ridge_fit(x[1:100, ], outcome[1:100], penalty = 20)
      shown <- if (is.data.frame(x)) rev(x) else x
      suppressMessages(expect_engines_agree(fit, shown, outcome, times = 3, tolerance = 1e-6))
    }
  }
})
