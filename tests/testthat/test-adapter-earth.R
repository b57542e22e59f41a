skip_if_not_installed("earth")
# earth finds its contrasts for several classes only on the search path.
suppressPackageStartupMessages(withr::local_package("earth"))
d <- model_data(200)
data <- cbind(d$x, number = d$number + d$x$a * d$x$b, two = d$two, three = d$three)
fit_earth <- function(outcome, ...) {
  suppressWarnings(earth::earth(reformulate(names(d$x), outcome), data, ...))
}

test_that("hinges, their products, dummies and linear terms are read", {
  expect_native(fit_earth("number", degree = 3, penalty = -1, nk = 25), d$x[6:1], data$number)
  expect_native(fit_earth("number", linpreds = TRUE), d$x, data$number)
  expect_native(earth::earth(number ~ log(count + 1) + poly(a, 2), data), d$x, data$number)
  outcomes <- cbind(first = d$number, second = data$number)
  expect_native(earth::earth(d$matrix, outcomes, degree = 2), d$matrix, outcomes)
  expect_native(earth::earth(d$x, d$number, degree = 2), d$x[6:1], d$number)
})

test_that("classes are read as probabilities with a GLM, and as labels without", {
  for (outcome in c("two", "three")) {
    expect_native(fit_earth(outcome, glm = list(family = binomial)), d$x, data[[outcome]])
    expect_engines_agree(fit_earth(outcome), d$x, data[[outcome]], times = 2)
  }
  counts <- round(exp(d$number / 2))
  expect_native(earth::earth(d$matrix, counts, glm = list(family = poisson)), d$matrix, counts)
})

test_that("a model with an offset, or with no term, is left to predict()", {
  expect_not_native(earth::earth(number ~ a + offset(b), data), d$x, "offset")
  expect_not_native(fit_earth("number", nprune = 1), d$x, "no column")
})
