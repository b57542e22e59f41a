skip_if_not_installed("MASS")
withr::local_seed(1)
d <- model_data()
data <- cbind(d$x, y = d$three)

test_that("discriminant analyses give their posterior probabilities", {
  for (discriminate in list(MASS::lda, MASS::qda)) {
    fit <- discriminate(y ~ a + b + colour, data)
    expect_equal(adapter_predict(fit, d$x), `rownames<-`(predict(fit, d$x)$posterior, NULL))
    x <- with_missing(d$x)
    expect_equal(is.na(adapter_predict(fit, x)[, 1]), !complete.cases(x))
    fit <- discriminate(d$matrix, d$three)
    expect_same_numbers(adapter_predict(fit, d$matrix[, 6:1]), predict(fit, d$matrix)$posterior)
  }
})

test_that("ordered regressions give a probability matrix for any number of rows", {
  fit <- MASS::polr(y ~ a + colour, data)
  expect_equal(adapter_predict(fit, d$x), `rownames<-`(fitted(fit), NULL))
  expect_equal(adapter_predict(fit, d$x, 3), adapter_predict(fit, d$x)[3, , drop = FALSE])
})

test_that("ordered regressions are read with every link, and with an offset", {
  for (method in c("logistic", "probit", "loglog", "cloglog", "cauchit")) {
    fit <- suppressWarnings(MASS::polr(y ~ a * colour + poly(b, 2), data, method = method))
    expect_native(fit, d$x, d$three)
  }
  expect_native(MASS::polr(y ~ a + offset(b), data), d$x, d$three)
})
