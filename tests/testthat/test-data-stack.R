test_that("a data frame keeps its class, types and levels, and columns are matched by name", {
  x <- tibble::tibble(
    count = 1:2, kind = factor(c("b", "a"), c("b", "a", "z")), text = c("u", "v"),
    grade = ordered(c("low", "high"), c("low", "high")), day = as.Date("2020-01-01") + 0:1
  )
  other <- data.frame(
    extra = 0, day = as.Date("2021-01-01"), grade = c("high", NA), text = factor(c("w", "u")),
    kind = factor(c("new", "a"), c("a", "new", "unused")), count = c(5, 6)
  )
  expect_identical(stack_rows(x, other), tibble::tibble(
    count = c(1L, 2L, 5L, 6L), kind = factor(c("b", "a", "new", "a"), c("b", "a", "z", "new")),
    text = c("u", "v", "w", "u"), grade = ordered(c("low", "high", "high", NA), c("low", "high")),
    day = as.Date(c("2020-01-01", "2020-01-02", "2021-01-01", "2021-01-01"))
  ))
})

test_that("no value is lost to the type of x", {
  x <- data.frame(whole = 1:2, empty = NA, kind = factor(1:2))
  stacked <- stack_rows(x, data.frame(whole = c(0.5, 3), empty = c(0, 1), kind = NA))
  expect_identical(
    stacked,
    data.frame(whole = c(1, 2, 0.5, 3), empty = c(NA, NA, 0, 1), kind = factor(c(1, 2, NA, NA)))
  )
})

test_that("matrices, arrays and several inputs are stacked", {
  x <- matrix(1:4, 2, dimnames = list(c("r", "s"), c("a", "b")))
  expect_identical(stack_rows(x, data.frame(b = c(7, 8), id = "k", a = 5:6)), cbind(
    a = c(1:2, 5:6), b = c(3:4, 7:8)
  ))
  cube <- structure(array(1:40, c(5, 4, 2)), dtype = "int64")
  top <- structure(cube[1:2, , ], dtype = "int64")
  expect_identical(stack_rows(top, cube[3:5, , ]), cube)
  inputs <- as_inputs(list(cube = top, age = 1:2))
  stacked <- stack_rows(inputs, list(age = 3:5, extra = 1, cube = cube[3:5, , ]))
  expect_identical(unclass(stacked), list(cube = cube, age = 1:5))
  expect_error(stack_rows(inputs, list(age = 3:5)), "cube", class = "featsift_error_reference")
  expect_error(stack_rows(top, cube[, 1:3, ]), "5 x 3 x 2", class = "featsift_error_reference")
})

test_that("a sparse matrix stays sparse, and a dense one dense", {
  skip_if_not_installed("Matrix")
  dense <- cbind(a = c(0, 2, 1, 0), b = c(3, 0, 0, 1))
  sparse <- Matrix::Matrix(dense, sparse = TRUE)
  for (other in list(dense[3:4, ], sparse[3:4, 2:1], as.data.frame(dense[3:4, ]))) {
    expect_identical(stack_rows(sparse[1:2, ], other), sparse)
    expect_identical(stack_rows(dense[1:2, ], other), dense)
  }
})

test_that("a reference that does not fit is refused by its column", {
  x <- data.frame(a = 1:2, b = c(0.5, 1))
  expect_refused <- function(x, other, pattern) {
    expect_error(stack_rows(x, other), pattern, class = "featsift_error_reference")
  }
  expect_refused(x, x["a"], 'lacks the column "b"')
  expect_refused(x, transform(x, b = "text"), "character.* for b")
  expect_refused(as.matrix(x), transform(x, b = factor(1:2)), "factor.* for b")
  expect_refused(matrix(0, 2, 2), matrix(0, 2, 3), "2 x 3")
  expect_refused(new_layer(NULL, 2, 3, FALSE, NULL), x, "layer")
  expect_error(stack_rows(x, 1:2), "reference", class = "featsift_error_argument")
})
