people <- withr::with_seed(1, {
  data <- data.frame(a = stats::rnorm(120), b = stats::rnorm(120), noise = stats::rnorm(120))
  within(data, {
    site <- gl(6, 1, 120)
    w <- stats::runif(120, 1, 3)
    y <- exp(a + b / 2 + as.integer(site) / 4 + stats::rnorm(120, sd = 0.3))
    flag <- as.integer(a + stats::rnorm(120) > 0)
    time <- stats::rexp(120, exp(a))
    status <- sample(0:2, 120, TRUE)
  })
})
halves <- list(1:60, 61:120)

# A fitted model must give what a function gives that makes the same call.
expect_refits <- function(fit, by_hand, columns, y, ...) {
  run <- function(learner, ...) {
    result <- withr::with_seed(1, cv_importance(learner, ..., folds = halves, times = 2))
    as.list(result)[c("feature", "importance", "baseline")]
  }
  outcomes <- setdiff(intersect(all.vars(as_learner(fit)$formula[[2]]), names(people)), columns)
  found <- run(fit, people[c(columns, outcomes)], ...)
  testthat::expect_equal(found, run(by_hand, people[columns], y, ...))
  testthat::expect_gt(max(found$importance), 0)
}

test_that("linear models are refitted with their formula, family and columns of weights", {
  formula <- log(y) ~ a + poly(b, 2)
  fit <- stats::lm(formula, people, weights = w, subset = w > 1.2)
  formula <- NULL
  by_hand <- function(x, y) {
    stats::lm(log(y) ~ a + poly(b, 2), cbind(x, y), weights = w, subset = w > 1.2)
  }
  expect_refits(fit, by_hand, c("a", "b", "w"), people$y)
  expect_refits(fit, by_hand, c("a", "b", "w"), people$y, engine = "predict")
  link <- stats::binomial("probit")
  by_hand <- function(x, y) stats::glm(y ~ a, link, cbind(x, y))
  expect_refits(stats::glm(flag ~ a, link, people), by_hand, c("a", "b"), people$flag)
  expect_refits(stats::glm(I(y > 3) ~ a, link, people), by_hand, c("a", "b"), people$y > 3)
})

test_that("smooth, mixed and survival models are refitted", {
  skip_if_not_installed("mgcv")
  skip_if_not_installed("survival")
  smooth <- function(x, y) mgcv::gam(y ~ s(a, k = 4) + b, data = cbind(x, y))
  expect_refits(smooth(people[1:2], people$y), smooth, c("a", "b"), people$y)
  fit <- survival::coxph(survival::Surv(time, status == 2) ~ a + b, people)
  by_hand <- function(x, y) survival::coxph(y ~ a + b, x)
  expect_refits(fit, by_hand, c("a", "b"), survival::Surv(people$time, people$status == 2))
  skip_if_not_installed("lme4")
  mixed <- function(x, y) lme4::lmer(log(y) ~ a + (1 | site), cbind(x, y))
  expect_refits(mixed(people[c("a", "site")], people$y), mixed, c("a", "site"), people$y)
})

test_that("forests and boosters are refitted, whichever way they were called", {
  skip_if_not_installed("ranger")
  skip_if_not_installed("randomForest")
  skip_if_not_installed("gbm")
  trees <- 20
  few <- people[c("a", "b", "y")]
  by_hand <- function(x, y) ranger::ranger(x = x[1:2], y = y, num.trees = 20)
  columns <- c("a", "b", "noise")
  expect_refits(ranger::ranger(y ~ ., few, trees), by_hand, columns, people$y)
  fit <- ranger::ranger(dependent.variable.name = "y", data = few, num.trees = trees)
  expect_refits(fit, by_hand, columns, people$y)
  run <- function(learner) {
    force(learner)
    withr::local_seed(1)
    cv_importance(learner, people[columns], people$y, folds = halves, times = 2)$importance
  }
  expect_equal(run(ranger::ranger(x = few[1:2], y = few$y, num.trees = trees)), run(by_hand))
  expect_equal(run(ranger::ranger), run(function(x, y) ranger::ranger(x = x, y = y)))

  by_hand <- function(x, y) randomForest::randomForest(x[1:2], y, ntree = 20)
  fit <- randomForest::randomForest(factor(flag) ~ a + b, people, ntree = trees)
  expect_refits(fit, by_hand, columns, factor(people$flag))
  expect_equal(run(by_hand(few, few$y)), run(by_hand))

  by_hand <- function(x, y) gbm::gbm(as.integer(y == 1) ~ a + b, "bernoulli", x, n.minobsinnode = 3)
  fit <- gbm::gbm(flag ~ a + b, "bernoulli", people, n.minobsinnode = 3)
  expect_refits(fit, by_hand, columns, people$flag)
})

test_that("fitted workflows and parsnip models are refitted with their formula", {
  skip_if_not_installed("workflows")
  by_hand <- function(x, y) stats::lm(y ~ poly(a, 2), cbind(x, y))
  workflow <- parsnip::fit(workflows::workflow(y ~ poly(a, 2), parsnip::linear_reg()), people)
  run <- function(learner) {
    withr::with_seed(1, cv_importance(learner, people[c("a", "b", "y")], "y"))$importance
  }
  expect_equal(run(workflow), run(by_hand))
  expect_equal(run(parsnip::fit(parsnip::linear_reg(), y ~ poly(a, 2), people)), run(by_hand))
})

test_that("the selectors choose among a model's predictors, and keep its other columns", {
  fit <- stats::lm(log(y) ~ a + b + noise + offset(w / 10), people, weights = w)
  result <- select_hybrid(people, learner = fit, folds = halves, sizes = 1:3)
  expect_equal(result$feature, c("a", "b", "noise"))
  errors <- unlist(lapply(halves, function(rows) {
    own <- stats::lm(log(y) ~ a + b + noise + offset(w / 10), people[-rows, ], weights = w)
    log(people$y[rows]) - stats::predict(own, people[rows, ])
  }))
  expect_equal(hybrid_path(result)$estimate[[3]], sqrt(mean(errors^2)), tolerance = 0.01)
  skip_if_not_installed("ranger")
  forest <- ranger::ranger(y ~ a + b + noise, people, num.trees = 10, mtry = 3)
  expect_equal(nrow(hybrid_path(select_hybrid(people, learner = forest, folds = halves))), 3)
})

test_that("a call that reaches the rows another way is refused", {
  outside <- people$w
  boxed <- list(values = people$b)
  fits <- list(
    stats::lm(people$y ~ people$a), stats::lm(y ~ a + outside, people),
    stats::lm(y ~ a + boxed$values, people), stats::lm(y ~ a, people, weights = outside),
    stats::lm(y ~ a, people, weights = people$w), stats::lm(y ~ a, people, subset = 1:50),
    stats::lm(y ~ a, people, offset = rep(1:2, 60))
  )
  for (fit in fits) {
    expect_error(cv_importance(fit, people, "y"), "all rows", class = "featsift_error_learner")
    expect_error(select_hybrid(people, "y", learner = fit), "all rows")
  }
  expect_error(cv_importance(list(1), people, "y"), "its call", class = "featsift_error_argument")
})

test_that("an outcome that was fitted from outside the data is given fold by fold", {
  x <- people[c("a", "b")]
  y <- people$y
  run <- function(learner) cv_importance(learner, x, y, folds = halves, times = Inf)$importance
  expect_equal(run(stats::lm(y ~ ., x)), run(function(x, y) stats::lm(y ~ ., cbind(x, y))))
  expect_equal(run(stats::lm(log(y) ~ a, x)), run(function(x, y) stats::lm(log(y) ~ a, x)))
})
