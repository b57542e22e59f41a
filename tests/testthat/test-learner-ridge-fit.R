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
      # The log odds of two classes are a rising line in the difference of their scores.
      log_odds <- log(ours(classes)[, 3] / ours(classes)[, 1])
      expect_equal(cor(log_odds, naive(c(-1, 0, 1)[classes])), 1)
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

test_that("probabilities are Platt's scaling of the scores that each row gets when left out", {
  withr::local_seed(6)
  for (columns in c(4, 70)) {
    x <- matrix(stats::rnorm(40 * columns), 40) + stats::rnorm(40)
    event <- as.numeric(rowMeans(x) + stats::rnorm(40, sd = 0.5) > 0.5)
    scores <- function(rows) naive_ridge(5, FALSE)(x[rows, ], event[rows])(x) - mean(event[rows])
    left_out <- vapply(1:40, function(row) scores(-row)[[row]], numeric(1))
    target <- ifelse(event == 1, 1 - 0.5 / (sum(event) + 1), 0.5 / (sum(1 - event) + 1))
    platt <- stats::coef(stats::glm(target ~ left_out, stats::quasibinomial()))
    fit <- ridge_fit(x, factor(event), penalty = 5, standardize = FALSE)
    expected <- stats::plogis(platt[[1]] + platt[[2]] * scores(1:40))
    # With fewer columns than rows, each row is given the mean leverage.
    expect_equal(predict_ridge(fit, x)[, 2], expected, tolerance = if (columns > 40) 1e-4 else 0.03)
  }
})

test_that("probabilities are near the true ones: sharp, rare, of many classes, or of noise", {
  withr::local_seed(7)
  x <- matrix(stats::rnorm(6000 * 3), 6000)
  logits <- list(
    sharp = cbind(0, 8 * x[, 1]), rare = cbind(0, 1.5 * x[, 1] - 4), many = 3 * x, noise = 0 * x
  )
  for (name in names(logits)) {
    truth <- exp(logits[[name]]) / rowSums(exp(logits[[name]]))
    y <- factor(max.col(log(truth) - log(stats::rexp(length(truth))), "first"))
    found <- predict_ridge(ridge_fit(x, y), x)
    expect_lt(mean(abs(found - truth)), 0.015, label = name)
  }
  # Wide noise can be fitted perfectly, but not once a row is left out.
  wide <- matrix(stats::rnorm(120 * 500), 120)
  found <- predict_ridge(ridge_fit(wide[1:60, ], gl(2, 30)), wide[-(1:60), ])
  expect_lt(mean(abs(found - 0.5)), 0.15)
  one_class <- ridge_fit(x, factor(rep("a", 6000), c("a", "b")))
  expect_gt(min(predict_ridge(one_class, x)[, "a"]), 0.999)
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
