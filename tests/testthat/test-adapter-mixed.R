d <- table_data(260)
x <- d$x
with_new_group <- transform(x, site = sub("a", "new", site))
test_that("lme4's random intercepts and slopes are read, and a new group has none", {
  skip_if_not_installed("lme4")
  formulas <- list(
    size ~ poly(a, 2) + kind * b + (1 | site), size ~ a + (a + kind | site),
    size ~ 1 + (log(span) + b || site) + (1 | kind),
    size ~ a + I(2 * a) + offset(b) + (0 + a | site)
  )
  for (formula in formulas) {
    fit <- quietly(lme4::lmer(formula, d$train))
    quietly(expect_native(fit, with_new_group, d$test$size))
  }
  fit <- quietly(lme4::glmer(two ~ a + (b | site), d$train, binomial("probit")))
  expect_native(fit, x, d$test$two)
  fit <- quietly(lme4::glmer(count ~ a + (1 | site), d$train, poisson, offset = log(span)))
  expect_native(fit, x, d$test$count)
})

test_that("groups may be numbers, and rows with no group are left out", {
  skip_if_not_installed("lme4")
  as_numbers <- function(rows) transform(rows, site = 1e5 * as.integer(site))
  fit <- lme4::lmer(size ~ a + (1 | site), as_numbers(d$train))
  expect_native(fit, as_numbers(x), d$test$size)
  rows <- withr::with_seed(1, with_missing(as_numbers(x), 4))
  quietly(expect_engines_agree(fit, rows, d$test$size, times = 2))
})

test_that("each member of a nested group can be shuffled alone", {
  skip_if_not_installed("lme4")
  train <- transform(d$train, span = round(span), size = size + sin(as.integer(site:kind)) * a)
  rows <- transform(with_new_group, span = round(span))
  for (formula in list(size ~ (a | site / kind), size ~ a + (0 + a | kind:span:site))) {
    fit <- quietly(lme4::lmer(formula, train))
    result <- quietly(expect_native(fit, rows, d$test$size))
    expect_true(all(result$importance[result$feature %in% c("site", "kind")] != 0))
  }
})

test_that("with too many nested groups, their members must move together", {
  skip_if_not_installed("lme4")
  withr::local_seed(1)
  rows <- data.frame(school = gl(900, 4), class = gl(1800, 2), a = rnorm(3600))
  y <- rows$a + rnorm(900)[rows$school] + rnorm(1800)[rows$class] + rnorm(3600)
  fit <- quietly(lme4::lmer(y ~ a + (1 | school / class), rows))
  expect_engines_agree(fit, rows, y, times = 1, groups = list(place = c("school", "class")))
  expect_error(permutation_importance(fit, rows, y, engine = "native"), "apart")
})

test_that("glmmTMB's means are read, with offsets and extra zeros", {
  quietly(skip_if_not_installed("glmmTMB"))
  fit_tmb <- function(formula, ...) quietly(glmmTMB::glmmTMB(formula, d$train, ...))
  expect_reads(fit_tmb(size ~ poly(a, 2) + diag(b | site), dispformula = ~kind), with_new_group)
  expect_native(fit_tmb(two ~ a + cs(0 + kind | site), binomial), x, d$test$two, tolerance = 1e-6)
  expect_reads(fit_tmb(size ~ a + (1 | site / kind)), x)
  counts <- glmmTMB::glmmTMB(count ~ a + (1 | site), d$train, glmmTMB::nbinom2, offset = log(span))
  expect_reads(counts, x)
  expect_reads(fit_tmb(count ~ a + (1 | site), poisson, ziformula = ~1), x)
  zeros <- fit_tmb(count ~ a + offset(log(span)), poisson, ziformula = ~ b + (1 | site))
  expect_native(zeros, x, d$test$count, tolerance = 1e-6)
  truncated <- fit_tmb(count ~ a, glmmTMB::truncated_poisson, ziformula = ~1)
  expect_not_native(truncated, x, "truncated_poisson")
})
