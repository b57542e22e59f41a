skip_if_not_installed("randomForest")
withr::local_seed(1)
d <- model_data()
fit_forest <- function(...) randomForest::randomForest(..., ntree = 8)

test_that("regression and classification forests are called and read", {
  x <- cbind(id = "row", d$x[6:1])
  for (y in list(d$number, d$two, d$three)) {
    for (fit in list(fit_forest(d$x, y), fit_forest(y ~ ., cbind(d$x, y)))) {
      own <- predict(fit, x, type = if (is.factor(y)) "prob" else "response")
      expect_same_numbers(adapter_predict(fit, x), unclass(own))
      expect_equal(colnames(adapter_predict(fit, x)), levels(y))
      expect_reads(fit, x)
    }
  }
  expect_reads(fit_forest(d$x, d$number, corr.bias = TRUE), d$x)
  expect_reads(fit_forest(d$x, d$number, maxnodes = 4), d$x)
  expect_reads(fit_forest(d$x, d$three, maxnodes = 4), d$x)
  expect_reads(randomForest::combine(fit_forest(d$x, d$number), fit_forest(d$x, d$number)), d$x)
  expect_reads(fit_forest(unname(d$matrix), d$two), d$matrix)
  expect_reads(randomForest::randomForest(d$x, d$three, ntree = 1), d$x)
})

test_that("levels are matched by label, however they are ordered or stored", {
  fit <- fit_forest(d$x, d$number)
  rows <- which(d$x$colour != "green")
  labels <- as.character(d$x$colour[rows])
  for (colour in list(labels, factor(labels), factor(labels, levels(d$x$colour)[c(2:4, 1)]))) {
    x <- d$x[rows, ]
    x$colour <- colour
    expect_same_numbers(adapter_predict(fit, x), predict(fit, d$x)[rows])
    expect_reads(fit, x)
  }
  x$colour <- replace(as.character(x$colour), 2, "pink")
  expect_equal(which(is.na(adapter_predict(fit, x))), 2)
})

test_that("text, ordered factors and 53 levels give the same in any subset of rows", {
  x <- transform(d$x, colour = as.character(colour), b = ordered(b), noise = gl(53, 1, 120))
  rows <- which(x$colour == "red")
  for (fit in list(fit_forest(x, d$number), fit_forest(y ~ ., cbind(x, y = d$number)))) {
    expect_same_numbers(adapter_predict(fit, x, rows), predict(fit, x)[rows])
    expect_reads(fit, x)
  }
})

test_that("rows with missing values are NA", {
  x <- with_missing(d$x)
  fit <- fit_forest(d$x, d$three)
  expect_equal(is.na(adapter_predict(fit, x)[, 1]), !complete.cases(x))
  expect_not_native(fit, x, "missing values")
})

test_that("labels follow the forest's cutoffs", {
  fit <- fit_forest(d$x, d$two, cutoff = c(0.8, 0.2))
  scores <- adapter_predict(fit, d$x) %*% as_sift_model(fit, x = d$x)$decision
  expect_equal(colnames(scores)[max.col(scores, "first")], as.character(predict(fit, d$x)))
})

test_that("text columns and incomplete rows reach the native engine", {
  x <- transform(d$x, colour = as.character(colour))
  fit <- fit_forest(x, d$number)
  x <- with_missing(x)
  result <- suppressMessages(expect_engines_agree(fit, x, d$number, times = 2, batch_size = 20))
  expect_gt(result$importance[result$feature == "colour"], 0)
})

test_that("a factor is refused where the forest was trained on numbers", {
  skip_if_not_installed("randomForest")
  fit <- randomForest::randomForest(mpg ~ cyl + wt, mtcars, ntree = 3)
  expect_error(
    permutation_importance(fit, transform(mtcars, cyl = factor(cyl)), "mpg"), "cyl",
    class = "featsift_error_model_columns"
  )
})

test_that("text that lacks some of its training values is pointed out", {
  skip_if_not_installed("randomForest")
  flowers <- transform(iris, Species = as.character(Species))
  set.seed(1)
  fit <- randomForest::randomForest(Petal.Length ~ Species, flowers, ntree = 3)
  expect_no_warning(permutation_importance(fit, flowers, "Petal.Length"))
  expect_warning(
    suppressWarnings(
      permutation_importance(fit, flowers[51:150, ], "Petal.Length"), "featsift_warning_scale"
    ), "Species",
    class = "featsift_warning_text_codes"
  )
})
