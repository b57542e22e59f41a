skip_if_not_installed("mgcv")
d <- table_data(260)
x <- d$x
fit_gam <- function(formula, family = gaussian(), ..., fitter = mgcv::gam) {
  suppressWarnings(fitter(formula, family, d$train, ...))
}

test_that("smooths of one variable are read, alone or times another", {
  formulas <- list(
    size ~ s(a) + s(log(span), bs = "cr", k = 4) + kind * b,
    size ~ 0 + s(a, by = kind, k = 4) + s(b, by = span, bs = "ps", k = 5) + kind,
    size ~ s(a, k = 4) + s(site, bs = "re") + s(site, b, bs = "re"),
    size ~ a + poly(b, 2)
  )
  for (formula in formulas) {
    expect_native(fit_gam(formula), x, d$test$size)
  }
  discrete <- fit_gam(size ~ s(a) + s(b, k = 4), discrete = TRUE, fitter = mgcv::bam)
  expect_native(discrete, x, d$test$size)
})

test_that("tensor products are read, so that each margin can be shuffled alone", {
  formulas <- list(
    size ~ te(a, b, k = c(4, 3)), size ~ s(a, k = 4) + ti(a, span, k = 3, by = b),
    size ~ t2(a, b, k = 3), size ~ te(a, b, span, k = 3, bs = c("tp", "cr", "cr")),
    size ~ te(a, site, bs = c("cr", "re"), k = c(3, 8))
  )
  for (formula in formulas) {
    fit <- fit_gam(formula)
    expect_native(fit, x, d$test$size)
    # Fewer distinct values than basis functions.
    expect_reads(fit, transform(x, a = sign(a)))
  }
})

test_that("a smooth of two variables is read only if they move together", {
  fit <- fit_gam(size ~ s(a, b, k = 8) + kind)
  expect_engines_agree(fit, x, d$test$size, times = 2, groups = list(both = c("a", "b")))
  expect_error(permutation_importance(fit, x, d$test$size, engine = "native"), "apart")
})

test_that("families are read on the scale of the outcome, with their offsets", {
  expect_native(fit_gam(two ~ s(a, k = 4) + b, binomial("probit")), x, d$test$two)
  counts <- mgcv::gam(count ~ s(a, k = 4), mgcv::nb(), d$train, offset = log(span))
  expect_native(counts, x, d$test$count)
  expect_native(fit_gam(count ~ s(a, k = 4) + offset(log(span)), quasipoisson()), x, d$test$count)
  expect_native(fit_gam(share ~ s(a, k = 4), mgcv::betar()), x, d$test$share)
  expect_native(fit_gam(grade ~ s(a, k = 4) + kind, mgcv::ocat(R = 3)), x, d$test$grade)
  expect_native(fit_gam(list(size ~ s(a, k = 4) + kind, ~b), mgcv::gaulss()), x, d$test$size)
  classes <- fit_gam(list(grade - 1 ~ s(a, k = 4) + kind, ~ s(b, k = 4) + a), mgcv::multinom(2))
  expect_reads(classes, x)
  cox <- mgcv::gam(time ~ s(a, k = 4) + kind, mgcv::cox.ph(), d$train, weights = status)
  expect_reads(cox, x)
  expect_not_native(fit_gam(count ~ s(a, k = 4), mgcv::ziP()), x, "family")
})

test_that("a new level of a random effect adds nothing, and incomplete rows are left out", {
  fit <- fit_gam(size ~ s(a, k = 4) + s(site, bs = "re"))
  rows <- withr::with_seed(1, with_missing(transform(x, site = sub("a", "new", site)), c(1, 4)))
  suppressWarnings(suppressMessages(expect_engines_agree(fit, rows, d$test$size, times = 2)))
})
