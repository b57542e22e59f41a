skip_if_not_installed("tune")

test_that("the fits of fit_resamples() are those of cross_fit(), with tune's predictions", {
  withr::local_seed(1)
  folds <- rsample::vfold_cv(mtcars[c("mpg", "wt", "hp")], 3)
  workflow <- workflows::workflow(mpg ~ ., parsnip::linear_reg())
  control <- tune::control_resamples(extract = identity, save_pred = TRUE)
  resampled <- tune::fit_resamples(workflow, folds, control = control)
  importance <- function(object) {
    force(object)
    withr::with_seed(1, permutation_importance(object, times = Inf))
  }
  result <- importance(resampled)
  expect_equal(result, importance(cross_fit(workflow, folds = folds)))
  predicted <- tune::collect_predictions(resampled)
  expect_equal(result$baseline[[1]], sqrt(mean((predicted$mpg - predicted$.pred)^2)))
  resampled$.extracts <- NULL
  expect_error(importance(resampled), "extract = identity", class = "featsift_error_model")
})
