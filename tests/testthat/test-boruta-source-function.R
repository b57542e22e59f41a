test_that("a function gets the features, then shuffled copies, with their types", {
  x <- tibble::tibble(
    shadow1 = 1:20, day = as.Date("2020-01-01") + 1:20, text = rep(c("a", "b"), 10)
  )
  seen <- list()
  spy <- function(x, y) {
    seen[[length(seen) + 1]] <<- x
    numeric(ncol(x))
  }
  set.seed(1)
  select_boruta(x, rnorm(20), test = "hits", importance = spy)
  first <- seen[[1]]
  expect_identical(first[1:3], x)
  expect_identical(ncol(first), 8L)
  expect_false(anyDuplicated(names(first)) > 0)
  expect_identical(unname(lapply(first[4:8], sort)), unname(lapply(x[c(1:3, 1:2)], sort)))
  expect_false(identical(first[[4]], first[[7]]))
  expect_false(identical(first[[4]], seen[[2]][[4]]))
})

test_that("a data frame, a matrix and a sparse matrix get the same shadows, each in its own form", {
  skip_if_not_installed("Matrix")
  set.seed(2)
  x <- matrix(rpois(30 * 4, 0.5) + 0, 30)
  x[, 3] <- 0
  donors <- cbind(30:1, rep(1:15, 2))
  rounds <- list(
    new_round(c(1L, 4L), c(1:4, 1L), 5, 2L), new_round(1:4, c(1:4, 1:4), 5, 2L, donors)
  )
  for (round in rounds) {
    dense <- add_shadows(x, round)
    expect_null(colnames(dense))
    expect_identical(unname(as.matrix(add_shadows(as.data.frame(x), round))), dense)
    sparse <- add_shadows(Matrix::Matrix(x, sparse = TRUE), round)
    expect_s4_class(sparse, "dgCMatrix")
    expect_identical(unname(as.matrix(sparse)), dense)
  }
  expect_identical(dense, cbind(x, x[donors[, 1], ], x[donors[, 2], ]))
})

test_that("scores may be named in any order, and the function's random draws move no shadow", {
  set.seed(3)
  data <- robot_sensors()
  run <- function(importance) {
    set.seed(3)
    select_boruta(data$x, data$y, importance = importance)
  }
  result <- run(absolute_correlation)
  expect_true(all(c("x1", "x3") %in% selected_features(result)))
  expect_identical(run(function(x, y) sample(absolute_correlation(x, y))), result)
  as_table <- function(x, y) data.frame(Overall = sort(absolute_correlation(x, y)))
  expect_identical(run(as_table), result)
})

test_that("ranger selects features for a survival outcome", {
  skip_if_not_installed("ranger")
  skip_if_not_installed("survival")
  set.seed(4)
  x <- as.data.frame(noise_matrix(120, 4))
  y <- survival::Surv(ceiling(rank(rexp(120, exp(2 * x$x2))) / 10), runif(120) < 0.8)
  by_ranger <- function(x, y) {
    fit <- ranger::ranger(x = x, y = y, num.trees = 30, importance = "permutation", num.threads = 2)
    fit$variable.importance
  }
  result <- select_boruta(x, y, importance = by_ranger, rounds = 12)
  expect_identical(selected_features(result), "x2")
  intervals <- survival::Surv(y[, 1], y[, 1] + 1, type = "interval2")
  expect_error(select_boruta(x, intervals), "right", class = "featsift_error_outcome")

  weighted <- function(x, y, weights) {
    expect_s3_class(y, "Surv")
    expect_identical(c(nrow(x), nrow(y), length(weights)), rep(119L, 3))
    numeric(ncol(x))
  }
  select_boruta(x, y, importance = weighted, weights = 0:119)
})

test_that("a faulty function gives an error that names the cause", {
  run <- function(importance, ...) select_boruta(iris, "Species", importance = importance, ...)
  error <- expect_error(run(function(x, y) stop("no {luck}")), class = "featsift_error_importance")
  expect_match(conditionMessage(error$parent), "no {luck}", fixed = TRUE)
  expect_error(run(function(x, y) 1:4), "36 columns", class = "featsift_error_importance")
  expect_error(run(function(x, y) names(x)), "character", class = "featsift_error_importance")
  expect_error(run(function(x, y) c(NA, 1:35)), "Sepal.Length", class = "featsift_error_importance")
  expect_error(
    run(absolute_correlation, weights = 1:150), "weights",
    class = "featsift_error_argument"
  )
  expect_error(run(importance_forest), "brackets", class = "featsift_error_argument")
  expect_error(run("forest"), "importance", class = "featsift_error_argument")
})
