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

test_that("networks are read with each kind of output, with and without skipping paths", {
  data <- cbind(d$x, number = d$number, two = d$two, three = d$three)
  fit <- function(formula, ...) nnet::nnet(formula, data, ..., maxit = 40, trace = FALSE)
  expect_native(fit(number ~ a * colour + poly(b, 2), size = 5, linout = TRUE), d$x, d$number)
  expect_native(fit(two ~ a + b + colour + flag, size = 2, skip = TRUE), d$x, d$two)
  expect_native(fit(three ~ a + b + colour, size = 9, skip = TRUE, decay = 0.1), d$x, d$three)
  expect_native(fit(three ~ a + b, size = 0, skip = TRUE), d$x, d$three)
  outcomes <- cbind(first = d$number, second = d$x$a * d$x$b)
  several <- nnet::nnet(d$matrix, outcomes, size = 3, linout = TRUE, trace = FALSE)
  expect_native(several, d$matrix, outcomes)
})

test_that("a saturated unit is exactly 0 or 1, as in nnet", {
  fit <- nnet::nnet(y ~ a + b, cbind(d$x, y = d$two), size = 2, maxit = 0, trace = FALSE)
  fit$wts <- c(0, 14, 0, 0, 3, 20, 18, -36, -2)
  own <- predict(fit, d$x)
  expect_true(any(own == 0) && any(own == 1))
  expect_engines_agree(fit, d$x, d$two, times = 3, metrics = "log_loss")
})

test_that("multinom() is read for factors, counts and an offset", {
  for (y in list(d$two, d$three)) {
    expect_native(nnet::multinom(y ~ a * flag + colour, cbind(d$x, y), trace = FALSE), d$x, y)
  }
  counts <- nnet::class.ind(d$two)
  expect_native(nnet::multinom(counts ~ a + colour, d$x, trace = FALSE), d$x, d$two)
  expect_native(nnet::multinom(d$two ~ a + offset(b), d$x, trace = FALSE), d$x, d$two)
})

test_that("both engines leave out the rows with a missing value", {
  data <- cbind(d$x, y = d$three)
  fits <- list(
    nnet::nnet(y ~ ., data, size = 2, trace = FALSE), nnet::multinom(y ~ ., data, trace = FALSE)
  )
  for (fit in fits) {
    suppressMessages(expect_engines_agree(fit, x, d$three, times = 2))
  }
})
