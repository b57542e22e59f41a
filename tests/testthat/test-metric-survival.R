skip_if_not_installed("survival")

lung <- na.omit(survival::lung[c("time", "status", "sex", "ph.ecog", "age")])
x <- lung[c("sex", "ph.ecog", "age")]
# Months give many tied times, and the model many tied risks.
y <- survival::Surv(lung$time %/% 30 + 1, lung$status)
fit <- survival::coxph(y ~ sex + ph.ecog, x)
risk <- function(data) predict(fit, data)
times <- c(4.5, 9.5, 15.5)
curves <- function(data) t(summary(survival::survfit(fit, data, se.fit = FALSE), times)$surv)

test_that("concordance equals survival's, with ties and weights, before and after a shuffle", {
  order <- observed_orders(1, nrow(x), 1)[[1]]
  shuffled <- transform(x, sex = sex[order])
  theirs <- function(data, ...) survival::concordance(y ~ risk(data), reverse = TRUE, ...)
  result <- seeded_importance(fit, x, y, times = 1, groups = "sex")
  expect_identical(result$metric, "concordance")
  expect_identical(attr(result, "engine"), "native")
  expect_equal(result$baseline, theirs(x)$concordance)
  expect_equal(result$permuted, theirs(shuffled)$concordance)
  weights <- lung$age / 60
  expect_equal(
    seeded_importance(fit, x, y, weights = weights)$baseline[[1]],
    survival::concordance(y ~ risk(x), reverse = TRUE, weights = weights)$concordance
  )
  formula <- survival::Surv(time %/% 30 + 1, status) ~ .
  expect_equal(seeded_importance(fit, lung, formula, times = 1)$baseline[[1]], result$baseline)
})

test_that("the Brier score weights rows by their chance of being followed", {
  # A censoring at the time of an event comes after it.
  followed <- survival::survfit(survival::Surv(y[, 1] - 0.1 * y[, 2], 1 - y[, 2]) ~ 1)
  chance <- stats::stepfun(followed$time, c(1, followed$surv))
  by_time <- vapply(seq_along(times), function(at) {
    is_alive <- y[, 1] > times[[at]]
    weight <- ifelse(is_alive, 1 / chance(times[[at]]), y[, 2] / chance(y[, 1] - 0.05))
    mean(weight * (is_alive - curves(x)[, at])^2)
  }, numeric(1))
  run <- function(model, ...) seeded_importance(model, x, y, eval_time = times, times = 2, ...)
  result <- run(fit)
  expect_equal(result$baseline[[1]], mean(by_time))
  expect_false(anyNA(result$p_value))
  both <- run(curves, predict_fn = call_it, metrics = c("concordance", "brier"))
  expect_equal(both$importance[4:6], result$importance)
  expect_equal(both$importance[1:3], run(fit, metrics = "concordance")$importance)
})

test_that("yardstick's survival metrics, and the user's own, agree with the built-in ones", {
  skip_if_not_installed("yardstick", "1.3.0")
  run <- function(metrics) {
    seeded_importance(fit, x, y, metrics = metrics, eval_time = times, times = 1, groups = "sex")
  }
  own <- custom_metric(function(truth, estimate) {
    survival::concordance(truth ~ estimate, reverse = TRUE)$concordance
  }, "own", "maximize")
  theirs <- run(list(yardstick::brier_survival, yardstick::concordance_survival, own))
  ours <- run(c("brier", "concordance"))
  expect_equal(theirs$permuted, ours$permuted[c(1, 2, 2)])
  expect_equal(theirs$conf_high, ours$conf_high[c(1, 2, 2)], tolerance = 0.3)
})

test_that("what cannot be scored against survival times is refused", {
  refused <- function(text, model = fit, outcome = y, ...) {
    expect_error(permutation_importance(model, x, outcome, ...), text, class = "featsift_error")
  }
  refused("Surv", outcome = lung$status)
  refused("eval_time", metrics = "brier")
  refused("follow-up ends", eval_time = 365)
  refused("eval_time", eval_time = c(5, NA))
  refused("cannot score", metrics = "rmse")
  refused("needs survival times", lm(age ~ sex, x), x$age, metrics = "concordance")
  refused("counting", outcome = survival::Surv(0 * lung$time, lung$time, lung$status))
  refused("do not fit", risk, predict_fn = call_it, eval_time = 5)
  rows <- rep(seq_len(nrow(x)), 3)
  expect_error(
    permutation_importance(fit, x[rows, ], y[rows], predict_fn = function(fit, data) -risk(data)),
    "higher",
    class = "featsift_error_predictions"
  )
})

test_that("a metric that knows no strata is refused for a stratified model", {
  strata <- survival::strata
  stratified <- survival::coxph(y ~ age + strata(sex), x)
  own <- custom_metric(function(truth, estimate) cor(truth[, 1], estimate), "own")
  expect_error(
    permutation_importance(stratified, x, y, metrics = own), "strata",
    class = "featsift_error_metric"
  )
})
