test_that("the default ranking for numbers matches cor() and lm()", {
  withr::local_seed(1)
  for (rows in c(20, 150)) {
    x <- awkward_table(rows)
    y <- 1e6 + x$normal + stats::rnorm(rows)
    expected <- suppressWarnings(vapply(x, naive_association, numeric(1), y))
    expect_equal(scores_of(select_hybrid(x, y), names(x)), unname(expected), tolerance = 1e-7)
  }
})

test_that("a function ranks all rows, then each fold's training rows alone", {
  seen <- list()
  ranking <- function(x, y) {
    seen[[length(seen) + 1]] <<- rownames(x)
    c(hp = 1, wt = 2, cyl = NA)
  }
  x <- mtcars[c("cyl", "wt", "hp")]
  result <- select_hybrid(x, mtcars$mpg, ranking = ranking, folds = list(1:5, 6:9))
  expect_equal(seen, list(rownames(x), rownames(x)[-(1:5)], rownames(x)[-(6:9)]))
  expect_equal(result$feature, c("wt", "hp", "cyl"))
})

test_that("a function may return a selector's result", {
  x <- unname(as.matrix(cbind(as.integer(iris$Species), iris[1:4])))
  run <- function(...) withr::with_seed(1, select_hybrid(x, "V1", metric = "accuracy", ...))
  folds <- list(seq(1, 150, 3), seq(2, 150, 3))
  result <- run(ranking = select_distance, folds = folds)
  expect_equal(hybrid_path(result), hybrid_path(run(folds = folds)))
  expect_equal(result$feature, run(folds = folds)$feature)
})

test_that("a Boruta result or an importance result gives the order", {
  withr::local_seed(2)
  run <- function(ranking) suppressMessages(select_hybrid(mtcars, "mpg", ranking = ranking))
  boruta <- select_boruta(mtcars, "mpg", importance = importance_forest(trees = 30), rounds = 15)
  expect_equal(run(boruta)$feature, boruta$feature)
  importance <- permutation_importance(
    stats::lm(mpg ~ wt + qsec, mtcars), mtcars[c("qsec", "wt")], mtcars$mpg,
    metrics = c("rmse", "mae")
  )
  expect_equal(run(importance)$feature[1:3], c("wt", "qsec", "cyl"))
})

test_that("a ranking that does not fit is refused", {
  run <- function(ranking) select_hybrid(mtcars, "mpg", ranking = ranking)
  expect_error(run(function(x, y) 1:3), "10 columns", class = "featsift_error_ranking")
  expect_error(run(function(x, y) stop("oops")), "oops", class = "featsift_error_ranking")
  expect_error(run(select_variance(iris)), "Species", class = "featsift_error_names")
  expect_error(run(1:10), "ranking", class = "featsift_error_argument")
})
