skip_if_not_installed("gbm")
withr::local_seed(1)
d <- model_data()
x <- transform(d$x, flag = as.numeric(flag), b = ordered(b))
fit_gbm <- function(x, y, distribution, formula = y ~ ., ...) {
  suppressWarnings(gbm::gbm(
    formula, distribution, cbind(x, y),
    n.trees = 8, interaction.depth = 4, n.minobsinnode = 3, shrinkage = 0.3, ...
  ))
}

test_that("every distribution is read, with factors and missing values", {
  flag <- as.numeric(d$two == "up")
  outcomes <- list(
    gaussian = d$number, laplace = d$number, poisson = rpois(120, exp(d$number / 3)),
    bernoulli = flag, adaboost = flag, huberized = flag, multinomial = d$three
  )
  for (name in names(outcomes)) {
    for (table in list(x, with_missing(x, c(1, 2, 4)))) {
      fit <- fit_gbm(table, outcomes[[name]], name)
      expect_reads(fit, with_missing(x, c(1, 4))[6:1])
      expect_engines_agree(fit, table, outcomes[[name]], times = 2)
    }
  }
})

test_that("only the best rounds count, and a new level is missing, as in predict()", {
  seen <- x[x$colour != "red", ]
  fit <- fit_gbm(
    seen, rnorm(nrow(seen)), "gaussian", y ~ colour + log(count + 1),
    train.fraction = 0.7
  )
  expect_lt(length(read_model(fit, x)$sizes), 8)
  expect_same_numbers(adapter_predict(fit, x), suppressMessages(predict(fit, x)))
  expect_reads(fit, transform(x, colour = as.character(colour)))
})

test_that("a value at a threshold goes right", {
  fit <- fit_gbm(x["a"], d$number, "gaussian")
  splits <- unlist(lapply(fit$trees, function(tree) tree[[2]][tree[[1]] == 0]))
  expect_reads(fit, data.frame(a = splits))
})
