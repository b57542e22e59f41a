sensors <- withr::with_seed(1, {
  x <- noise_matrix(150, 10)
  # The second sensor nearly repeats the first.
  x[, 4:6] <- x[, 1:3] + stats::rnorm(450, sd = 0.3)
  list(x = as.data.frame(x), y = drop(x[, c(1:3, 9)] %*% c(2, 1.5, 1.5, 1)) + stats::rnorm(150))
})
groups <- list(a = paste0("x", 1:3), b = paste0("x", 4:6), c = c("x7", "x8"))
thirds <- split(1:150, rep(1:3, 50))

grouped <- function(..., y = sensors$y) select_hybrid(sensors$x, y, folds = thirds, ...)

test_that("a group has the score of its best member, and is counted and kept as one", {
  result <- grouped(groups = groups)
  single <- abs(stats::cor(sensors$x, sensors$y))[, 1]
  units <- c(groups, x9 = "x9", x10 = "x10")
  best <- sort(vapply(units, function(own) max(single[own]), numeric(1)), decreasing = TRUE)
  expect_equal(stats::setNames(result$score, result$feature), best)
  expect_equal(result$members[[1]], "x1, x2, x3")
  expect_equal(hybrid_path(result)$size, 1:5)
  expect_setequal(selected_features(result), unlist(units[result$feature[result$selected]]))
  expect_equal(grouped(groups = function(x) groups), result)
  for (keep in list("c", "x8", 7)) {
    expect_equal(grouped(groups = groups, keep = keep, sizes = 1)$members[[1]], "x7, x8")
  }
})

test_that("the ridge path over groups is that of refits, also where groups overlap", {
  ridge <- learner_ridge(penalty = 2)
  refit <- function(x, y) fit_learner(as_learner(ridge), x, y)$object
  for (own in list(groups, c(groups, list(d = c("x1", "x2"), e = c("x3", "x9"))))) {
    for (metric in list("rmse", worst_error())) {
      path <- function(fit) hybrid_path(grouped(groups = own, learner = fit, metric = metric))
      expect_equal(path(ridge), path(refit))
    }
  }
})

test_that("forward selection judges a feature after the whole groups before it", {
  ridge <- learner_ridge(penalty = 1e-8)
  result <- grouped(groups = groups, ranking = "forward", learner = ridge)
  expect_equal(selected_features(result), c("x1", "x2", "x3", "x9"))
  explained <- function(columns) summary(stats::lm(sensors$y ~ ., sensors$x[columns]))$r.squared
  expect_equal(result$score[[2]], explained(c(1:3, 9)) - explained(1:3), tolerance = 1e-6)
})

test_that("a grouped result as the ranking brings its groups", {
  fit <- stats::lm(sensors$y ~ ., sensors$x)
  importance <- permutation_importance(fit, sensors$x, sensors$y, groups = groups)
  result <- suppressMessages(grouped(ranking = importance))
  expect_equal(result$feature, c(importance$feature, "x9", "x10"))
  expect_equal(result, suppressMessages(grouped(ranking = importance, groups = groups)))
})
