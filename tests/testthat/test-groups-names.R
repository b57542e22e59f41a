test_that("equal remainders form a group, in column order", {
  names <- c("wind_lag1", "temp", "temp_lag1", "{x}", "wind_lag12")
  expected <- list(wind = names[c(1, 5)], temp = names[2:3], `{x}` = "{x}")
  expect_identical(groups_from_names(names, "_lag\\d+$"), expected)
  x <- matrix(0, 2, 5, dimnames = list(NULL, names))
  expect_identical(groups_from_names(x, "_lag\\d+$"), expected)
  expect_identical(groups_from_names(as.data.frame(x), "_lag\\d+$"), expected)
})

test_that("dummies, unnamed columns and empty remainders work", {
  dummies <- stats::model.matrix(~ Species + Petal.Width - 1, iris)
  groups <- groups_from_names(dummies, "(?<=^Species).*")
  expect_equal(lengths(groups), c(Species = 3, Petal.Width = 1))
  expect_equal(groups_from_names(matrix(0, 2, 2), "\\d"), list(V = c("V1", "V2")))
  expect_equal(groups_from_names(c("1", "2", "a"), "\\d"), list(`1` = c("1", "2"), a = "a"))
})

test_that("a pattern that is broken or matches nothing is refused", {
  expect_error(groups_from_names(iris, "("), "pattern", class = "featsift_error_argument")
  expect_error(groups_from_names(iris, "_lag"), "no column", class = "featsift_error_argument")
  expect_error(groups_from_names(iris), "pattern", class = "featsift_error_argument")
  expect_error(groups_from_names(c("a1", "a1"), "1"), class = "featsift_error_names")
})
