unpenalised <- importance_glm(penalty = 1e-9)

test_that("with almost no penalty the scores are the coefficients of glm() and lm()", {
  set.seed(1)
  x <- noise_matrix(300, 5) %*% (diag(c(1, 10, 100, 0.1, 1)) + 0.3) + 1e6
  signal <- drop(scale(x) %*% c(1, -1, 0.5, 0, 0)) + rlogis(300)
  for (weights in list(rep(1, 300), sample(5, 300, TRUE))) {
    z <- standardise_columns(x, weights)
    logistic <- glm(signal > 0 ~ z, family = binomial(), weights = weights)
    expect_equal(
      score_once(unpenalised, x, signal > 0, weights), abs(unname(coef(logistic)[-1])),
      tolerance = 1e-5
    )
    linear <- lm(50 * signal ~ z, weights = weights)
    expect_equal(
      score_once(unpenalised, x, 50 * signal, weights), abs(unname(coef(linear)[-1])),
      tolerance = 1e-6
    )
  }
})

test_that("the linear fit is the ridge solution, also with more columns than rows", {
  set.seed(2)
  for (columns in c(1, 8, 200)) {
    x <- noise_matrix(40, columns)
    x[, columns] <- x[, 1]
    y <- x[, 1] + rnorm(40)
    z <- standardise_columns(x)
    expected <- solve(crossprod(z) + 3 * diag(columns), crossprod(z, y))
    expect_equal(score_once(importance_glm(penalty = 3), x, y), abs(c(expected)), tolerance = 1e-6)
  }
})

test_that("classifiers match glmnet, on separable and wide data too", {
  skip_if_not_installed("glmnet")
  set.seed(3)
  for (columns in c(4, 150)) {
    x <- noise_matrix(60, columns)
    for (classes in 2:3) {
      y <- cut(rank(x[, 1]), classes)
      fit <- suppressWarnings(glmnet::glmnet(
        x = standardise_columns(x), y = y, family = c("binomial", "multinomial")[classes - 1],
        alpha = 0, lambda = c(100, 10, 1) / 60, standardize = FALSE, thresh = 1e-14, maxit = 1e7
      ))
      betas <- if (classes == 2) list(fit$beta) else fit$beta
      expected <- sqrt(rowSums(sapply(betas, function(beta) unname(beta[, 3]))^2))
      expect_equal(score_once(importance_glm(), x, y), expected, tolerance = 1e-4)
    }
  }
})

test_that("separable classes give finite scores under any penalty", {
  set.seed(4)
  x <- noise_matrix(100, 3)
  for (penalty in c(1e-12, 1, 1e12)) {
    scores <- score_once(importance_glm(penalty = penalty), x, x[, 2] > 0)
    expect_true(all(is.finite(scores)))
    expect_identical(which.max(scores), 2L)
  }
})

test_that("a factor is one feature, scored by the spread of its effect", {
  set.seed(5)
  x <- data.frame(a = rnorm(400), f = sample(c(letters[1:4], NA), 400, TRUE, prob = 1:5))
  y <- x$a + x$f %in% c("b", NA) + rnorm(400)
  effect <- predict(lm(y ~ a + addNA(f), data = x), type = "terms")[, 2]
  expect_equal(score_once(unpenalised, x, y)[[2]], sqrt(mean(effect^2) / 4), tolerance = 1e-6)

  x$f <- x$f %in% "b"
  as_text <- transform(x, f = ifelse(f, "u", "v"))
  expect_equal(
    score_once(importance_glm(), as_text, y > 0), score_once(importance_glm(), x, y > 0),
    tolerance = 1e-6
  )
})

test_that("missing numbers are set to the mean, and constant columns score 0", {
  set.seed(6)
  x <- data.frame(noise_matrix(100, 2), constant = -0.13725701, empty = NA_real_, text = "same")
  y <- x$x1 + rnorm(100)
  x$x1[1:10] <- NA
  filled <- x
  filled$x1[1:10] <- mean(x$x1, na.rm = TRUE)
  scores <- score_once(importance_glm(), x, y)
  expect_equal(scores, score_once(importance_glm(), filled, y))
  expect_gt(scores[[1]], 0.5)
  expect_identical(scores[3:5], c(0, 0, 0))
})

test_that("shadows are the same as a custom function gets, for any thread count", {
  set.seed(7)
  x <- data.frame(noise_matrix(2500, 2), f = sample(letters, 2500, TRUE))
  y <- cut(x$x1 + rnorm(2500), 3)
  scores <- score_once(importance_glm(), x, y, shadowed = c(1:3, 1:2))
  expanded <- add_shadows(x, new_round(1:3, c(1:3, 1:2), 1, 1L))
  expect_equal(scores, score_once(importance_glm(), expanded, y))
  expect_identical(score_once(importance_glm(), x, y, shadowed = c(1:3, 1:2), threads = 1L), scores)

  round <- new_round(1:3, c(1:3, 1:3), 1, 1L, cbind(sample(2500), sample(2500, replace = TRUE)))
  scores <- prepare_source(importance_glm(), selector_data(x, y), 2L)(round, NULL)
  expect_equal(scores, score_once(importance_glm(), add_shadows(x, round), y))
})

test_that("the robot's three faulty sensors are confirmed in nearly every seed", {
  confirmed <- sapply(1:40, function(seed) {
    set.seed(seed)
    data <- robot_sensors()
    result <- select_boruta(
      data$x, data$y,
      importance = importance_glm(), rounds = 20, adjust = "none", sequential = FALSE
    )
    colnames(data$x) %in% selected_features(result)
  })
  expect_gte(min(rowMeans(confirmed)[c(1, 3, 6)]), 0.95)
  expect_lt(mean(confirmed[-c(1, 3, 6), ]), 0.08)
})

test_that("bad settings, infinite values and oversized jobs are refused", {
  expect_error(importance_glm(penalty = 0), "penalty", class = "featsift_error_argument")
  expect_error(importance_glm(lambda = 1), "lambda", class = "featsift_error_argument")
  x <- data.frame(a = 1:9, `{b}` = c(1:8, -Inf), check.names = FALSE)
  expect_error(
    select_boruta(x, rnorm(9), importance = importance_glm()), "{b}",
    fixed = TRUE, class = "featsift_error_infinite"
  )
  view <- list(y = gl(2, 5e4), task = "classification", rows = 1:1e5, columns = 1:1e5)
  expect_error(prepare_source(importance_glm(), view, 1L), class = "featsift_error_limit")
})

test_that("far more columns than rows give the ridge solution, also with repeated rows", {
  withr::local_seed(1)
  for (rows in c(5, 16, 43)) {
    x <- matrix(rnorm(rows * 150), rows)
    x[2, ] <- x[1, ]
    y <- rnorm(rows)
    scaled <- scale(x) * sqrt(rows / (rows - 1))
    for (penalty in c(1e-4, 1, 100)) {
      expected <- solve(crossprod(scaled) + diag(penalty, 150), crossprod(scaled, y - mean(y)))
      found <- score_once(importance_glm(penalty = penalty), x, y)
      expect_equal(found, abs(c(expected)), tolerance = 1e-5)
    }
  }
})
