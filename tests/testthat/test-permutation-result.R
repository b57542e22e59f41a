fit <- lm(mpg ~ wt + hp + qsec, mtcars)
result <- seeded_importance(
  fit, mtcars[c("qsec", "hp", "wt")], mtcars$mpg,
  metrics = c("r2", "mae"), times = 4
)

test_that("the result is a plain, sorted tibble that summarises its repeats", {
  expect_named(result, c(
    "feature", "metric", "importance", "std_error", "std_dev", "conf_low", "conf_high", "p_value",
    "baseline", "permuted", "members"
  ))
  expect_identical(result$feature, rep(c("wt", "hp", "qsec"), 2))
  expect_equal(result$baseline[[1]], summary(fit)$r.squared)
  repeats <- permutation_repeats(result)
  expect_named(repeats, c("feature", "metric", "repeat_id", "baseline", "permuted", "importance"))
  by_row <- matrix(repeats$importance, 4)
  expect_equal(result$importance, colMeans(by_row))
  expect_equal(result$std_dev, apply(by_row, 2, sd))
  expect_identical(permutation_repeats(result[c(5, 1), ]), repeats[c(17:20, 1:4), ])
})

test_that("it prints a header, and is saved whole and small", {
  expect_output(print(result), "Task:\\s+regression.*Rows:\\s+32.*Engine:\\s+native.*Repeats:\\s+4")
  binary <- permutation_importance(glm(am ~ wt, binomial(), mtcars), mtcars, "am")
  expect_output(print(binary), "Event:\\s+1")
  saved <- serialize(result, NULL)
  expect_identical(unserialize(saved), result)
  expect_lt(length(saved), 5000)
})

test_that("repeats are refused where there are none", {
  exact <- permutation_importance(fit, mtcars, "mpg", times = Inf)
  expect_true(all(is.na(exact$std_dev)))
  expect_error(permutation_repeats(exact), "exact", class = "featsift_error_argument")
  expect_error(
    permutation_repeats(rbind(result, result)), "added",
    class = "featsift_error_argument"
  )
  expect_error(permutation_repeats(mtcars), "result", class = "featsift_error_argument")
})
