skip_if_not_installed("nnet")
withr::local_seed(1)
d <- model_data()
x <- with_missing(d$x)

test_that("networks give numbers or named probabilities, and NA for incomplete rows", {
  for (y in list(d$number, d$two, d$three)) {
    fit <- nnet::nnet(y ~ ., cbind(d$x, y), size = 2, maxit = 20, trace = FALSE)
    values <- adapter_predict(fit, x[6:1])
    expect_equal(colnames(values), levels(y))
    expect_equal(tail(c(values), length(predict(fit, x))), c(predict(fit, x)))
  }
  fit <- nnet::nnet(d$matrix, nnet::class.ind(d$three), size = 2, softmax = TRUE, trace = FALSE)
  values <- adapter_predict(fit, data.matrix(x))
  expect_equal(colnames(values), levels(d$three))
  expect_same_numbers(values[complete.cases(x), ], predict(fit, d$matrix)[complete.cases(x), ])
  expect_true(all(is.na(values[!complete.cases(x), ])))
})

test_that("multinom() gives a probability matrix for any number of rows and classes", {
  for (y in list(d$two, d$three, as.integer(d$three))) {
    fit <- nnet::multinom(y ~ a + colour, cbind(d$x, y), trace = FALSE)
    values <- adapter_predict(fit, x)
    expect_equal(colnames(values)[max.col(values, "first")], as.character(predict(fit, x)))
    expect_equal(adapter_predict(fit, d$x, 3), adapter_predict(fit, d$x)[3, , drop = FALSE])
  }
})
