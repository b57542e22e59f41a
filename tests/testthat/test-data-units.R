test_that("a stratum is one unit if it is small and one of many", {
  units <- function(size, count) stratum_units(NULL, rep(seq_len(count), each = size))
  expect_identical(units(30, 10), rep(1:10, each = 30))
  expect_null(units(31, 100))
  expect_null(units(5, 9))
  expect_identical(stratum_units(rep(1:50, 2), rep(1:25, 4)), rep(1:25, 4))
  expect_identical(stratum_units(rep(1:50, 2), rep(1:25, each = 4)), rep(1:50, 2))
})
