test_that("selected features come best first, whatever was done to the rows", {
  result <- select_distance(iris, "Species", num_terms = 3)
  expect_equal(selected_features(result[4:1, ]), result$feature[1:3])
  expect_equal(selected_features(result[-1, ]), result$feature[2:3])
  expect_error(selected_features(result["feature"]), "selected", class = "featsift_error_argument")
  expect_error(selected_features(iris), class = "featsift_error_argument")
})

test_that("further columns are sorted along, and filled in for features with no score", {
  input <- list(features = c("id", "a", "b", "c"), usable = 2:4)
  decision <- factor(c("rejected", "confirmed", "tentative"))
  result <- new_selection(
    input, c(1, 3, 2), decision == "confirmed", "featsift_test", character(),
    extra = list(decision = decision, hits = c(0L, 9L, 5L)), fill = list(decision = "rejected")
  )
  expect_equal(result$feature, c("b", "c", "a", "id"))
  expect_equal(result$hits, c(9L, 5L, 0L, NA))
  expect_equal(result$decision, decision[c(2, 3, 1, 1)])
  expect_equal(selected_features(result), "b")
  expect_equal(selected_features(result, tentative = TRUE), c("b", "c"))
})

test_that("results print a header and survive saving", {
  result <- select_variance(mtcars, threshold = 1)
  expect_output(print(result), "Selected: +6 of 11")
  expect_identical(unserialize(serialize(result, NULL)), result)
})

test_that("the selected features of a matrix with no names are positions", {
  x <- unname(as.matrix(mtcars[c("mpg", "am", "disp", "wt")]))
  expect_identical(selected_features(select_variance(x, threshold = 2)), c(3L, 1L))
  result <- permutation_importance(
    NULL, x, x[, 4] + 0.1 * x[, 2],
    predict_fn = function(model, data) data[, 4]
  )
  expect_identical(x[, selected_features(result)], x[, 4])
})
