skip_if_not_installed("glmnet")
withr::local_seed(1)
d <- model_data()

test_that("every family is called on the outcome's scale and read", {
  cases <- list(
    list("gaussian", d$number, NULL), list("binomial", d$two, levels(d$two)),
    list("multinomial", d$three, levels(d$three)), list("poisson", d$x$count, NULL),
    list("mgaussian", cbind(u = d$number, v = d$x$b), c("u", "v")),
    list(binomial("probit"), d$two, c("0", "1"))
  )
  for (case in cases) {
    fit <- glmnet::glmnet(d$matrix, case[[2]], family = case[[1]], lambda = 0.05)
    values <- adapter_predict(fit, d$matrix)
    own <- predict(fit, d$matrix, type = "response")
    expect_equal(tail(c(values), length(own)), c(own))
    expect_equal(colnames(values), case[[3]])
    expect_reads(fit, d$matrix)
  }
})

test_that("a path needs a choice of penalty, which cross-validation makes", {
  path <- glmnet::glmnet(d$matrix, d$number)
  expect_error(as_sift_model(path), "cv.glmnet", class = "featsift_error_model")
  for (relax in c(FALSE, TRUE)) {
    fit <- glmnet::cv.glmnet(d$matrix, d$number, nfolds = 3, nlambda = 8, relax = relax)
    expect_same_numbers(adapter_predict(fit, d$matrix), predict(fit, d$matrix))
    expect_reads(fit, d$matrix)
  }
  shifted <- glmnet::glmnet(d$matrix, d$number, offset = d$x$a, lambda = 0.1)
  expect_error(as_sift_model(shifted), "newoffset", class = "featsift_error_model")
})

test_that("columns are matched by name in any container", {
  fit <- glmnet::glmnet(d$matrix, d$number, lambda = 0.2)
  frame <- cbind(id = "row", as.data.frame(d$matrix)[6:1])
  for (x in list(frame, unname(d$matrix), as_sparse(d$matrix[, 6:1]))) {
    expect_same_numbers(adapter_predict(fit, x), predict(fit, d$matrix))
    expect_reads(fit, x)
  }
  expect_reads(fit, with_missing(d$matrix, c(1, 6)))
  expect_reads(glmnet::glmnet(unname(d$matrix), d$number, lambda = 0.2), d$matrix)
  expect_error(adapter_predict(fit, d$x), "colour", class = "featsift_error_model_columns")
})
