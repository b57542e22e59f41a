d <- table_data()
train <- d$train
test <- d$test
numbers <- function(data) data.matrix(data[c("a", "b")])

test_that("pinball loss and deviances match their formulas, in every engine", {
  fit <- glm(count ~ a + b, poisson, train)
  mean <- predict(fit, test, type = "response")
  w <- test$span
  cases <- list(
    list(metric_tweedie(1), test$count, poisson()$dev.resids(test$count, mean, 1)),
    list(metric_tweedie(2), test$price, Gamma()$dev.resids(test$price, mean, 1)),
    list(metric_tweedie(3), test$price, inverse.gaussian()$dev.resids(test$price, mean, 1)),
    list(metric_tweedie(1.5), test$count, 4 * (sqrt(test$count) - sqrt(mean))^2 / sqrt(mean)),
    list(metric_pinball(0.8), test$count, (test$count - mean) * (0.8 - (test$count < mean)))
  )
  for (case in cases) {
    for (times in c(2, Inf)) {
      result <- suppressWarnings(
        expect_engines_agree(fit, d$x, case[[2]], metrics = case[[1]], weights = w, times = times),
        classes = "featsift_warning_scale"
      )
      expect_equal(result$baseline[[1]], weighted.mean(case[[3]], w))
    }
  }
})

test_that("a parameter or an outcome that does not suit the metric is refused", {
  for (bad in list(0, 1, NA_real_, "0.5", c(0.1, 0.9))) {
    expect_error(metric_pinball(bad), "quantile", class = "featsift_error_argument")
  }
  expect_error(metric_tweedie(0.5), "power", class = "featsift_error_argument")
  refused <- function(fit, y, metrics, reason) {
    expect_error(
      permutation_importance(fit, d$x, y, metrics = metrics), reason,
      class = "featsift_error_metric"
    )
  }
  line <- lm(size ~ a, train)
  refused(line, test$count, "deviance", "metric_tweedie")
  refused(line, test$count, "pinball", "metric_pinball")
  refused(line, test$count, metric_tweedie(1), "from 0")
  refused(glm(count ~ a, poisson, train), test$count, metric_tweedie(2), "above 0")
})

test_that("models state the power or the quantile that they were fitted for", {
  expect_objective <- function(fit, loss, parameter) {
    objective <- as_sift_model(fit)$objective
    expect_equal(list(objective$loss, objective$parameter), list(loss, parameter), tolerance = 1e-6)
  }
  expect_objective(glm(count ~ a, quasipoisson, train), "tweedie", 1)
  expect_objective(glm(price ~ a, Gamma("log"), train), "tweedie", 2)
  expect_objective(glm(flag ~ a, binomial, train), NULL, NULL)
  for (package in c("mgcv", "xgboost", "lightgbm", "gbm", "kernlab", "grf")) {
    skip_if_not_installed(package)
  }
  expect_objective(mgcv::gam(count ~ a, mgcv::Tweedie(1.3), train), "tweedie", 1.3)
  expect_objective(mgcv::gam(count ~ a, mgcv::nb(), train), NULL, NULL)
  x <- numbers(train)
  fit <- fit_xgboost(x, train$count, objective = "reg:tweedie", tweedie_variance_power = 1.2)
  expect_objective(fit, "tweedie", 1.2)
  if (packageVersion("xgboost") >= "2") {
    fit <- fit_xgboost(x, train$size, objective = "reg:quantileerror", quantile_alpha = 0.2)
    expect_objective(fit, "pinball", 0.2)
  }
  fit <- fit_lightgbm(x, train$count, objective = "tweedie", tweedie_variance_power = 1.7)
  expect_objective(fit, "tweedie", 1.7)
  expect_objective(fit_lightgbm(x, train$size, objective = "quantile", alpha = 0.3), "pinball", 0.3)
  expect_objective(gbm::gbm(count ~ a + b, "poisson", train, n.trees = 2), "tweedie", 1)
  fit <- kernlab::kqr(x, train$size, tau = 0.7, kpar = list(sigma = 1))
  expect_objective(fit, "pinball", 0.7)
  fit <- grf::quantile_forest(x, train$size, quantiles = 0.6, num.trees = 10, num.threads = 1)
  expect_objective(fit, "pinball", 0.6)
})

test_that("a quantile model is scored by pinball loss, which sees what widens the outcome", {
  skip_if_not_installed("quantreg")
  withr::local_seed(1)
  data <- data.frame(centre = rnorm(2000), spread = runif(2000), noise = rnorm(2000))
  data$y <- data$centre + 3 * data$spread * rnorm(2000)
  fit <- quantreg::rq(y ~ ., 0.9, data)
  result <- expect_no_warning(expect_engines_agree(fit, data, "y"))
  expect_equal(result$metric[[1]], "pinball")
  expect_equal(result$baseline[[1]], fit$rho / 2000)
  expect_setequal(selected_features(result), c("centre", "spread"))
})
