skip_if_not_installed("parsnip")
# parsnip finds its one-hot contrasts only on the search path.
withr::local_package("parsnip")
withr::local_seed(1)
d <- model_data()
x <- cbind(id = "row", d$x[6:1])

expect_parsnip <- function(spec, outcomes = list(d$number, d$two, d$three)) {
  for (y in outcomes) {
    spec <- parsnip::set_mode(spec, if (is.factor(y)) "classification" else "regression")
    fit <- parsnip::fit(spec, y ~ a + b + count + colour, cbind(d$x, y))
    own <- predict(fit, x, type = if (is.factor(y)) "prob")
    expect_wrapper_read(fit, x, y, own) # nolint: object_usage_linter.
  }
}

test_that("linear engines are called and read", {
  skip_if_not_installed("glmnet")
  expect_parsnip(parsnip::linear_reg(), list(d$number))
  expect_parsnip(parsnip::logistic_reg(), list(d$two))
  expect_parsnip(parsnip::linear_reg(penalty = 0.03, engine = "glmnet"), list(d$number))
  expect_parsnip(parsnip::logistic_reg(penalty = 0.03, engine = "glmnet"), list(d$two))
  expect_parsnip(parsnip::multinom_reg(penalty = 0.03, engine = "glmnet"), list(d$three))
})

test_that("forests and trees are called and read", {
  skip_if_not_installed("ranger")
  skip_if_not_installed("randomForest")
  expect_parsnip(parsnip::set_engine(parsnip::rand_forest(trees = 5), "ranger", num.threads = 1))
  expect_parsnip(parsnip::rand_forest(trees = 5, engine = "randomForest"))
  expect_parsnip(parsnip::decision_tree())
})

test_that("boosters are called and read, with either event level", {
  skip_if_not_installed("xgboost")
  skip_if_not_installed("bonsai")
  skip_if_not_installed("lightgbm")
  spec <- parsnip::boost_tree(trees = 4, min_n = 2)
  expect_parsnip(parsnip::set_engine(spec, "xgboost"))
  expect_parsnip(parsnip::set_engine(spec, "xgboost", event_level = "second"), list(d$two))
  expect_parsnip(parsnip::set_engine(spec, "lightgbm", num_threads = 1))
})

test_that("a voting forest gives vote shares", {
  skip_if_not_installed("ranger")
  spec <- parsnip::rand_forest("classification", trees = 4)
  spec <- parsnip::set_engine(spec, "ranger", probability = FALSE, num.threads = 1)
  fit <- parsnip::fit_xy(spec, d$x, d$three)
  expect_equal(adapter_predict(fit, x), adapter_predict(fit$fit, x))
  expect_reads(fit, x)
})

test_that("matrices are read, dense or sparse", {
  skip_if_not_installed("xgboost")
  skip_if_not_installed("Matrix")
  for (x in list(d$matrix, as_sparse(d$matrix))) {
    fit <- parsnip::fit_xy(parsnip::boost_tree("regression", trees = 4), x, d$number)
    expect_reads(fit, x[, 6:1])
  }
})

test_that("an encoding that mixes columns and an unknown engine say why they are not read", {
  skip_if_not_installed("glmnet")
  data <- cbind(d$x, y = d$number)
  expect_reads(parsnip::fit(parsnip::linear_reg(), y ~ a * colour, data), x)
  fit <- parsnip::fit(parsnip::linear_reg(penalty = 0.1, engine = "glmnet"), y ~ a * colour, data)
  expect_not_native(fit, x, "a:colour")
  skip_if_not_installed("bonsai")
  skip_if_not_installed("partykit")
  fit <- parsnip::fit(parsnip::rand_forest("regression", "partykit", trees = 2), y ~ a + b, data)
  expect_equal(adapter_predict(fit, x), predict(fit, x)$.pred)
  expect_not_native(fit, x, "cforest")
})

test_that("networks and machines are called and read", {
  skip_if_not_installed("nnet")
  skip_if_not_installed("kernlab")
  expect_parsnip(parsnip::mlp(hidden_units = 2, epochs = 20))
  expect_parsnip(parsnip::multinom_reg(penalty = 0.1), list(d$three))
  expect_parsnip(parsnip::svm_rbf(rbf_sigma = 0.2))
  fit <- parsnip::fit(parsnip::svm_rbf("classification"), y ~ ., cbind(d$x, y = d$three))
  expect_engines_agree(fit, x, d$three, times = 2, metrics = "accuracy")
})

test_that("additive models and conditional trees are called and read", {
  for (package in c("earth", "mgcv", "bonsai", "partykit")) {
    skip_if_not_installed(package)
  }
  suppressPackageStartupMessages(expect_parsnip(parsnip::mars(), list(d$number, d$two)))
  expect_parsnip(parsnip::gen_additive_mod(), list(d$number, d$two))
  expect_parsnip(parsnip::decision_tree(engine = "partykit"))
})

test_that("a mixed model is read without its random effects, as parsnip predicts it", {
  skip_if_not_installed("multilevelmod")
  skip_if_not_installed("lme4")
  spec <- parsnip::linear_reg(engine = "lmer")
  fit <- parsnip::fit(spec, y ~ a + (1 | colour), cbind(d$x, y = d$number))
  result <- expect_wrapper_read(fit, x, d$number, predict(fit, x))
  expect_identical(result$feature[result$importance != 0], "a")
  expect_engines_agree(fit, x["a"], d$number, times = 2)
})

test_that("a multinomial model of two classes is scored on its engine's probabilities", {
  skip_if_not_installed("nnet")
  fit <- parsnip::fit(parsnip::multinom_reg(), factor(am) ~ wt, mtcars)
  expect_equal(
    permutation_importance(fit, mtcars["wt"], mtcars$am)$baseline,
    mean((predict(fit$fit, mtcars, type = "probs") - mtcars$am)^2)
  )
})
