skip_if_not_installed("partykit")
withr::local_seed(1)
d <- model_data(300)
x <- transform(d$x, count = ordered(count), flag = factor(flag))
fit_tree <- function(x, y, ...) {
  partykit::ctree(y ~ ., cbind(x, y), alpha = 0.9, minsplit = 10, minbucket = 3, ...)
}

test_that("trees are read with numbers, factors and ordered factors", {
  for (y in list(d$number, d$two, d$three)) {
    expect_native(fit_tree(x, y), x[6:1], y)
  }
  expect_native(fit_tree(x, d$number, multiway = TRUE), x, d$number)
  outcomes <- cbind(first = d$number, second = d$x$a^2)
  expect_native(partykit::ctree(first + second ~ ., cbind(x, outcomes)), x, outcomes)
  expect_reads(partykit::ctree(y ~ noise, cbind(x, y = d$number), alpha = 1e-9), x)
})

test_that("surrogates and the rules for missing values are read", {
  gaps <- with_missing(x, 1:4)
  for (rule in list(list(), list(maxsurrogate = 3), list(MIA = TRUE), list(majority = TRUE))) {
    fit <- do.call(fit_tree, c(list(gaps[-5], d$number), rule))
    expect_native(fit, gaps, d$number)
  }
})

test_that("a row that no split decides goes where `majority = TRUE` sends it", {
  gaps <- with_missing(x, 1:4)
  own <- predict(fit_tree(x, d$number, majority = TRUE), gaps)
  expect_same_numbers(adapter_predict(fit_tree(x, d$number), gaps), own)
})

test_that("a value at a break goes the way that the split says", {
  skip_if_not_installed("rpart")
  grown <- rpart::rpart(y ~ a + colour, cbind(x, y = d$number), cp = 0.002)
  for (fit in list(partykit::as.party(grown), fit_tree(x[c("a", "colour")], d$number))) {
    breaks <- unlist(partykit::nodeapply(fit, partykit::nodeids(fit), function(node) {
      node$split$breaks
    }))
    expect_reads(fit, expand.grid(a = breaks, colour = levels(x$colour)))
  }
  expect_not_native(fit, transform(x, a = a / 0), "infinite")
})
