test_that("a group is one row, and a column in no group stands alone", {
  set.seed(1)
  x <- data.frame(noise_matrix(200, 8), id = paste0("r", 1:200), key = paste0("k", 1:200))
  y <- x$x1 + x$x8 + rnorm(200)
  groups <- list(first = c("x1", "x2", "id"), again = 1, rest = 3:6, keys = "key")
  expect_message(result <- select_boruta(x, y, groups = groups, alpha = 0.01), "scoring id")
  expect_setequal(result$feature, c(names(groups), "x7", "x8"))
  expect_setequal(result$feature[result$selected], c("first", "again", "x8"))
  expect_identical(result$members[result$feature == "rest"], "x3, x4, x5, x6")
  expect_identical(attr(result, "groups_members")$rest, paste0("x", 3:6))
  expect_setequal(selected_features(result), c("x1", "x2", "id", "x8"))
  expect_identical(result$score[result$feature == "keys"], NA_real_)
})

test_that("a group's importance is the sum over its members", {
  set.seed(2)
  x <- noise_matrix(100, 30)
  y <- x[, 1] + rnorm(100)
  seen <- list()
  spy <- function(x, y) {
    seen[[length(seen) + 1]] <<- absolute_correlation(x, y)
    seen[[length(seen)]]
  }
  groups <- split(1:30, rep(letters[1:5], c(1, 2, 4, 8, 15)))
  result <- select_boruta(x, y, importance = spy, groups = groups, adjust = "none")
  sums <- function(offset) {
    roots <- sqrt(sapply(seen, function(one) sapply(groups, function(at) sum(one[offset + at]))))
    array(roots, c(dim(roots), 1))
  }
  expected <- naive_calibration(sums(0), sums(30))
  expect_equal(result$p_value[match(names(groups), result$feature)], expected)
})

test_that("large groups of noise have no advantage, and many small effects add up", {
  skip_on_cran()
  groups <- split(1:63, rep(letters[1:12], c(12, 30, 12, rep(1, 9))))
  rates <- discovery_rates(1:30, 1, function() {
    x <- noise_matrix(200, 63)
    y <- 0.2 * rowSums(x[, 1:12]) + rnorm(200)
    list(x = x, y = y, groups = groups, importance = importance_extra_trees(trees = 8))
  })
  expect_gt(rates[["true"]], 0.9)
  expect_lt(rates[["false"]], 0.1)
})

test_that("clusters and an unnamed matrix give columns that can be taken from x", {
  set.seed(3)
  x <- unname(noise_matrix(200, 6))
  x[, 5] <- x[, 2] + rnorm(200, sd = 0.1)
  result <- select_boruta(x, x[, 2] + rnorm(200), groups = cluster_features(x), alpha = 0.01)
  expect_identical(selected_features(result), c(2L, 5L))
})

test_that("unknown members and clashing names are refused", {
  run <- function(pattern, groups) {
    expect_error(
      select_boruta(mtcars, "mpg", groups = groups), pattern,
      class = "featsift_error_groups"
    )
  }
  run("weight", list(size = c("disp", "weight")))
  run("outcome", list(size = c("disp", "mpg")))
  run("outside any group", list(wt = c("disp", "hp")))
})
