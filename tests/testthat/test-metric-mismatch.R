test_that("a model of a transformed outcome is refused unless `y` is on its scale", {
  fit <- lm(log(mpg) ~ wt, mtcars)
  for (engine in c("native", "predict")) {
    expect_error(
      permutation_importance(fit, mtcars, "mpg", engine = engine), "log(mpg)",
      fixed = TRUE, class = "featsift_error_scale"
    )
  }
  expect_no_warning(result <- permutation_importance(fit, mtcars["wt"], log(mtcars$mpg)))
  expect_equal(result$baseline, sqrt(mean(residuals(fit)^2)))
  back <- function(model, data) exp(predict(model, data))
  expect_no_warning(permutation_importance(fit, mtcars, "mpg", predict_fn = back))
})

test_that("predictions that are plainly on another scale are pointed out, and weak ones are not", {
  warned <- function(code) expect_warning(code, class = "featsift_warning_scale")
  logs <- lm(mpg ~ wt, transform(mtcars, mpg = log(mpg)))
  warned(permutation_importance(logs, mtcars, "mpg"))
  odds <- glm(am ~ wt, binomial, mtcars)
  warned(permutation_importance(odds, mtcars, "am", predict_fn = predict))
  set.seed(1)
  for (rows in rep(c(10, 40, 400), 5)) {
    noise <- function() data.frame(a = rnorm(rows), y = rexp(rows) * rbinom(rows, 1, 0.7))
    expect_no_warning(permutation_importance(lm(y ~ a, noise()), noise(), "y", times = 1))
  }
})

test_that("an `event` that cannot be right is pointed out", {
  fit <- glm(am ~ wt, binomial, mtcars)
  gearbox <- c("automatic", "manual")[mtcars$am + 1]
  expect_no_warning(permutation_importance(fit, mtcars["wt"], gearbox, event = "manual"))
  expect_warning(
    permutation_importance(fit, mtcars["wt"], gearbox, event = "automatic"),
    class = "featsift_warning_event"
  )
  expect_error(
    permutation_importance(lm(mpg ~ wt, mtcars), mtcars, "mpg", event = 1),
    class = "featsift_error_event"
  )
})

test_that("a transformed outcome is seen through parsnip and workflows", {
  skip_if_not_installed("workflows")
  fits <- list(
    parsnip::fit(parsnip::linear_reg(), log(mpg) ~ wt, mtcars),
    parsnip::fit(workflows::workflow(log(mpg) ~ wt, parsnip::linear_reg()), mtcars)
  )
  for (fit in fits) {
    expect_error(permutation_importance(fit, mtcars, "mpg"), class = "featsift_error_scale")
  }
})
