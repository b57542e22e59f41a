skip_if_not_installed("mlr3")
skip_if_not_installed("mlr3learners")
withr::local_seed(1)
d <- model_data()
fit_learner <- function(id, x, y, ...) {
  as_task <- if (is.factor(y)) mlr3::as_task_classif else mlr3::as_task_regr
  learner <- mlr3::lrn(paste0(if (is.factor(y)) "classif." else "regr.", id), ...)
  learner$train(as_task(cbind(x, y), target = "y", id = "task"))
}

expect_learner <- function(id, x, outcomes, ...) {
  for (y in outcomes) {
    type <- if (is.factor(y)) "prob" else "response"
    fit <- fit_learner(id, x, y, predict_type = type, ...)
    own <- fit$predict_newdata(x)[[type]]
    expect_wrapper_read(fit, x[6:1], y, own) # nolint: object_usage_linter.
  }
}

test_that("learners are called and read", {
  for (package in c("glmnet", "ranger", "xgboost")) {
    skip_if_not_installed(package)
  }
  all <- list(d$number, d$two, d$three)
  numbers <- as.data.frame(d$matrix)
  expect_learner("lm", d$x, all[1])
  expect_learner("log_reg", d$x, all[2])
  expect_learner("rpart", d$x, all[-2])
  expect_learner("ranger", d$x, all[-2], num.trees = 5)
  expect_learner("glmnet", numbers, all, s = 0.03)
  expect_learner("cv_glmnet", numbers, all[2], s = "lambda.min", nfolds = 3, nlambda = 8)
  expect_learner("xgboost", numbers, all, nrounds = 3)
})

test_that("a learner that predicts labels has no random ties, and is not changed", {
  skip_if_not_installed("ranger")
  skip_if_not_installed("xgboost")
  x <- as.data.frame(d$matrix)
  learners <- list(
    fit_learner("rpart", x, d$three), fit_learner("ranger", x, d$three, num.trees = 5),
    fit_learner("xgboost", x, d$three, nrounds = 3),
    fit_learner("xgboost", x, d$three, nrounds = 3, objective = "multi:softmax")
  )
  for (fit in learners) {
    values <- adapter_predict(fit, x)
    is_clear <- apply(values, 1, max) > 0.51
    labels <- as.character(fit$predict_newdata(x)$response)
    expect_equal(colnames(values)[max.col(values, "first")][is_clear], labels[is_clear])
    expect_equal(fit$predict_type, "response")
    expect_reads(fit, x)
  }
})

test_that("levels are matched by label", {
  fit <- fit_learner("lm", d$x, d$number)
  x <- transform(d$x, colour = as.character(colour))
  rows <- which(x$colour == "red")
  expect_equal(adapter_predict(fit, x, rows), fit$predict_newdata(d$x)$response[rows])
})

test_that("other learners are called and not read, and an untrained one is an error", {
  x <- as.data.frame(d$matrix)
  fit <- fit_learner("featureless", x, d$number)
  expect_equal(adapter_predict(fit, x), fit$predict_newdata(x)$response)
  expect_not_native(fit, x, "LearnerRegrFeatureless")
  expect_error(as_sift_model(mlr3::lrn("regr.lm")), class = "featsift_error_model")
})

test_that("networks, multinomial models and machines are read", {
  skip_if_not_installed("nnet")
  skip_if_not_installed("e1071")
  all <- list(d$number, d$two, d$three)
  numbers <- transform(d$x, colour = as.integer(colour))
  expect_learner("multinom", d$x, all[-1], trace = FALSE)
  expect_learner("nnet", d$x, all, trace = FALSE, maxit = 20)
  for (y in all) {
    fit <- fit_learner("svm", numbers, y)
    result <- expect_engines_agree(fit, numbers[6:1], y, times = 2)
    expect_identical(result$metric[[1]], if (is.factor(y)) "accuracy" else "rmse")
  }
  expect_learner("svm", numbers, all[-1])
})
