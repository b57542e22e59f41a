skip_if_not_installed("e1071")
withr::local_seed(1)
d <- model_data()

test_that("machines give numbers, labels or probabilities, in any subset of rows", {
  x <- transform(d$x, colour = as.character(colour), unused = NA)
  rows <- which(x$colour == "red")
  for (y in list(d$number, d$three)) {
    fit <- e1071::svm(y ~ ., cbind(d$x, y))
    expect_equal(adapter_predict(fit, x, rows), unname(predict(fit, d$x))[rows])
    gaps <- with_missing(d$x)
    expect_equal(is.na(adapter_predict(fit, gaps)), !complete.cases(gaps))
  }
  fit <- e1071::svm(y ~ ., cbind(d$x, y = d$three), probability = TRUE)
  own <- attr(predict(fit, d$x, probability = TRUE), "probabilities")
  expect_equal(adapter_predict(fit, x), `rownames<-`(own, NULL))
})

test_that("a machine fitted to a matrix gets its columns in order", {
  x <- d$matrix
  colnames(x)[[1]] <- "Time (s)"
  for (scale in c(TRUE, FALSE)) {
    fit <- e1071::svm(x, d$number, scale = scale)
    expect_equal(adapter_predict(fit, x[, 6:1]), unname(predict(fit, x)))
  }
  fit <- e1071::svm(unname(x), d$number)
  expect_equal(adapter_predict(fit, x), unname(fitted(fit)))
})

test_that("naive Bayes gives probabilities, with text matched by label", {
  x <- transform(d$x, colour = as.character(colour))
  rows <- which(x$colour == "red")
  fit <- e1071::naiveBayes(d$x, d$three)
  expect_equal(adapter_predict(fit, x[6:1], rows), predict(fit, d$x, type = "raw")[rows, ])
  expect_error(adapter_predict(fit, x[-1]), class = "featsift_error_model_columns")
})
