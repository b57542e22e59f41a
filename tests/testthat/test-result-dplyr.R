skip_if_not_installed("dplyr")
withr::local_seed(1)
importance <- permutation_importance(lm(mpg ~ ., mtcars), mtcars, "mpg", metrics = c("rmse", "r2"))

test_that("a grouped result stays a result, and is still grouped", {
  top <- importance |>
    dplyr::group_by(.data$metric) |>
    dplyr::slice_max(.data$importance, n = 3) |>
    dplyr::mutate(share = .data$importance / sum(.data$importance)) |>
    dplyr::select(-"members")
  expect_equal(sum(top$share), 2)
  for (result in list(top, dplyr::ungroup(top))) {
    expect_setequal(as.character(autoplot(result)$data$feature), importance$feature[1:3])
    expect_identical(nrow(autoplot(result, type = "boxplot")$data), 60L)
  }
  expect_s3_class(dplyr::ungroup(top), class(importance), exact = TRUE)
})

test_that("a summary is no result", {
  grouped <- dplyr::group_by(importance, .data$metric)
  counts <- list(dplyr::count(importance, .data$metric), dplyr::summarise(grouped, n = dplyr::n()))
  for (count in counts) {
    expect_identical(count, tibble::tibble(metric = c("r2", "rmse"), n = 10L))
  }
})

test_that("a grouped Boruta result is plotted and resolved", {
  result <- select_boruta(mtcars, "mpg", rounds = 11, importance = importance_forest(trees = 50))
  grouped <- dplyr::group_by(result, .data$decision)
  expect_true("tentative" %in% result$decision)
  expect_identical(as.data.frame(autoplot(grouped)$data), as.data.frame(autoplot(result)$data))
  expect_equal(resolve_tentative(grouped), resolve_tentative(result))
})
