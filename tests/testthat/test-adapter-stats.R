withr::local_seed(1)
d <- model_data()
data <- cbind(d$x, y = d$number, two = d$two)

test_that("factors, splines, interactions and offsets are read", {
  skip_if_not_installed("splines")
  degree <- 3
  formulas <- list(
    y ~ a + b + count + colour + flag, y ~ poly(a, degree) + splines::ns(b, 3) + log(count + 1),
    y ~ a * colour * flag, y ~ colour:poly(a, 2) + a:b, y ~ 0 + a + colour + flag,
    y ~ 0 + a:colour + flag, y ~ colour / b, y ~ ordered(b) + factor(count > 2) + scale(a),
    y ~ a + offset(2 * b) + offset(count), y ~ . - noise - two
  )
  for (formula in formulas) {
    fit <- lm(formula, data)
    expect_same_numbers(adapter_predict(fit, data), predict(fit, data))
    expect_reads(fit, data)
  }
  expect_reads(lm(y ~ a + colour, data, offset = b), d$x)
  expect_reads(lm(y ~ colour * a, data, contrasts = list(colour = "contr.sum")), d$x)
  expect_reads(lm(y ~ colour, data, contrasts = list(colour = contr.poly(4)[, 1:2])), d$x)
  expect_reads(lm(cbind(y, noise) ~ a * flag + colour, data), d$x)
  expect_equal(read_model(lm(y ~ I(a * b), data), d$x)$design$sources, list(1:2))
})

test_that("aliased terms count as 0, and a missing value gives NA", {
  x <- with_missing(transform(d$x, twin = 2 * a), c(2, 4))
  fit <- lm(y ~ a + twin + b + colour, cbind(x, y = d$number))
  suppressWarnings(expect_reads(fit, x))
})

test_that("plain numeric columns are not copied", {
  table <- read_model(lm(y ~ a + colour, data), data)$design$table
  expect_identical(rlang::obj_address(table[[1]]), rlang::obj_address(data$a))
  expect_length(table, 2)
})

test_that("any container, column order and level order gives the same", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("bit64")
  fit <- lm(y ~ a + count + colour, data)
  tables <- list(
    tibble::as_tibble(d$x[6:1]), data.table::as.data.table(d$x),
    transform(d$x, colour = factor(colour, rev(levels(colour)))),
    transform(d$x, colour = as.character(colour), count = bit64::as.integer64(count))
  )
  for (x in tables) {
    expect_same_numbers(adapter_predict(fit, x), fitted(fit))
    expect_same_numbers(predict_neutral(read_model(fit, x)), fitted(fit))
  }
  expect_reads(lm(y ~ a + b, data), d$matrix)
  x <- data.frame(day = as.Date("2020-01-01") + 1:120, block = I(d$matrix[, 1:2]))
  expect_reads(lm(y ~ day + block, cbind(x, y = d$number)), x)
})

test_that("a variable that is not in `x` is an error, even if R could find it elsewhere", {
  b <- d$x$b
  fit <- lm(y ~ a + b, data)
  expect_error(adapter_predict(fit, d$x[-2]), '"b"', class = "featsift_error_model_columns")
  skip_if_not_installed("Matrix")
  expect_error(adapter_predict(fit, as_sparse(d$matrix)), "sparse")
})

test_that("a binomial glm gives probabilities, named by its classes", {
  outcomes <- list(d$two, d$two == "down", as.numeric(d$two == "down"))
  classes <- list(c("up", "down"), c("FALSE", "TRUE"), c("0", "1"))
  for (index in 1:3) {
    fit <- glm(y ~ a + colour, binomial, cbind(d$x, y = outcomes[[index]]))
    expect_equal(colnames(adapter_predict(fit, d$x)), classes[[index]])
    expect_same_numbers(adapter_predict(fit, d$x)[, 2], fitted(fit))
    expect_reads(fit, d$x)
  }
  counts <- glm(cbind(count, 3) ~ a, binomial, data)
  expect_equal(adapter_predict(counts, d$x), unname(fitted(counts)))
})

test_that("every standard link is read", {
  for (link in c("probit", "cloglog", "cauchit")) {
    expect_reads(glm(two ~ b + colour, binomial(link), data), d$x)
  }
  for (family in list(Gamma(), inverse.gaussian(), gaussian("log"), quasipoisson("sqrt"))) {
    expect_reads(glm(y + 10 ~ a + colour, family, data), d$x)
  }
  expect_reads(glm(count ~ a + offset(log(b + 1)), poisson, data), d$x)
  expect_not_native(glm(y + 10 ~ a, quasi(power(1 / 3)), data), d$x, "link")
})

test_that("subclasses that are the same model are read", {
  skip_if_not_installed("MASS")
  expect_reads(aov(y ~ colour * flag, data), d$x)
  expect_reads(MASS::rlm(y ~ a + colour, data), d$x)
  expect_reads(suppressWarnings(MASS::glm.nb(count ~ a + colour, data)), d$x)
})
