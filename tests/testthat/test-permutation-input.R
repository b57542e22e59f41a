test_that("every kind of table gives the same result and is left unchanged", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("dplyr")
  skip_if_not_installed("Matrix")
  toy <- toy_problem()
  make <- list(
    tibble::as_tibble, as.matrix, function(x) dplyr::group_by(x, b),
    function(x) data.table::as.data.table(x),
    function(x) Matrix::Matrix(as.matrix(x), sparse = TRUE)
  )
  expected <- seeded_importance(NULL, toy$x, toy$y, predict_fn = toy$predict_fn)
  for (as_table in make) {
    x <- as_table(toy$x)
    predict_fn <- function(model, data) {
      stopifnot(identical(class(data), class(x)), identical(colnames(data), colnames(x)))
      values <- toy$numbers(as.matrix(data))
      if (data.table::is.data.table(data)) data.table::set(data, 1L, "a", 99)
      values
    }
    expect_equal(seeded_importance(NULL, x, toy$y, predict_fn = predict_fn), expected)
    expect_equal(
      seeded_importance(NULL, x, toy$y, predict_fn = predict_fn, batch_size = 9), expected
    )
    expect_equal(x, as_table(toy_problem()$x))
    with_outcome <- as_table(cbind(toy$x, y = toy$y))
    expect_equal(seeded_importance(NULL, with_outcome, "y", predict_fn = predict_fn), expected)
  }
})

test_that("columns of every type reach the model as they were, in the same row order", {
  skip_if_not_installed("haven")
  id <- 1:12
  x <- data.frame(
    id = id, date = as.Date("2020-01-01") + id,
    time = as.POSIXct("2020-01-01", tz = "Asia/Tokyo") + id,
    text = letters[id], flag = id > 6, rank = ordered(id), gap = replace(id, 3, NA)
  )
  x$labelled <- haven::labelled(id + 0, c(low = 1), label = "A question")
  x$matrix <- cbind(u = id, v = -id)
  x$list <- as.list(id)
  predict_fn <- function(model, data) {
    stopifnot(identical(as.list(data), as.list(vctrs::vec_slice(x, data$id))))
    data$id
  }
  result <- permutation_importance(
    NULL, x, id + 0.5,
    predict_fn = predict_fn, groups = list(all = names(x))
  )
  expect_gt(result$importance, 1)
})

test_that("names are kept to the letter, and a matrix without names stays so", {
  names <- c("Time (s)", "4.15V", "\u6e29\u5ea6", "{x}")
  x <- matrix(rnorm(80), 20, dimnames = list(NULL, names))
  total <- function(model, data) rowSums(data)
  result <- permutation_importance(NULL, x, rowSums(x), predict_fn = total)
  expect_setequal(result$feature, names)
  expect_identical(result$members, result$feature)
  expect_error(
    permutation_importance(NULL, x, rowSums(x), predict_fn = total, groups = "{y}"),
    "{y}", fixed = TRUE, class = "featsift_error_groups"
  )
  unnamed <- function(model, data) if (is.null(dimnames(data))) rowSums(data)
  result <- permutation_importance(NULL, unname(x), rowSums(x), predict_fn = unnamed)
  expect_setequal(result$feature, paste0("V", 1:4))
  colnames(x)[[2]] <- "{x}"
  expect_error(
    permutation_importance(NULL, x, rowSums(x)), "{x}",
    fixed = TRUE, class = "featsift_error_names"
  )
})

test_that("the outcome is no feature, unless the model uses a copy of it", {
  fit <- lm(mpg ~ wt, mtcars)
  expect_setequal(permutation_importance(fit, mtcars, mtcars$mpg)$feature, names(mtcars)[-1])
  leaky <- function(model, data) data$mpg
  expect_identical(
    permutation_importance(NULL, mtcars, mtcars$mpg, predict_fn = leaky)$feature[[1]], "mpg"
  )
  expect_error(
    permutation_importance(fit, mtcars, "mpg", groups = "mpg"), "outcome",
    class = "featsift_error_groups"
  )
  labels <- function(model, data) ifelse(data$Petal.Width < 1, "setosa", "virginica")
  expect_setequal(
    permutation_importance(NULL, iris, iris$Species, predict_fn = labels)$feature, names(iris)[1:4]
  )
})

test_that("rows with no outcome or no prediction are left out and counted", {
  fit <- lm(Ozone ~ ., airquality)
  complete <- complete.cases(airquality)
  for (engine in c("native", "predict")) {
    run <- function(rows) {
      seeded_importance(
        fit, airquality[rows, ], "Ozone",
        engine = engine, weights = airquality$Day[rows], strata = "Month"
      )
    }
    expect_message(
      expect_message(result <- run(TRUE), "37 rows", class = "featsift_message_missing_outcome"),
      "5 rows", class = "featsift_message_missing_prediction"
    )
    expect_equal(result, run(complete))
  }
})

test_that("groups may overlap, use positions, or hold everything", {
  toy <- toy_problem()
  with_outcome <- cbind(y = toy$y, toy$x)
  groups <- list(first = 2, pair = c("a", "c"), all = 2:5, c("b", "b"))
  result <- seeded_importance(
    NULL, with_outcome, "y",
    predict_fn = toy$predict_fn, groups = groups, times = 2
  )
  expect_equal(
    by_feature(result, "members"), c(all = "a, b, c, idle", b = "b", first = "a", pair = "a, c")
  )
  expect_equal(
    by_feature(result, "permuted")[["all"]],
    mean(naive_permuted(toy$numbers, toy$x, toy$y, 1:4, observed_orders(1, 40, 2), "rmse"))
  )
  for (bad in list(list(), list(a = character()), list(a = 9), list(a = 1, a = 2), list(a = NA))) {
    expect_error(
      permutation_importance(NULL, toy$x, toy$y, groups = bad),
      class = "featsift_error_groups"
    )
  }
})

test_that("strata that leave most rows alone are pointed out", {
  expect_warning(
    permutation_importance(lm(mpg ~ wt, mtcars), mtcars, "mpg", strata = "qsec"), "28 of 32",
    class = "featsift_warning_argument"
  )
})

test_that("64-bit integers in several outcomes are read as their values", {
  skip_if_not_installed("bit64")
  fit <- lm(cbind(carb, hp) ~ wt, mtcars)
  wide <- data.frame(carb = bit64::as.integer64(mtcars$carb), hp = mtcars$hp)
  expect_identical(
    seeded_importance(fit, mtcars["wt"], wide),
    seeded_importance(fit, mtcars["wt"], mtcars[c("carb", "hp")])
  )
})
