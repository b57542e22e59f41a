skip_if_not_installed("rpart")
withr::local_seed(1)
d <- model_data()
fit_tree <- function(x, y, ..., formula = y ~ .) {
  rpart::rpart(formula, cbind(x, y = y), cp = 0, minsplit = 6, xval = 0, ...)
}

test_that("surrogates are followed under each rule", {
  x <- with_missing(transform(d$x, b = ordered(b), echo = a + rnorm(120, sd = 0.3)), 1:7, 0.2)
  for (rule in 0:2) {
    for (y in list(d$number, d$two, d$three)) {
      fit <- fit_tree(x, y, usesurrogate = rule)
      expect_same_numbers(adapter_predict(fit, x), predict(fit, x))
      expect_reads(fit, x)
    }
  }
})

test_that("values on a threshold, levels that a node never saw and text are read", {
  fit <- fit_tree(d$x, d$number)
  x <- tibble::as_tibble(d$x[6:1])
  x$a <- sample(fit$splits[rownames(fit$splits) == "a", "index"], 120, replace = TRUE)
  x$colour <- as.character(sample(x$colour))
  expect_reads(fit, x)
})

test_that("transformed variables, odd names, rates and bare roots are read", {
  x <- setNames(d$x, c("Time (s)", names(d$x)[-1]))
  expect_reads(fit_tree(x, d$number, formula = y ~ `Time (s)` + sqrt(b) + colour), x)
  expect_reads(fit_tree(d$x[-3], d$x$count, method = "poisson"), d$x)
  expect_reads(rpart::prune(fit_tree(d$x, d$three), cp = 1), d$x)
  expect_not_native(fit_tree(d$x, d$number, formula = y ~ poly(a, 2)), d$x, "matrix")
})

test_that("an unused level does not shift the probabilities", {
  expected <- predict(fit_tree(d$x, d$three), d$x)
  for (levels in list(c(levels(d$three), "none"), c("none", levels(d$three)))) {
    fit <- fit_tree(d$x, factor(d$three, levels))
    expect_same_numbers(adapter_predict(fit, d$x)[, levels(d$three)], expected)
    expect_reads(fit, d$x)
  }
})

test_that("labels follow the tree's losses and priors", {
  parms <- list(loss = matrix(c(0, 1.1, 5.3, 0), 2), prior = c(0.3, 0.7))
  fit <- fit_tree(d$x, d$two, parms = parms, minbucket = 15)
  scores <- adapter_predict(fit, d$x) %*% as_sift_model(fit, x = d$x)$decision
  labels <- as.character(predict(fit, d$x, type = "class"))
  expect_equal(colnames(scores)[max.col(scores, "first")], labels)
  expect_false(identical(max.col(scores, "first"), max.col(adapter_predict(fit, d$x), "first")))
})
