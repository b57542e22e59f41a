test_that("special columns score as their plain values", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("haven")
  skip_if_not_installed("data.table")
  numbers <- c(mtcars$carb[-1], NA)
  plain <- data.frame(matrix(numbers, 32, 9))
  special <- plain
  special[1:7] <- list(
    .Date(numbers), .POSIXct(numbers), data.table::as.IDate(.Date(numbers)),
    bit64::as.integer64(numbers), ordered(numbers, 1:8), haven::labelled(numbers, c(one = 1)),
    haven::labelled_spss(c(numbers[-32], 99), na_values = 99)
  )
  special$X8 <- matrix(numbers)
  special$X9 <- as.POSIXlt(.POSIXct(numbers))
  expect_equal(select_variance(special), select_variance(plain))
  y <- bit64::as.integer64(mtcars$cyl)
  expect_equal(select_distance(special, y), select_distance(plain, mtcars$cyl))
})

test_that("text is a factor, and a blank is missing", {
  text <- rep(c("b", "a", "", "c", " "), 4)
  clean <- factor(text, c("a", "b", "c"))
  x <- data.frame(text, read = factor(text), na_level = addNA(clean))
  input <- narrowed_data(x, outcome = "none")
  expect_equal(unname(input$table), list(clean, clean, clean))
  expect_equal(input$x, x)
})

test_that("a matrix column is split as data.frame() splits it", {
  x <- mtcars["mpg"]
  x$m <- as.matrix(mtcars[c("wt", "hp")])
  x$d <- mtcars[c("cyl", "am")]
  expect_equal(select_variance(x), select_variance(do.call(data.frame, x)))
  expect_equal(source_columns(x), c("mpg", "m", "m", "d", "d"))
})

test_that("ID-like text gets no score, and a message", {
  for (id in list(paste0("row", 1:150), sprintf("%05d", c(1:145, 1:5)))) {
    x <- cbind(id, iris)
    expect_message(
      result <- select_distance(x, "Species"), "scoring id",
      class = "featsift_message_id"
    )
    expect_equal(as.list(result[5, ])[1:4], list(
      feature = "id", score = NA_real_, rank = 5L, selected = FALSE
    ))
  }
  expect_error(suppressMessages(narrowed_data(x[c(1, 6)], "Species")), "no feature")
})

test_that("a column that is neither numbers nor categories is refused by name", {
  x <- tibble::tibble(a = 1:3, nested = list(1, 2, 3))
  expect_error(select_variance(x), "nested", class = "featsift_error_data")
  expect_equal(select_variance(~a, data = x)$feature, "a")
})
