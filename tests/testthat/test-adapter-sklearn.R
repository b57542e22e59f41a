sklearn <- function(module) {
  skip_without_python("sklearn")
  reticulate::import(paste0("sklearn.", module))
}

test_that("probabilities are named by `classes_`, whatever the order of the levels", {
  x <- unname(as.matrix(iris[1:4]))
  fit <- sklearn("linear_model")$LogisticRegression(max_iter = 500L)
  fit$fit(x, as.character(iris$Species))
  y <- factor(iris$Species, rev(levels(iris$Species)))
  plain <- function(fit, x) `colnames<-`(fit$predict_proba(x), levels(iris$Species))
  expected <- seeded_importance(fit, x, y, predict_fn = plain)
  expect_same_figures(seeded_importance(fit, x, y), expected)
  expect_same_figures(seeded_importance(fit, iris, "Species"), expected)
  fit$fit(x, c(30L, 20L, 10L)[iris$Species])
  expect_same_figures(seeded_importance(fit, x, c(30, 20, 10)[iris$Species]), expected, 1e-2)
})

test_that("regressors, classifiers with no probabilities and sparse input are called as they are", {
  skip_if_not_installed("Matrix")
  x <- unname(as.matrix(mtcars[c("wt", "hp", "vs")]))
  plain <- function(fit, x) fit$predict(reticulate::np_array(as.matrix(x))$copy())
  same <- function(fit, x, y) {
    expected <- seeded_importance(fit, x, y, predict_fn = plain)
    expect_same_figures(seeded_importance(fit, x, y), expected)
  }
  ridge <- sklearn("linear_model")$Ridge()$fit(x, mtcars$mpg)
  same(ridge, x, mtcars$mpg)
  same(ridge, Matrix::Matrix(x, sparse = TRUE), mtcars$mpg)
  scaler <- sklearn("preprocessing")$StandardScaler(copy = FALSE)
  svm <- sklearn("pipeline")$make_pipeline(scaler, sklearn("svm")$SVC())
  svm$fit(reticulate::np_array(x)$copy(), mtcars$am == 1)
  same(svm, x, mtcars$am == 1)
  expect_equal(x[, 1], mtcars$wt)
  codes <- as.integer(iris$Species) - 1L
  labeller <- sklearn("svm")$SVC()$fit(unname(as.matrix(iris[1:2])), codes)
  expect_equal(seeded_importance(labeller, iris[1:2], codes)$metric[[1]], "accuracy")
  tree <- sklearn("tree")$DecisionTreeRegressor(max_depth = 2L, random_state = 1L)$fit(x, mtcars$am)
  expect_equal(seeded_importance(tree, x, mtcars$am)$metric[[1]], "rmse")
  unfitted <- sklearn("svm")$SVC()
  expect_error(permutation_importance(unfitted, x, mtcars$am), class = "featsift_error_model")
})

test_that("a pipeline gets its columns by name, with categories and missing values", {
  skip_without_python("pandas")
  x <- data.frame(kind = as.character(iris$Species), width = iris$Petal.Width)
  encoder <- sklearn("preprocessing")$OneHotEncoder(handle_unknown = "ignore")
  steps <- sklearn("compose")$make_column_transformer(
    reticulate::tuple(encoder, list("kind")),
    reticulate::tuple(sklearn("impute")$SimpleImputer(), list("width"))
  )
  fit <- sklearn("pipeline")$make_pipeline(steps, sklearn("linear_model")$Ridge())
  fit$fit(x, iris$Sepal.Length)
  x$width[[3]] <- NaN
  x$kind[[60]] <- "unseen"
  plain <- function(fit, x) fit$predict(x)
  expected <- seeded_importance(fit, x, iris$Sepal.Length, predict_fn = plain)
  given <- data.frame(id = 1:150, width = x$width, kind = factor(x$kind, exclude = "unseen"))
  given$width[[3]] <- NA
  result <- seeded_importance(fit, given, iris$Sepal.Length)
  expect_equal(by_feature(result), c(id = 0, by_feature(expected)))
  expect_error(permutation_importance(fit, given[1:2], iris$Sepal.Length), "kind")
})

test_that("multi-label estimators are scored on each label's probability", {
  x <- unname(as.matrix(iris[1:2]))
  y <- cbind(iris$Petal.Length > 3, iris$Petal.Width > 1.6) + 0L
  logistic <- sklearn("linear_model")$LogisticRegression()
  shares <- apply(y, 2, function(label) logistic$fit(x, label)$predict_proba(x)[, 2])
  wrappers <- c(
    sklearn("multioutput")$MultiOutputClassifier, sklearn("multiclass")$OneVsRestClassifier
  )
  for (wrapper in wrappers) {
    result <- seeded_importance(wrapper(logistic)$fit(x, y), x, y)
    expect_equal(result$metric[[1]], "brier")
    expect_equal(result$baseline[[1]], mean((shares - y)^2))
  }
})
