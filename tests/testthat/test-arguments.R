test_that("every export names a first argument that is missing", {
  needs_none <- c(
    "autoplot", "tidy", "glance", "importance_extra_trees", "importance_forest", "importance_glm",
    "learner_ridge"
  )
  if (!rlang::is_installed("recipes")) needs_none <- c(needs_none, "step_sift")
  for (name in setdiff(getNamespaceExports("featsift"), needs_none)) {
    first <- names(formals(name))[[1]]
    expect_error(do.call(name, list()), paste0(first, ".* missing"), class = "featsift_error")
  }
})

test_that("a factor is no number", {
  expect_error(importance_forest(trees = factor(500)), "factor", class = "featsift_error_argument")
  expect_error(select_hybrid(mtcars, "mpg", sizes = factor(5)), class = "featsift_error_argument")
})

test_that("a data frame with a short column is refused", {
  x <- structure(list(a = 1:1000 / 2, tail = 1:2), class = "data.frame", row.names = 1:1000)
  first <- function(model, data) data$a
  expect_error(select_variance(x), "tail", class = "featsift_error_data")
  expect_error(
    permutation_importance(NULL, x, 1:1000, predict_fn = first), "tail",
    class = "featsift_error_data"
  )
})
