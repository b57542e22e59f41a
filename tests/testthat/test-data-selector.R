test_that("every way to give the outcome gives the same result", {
  expected <- select_distance(iris[1:4], iris$Species)
  expect_identical(select_distance(iris, "Species"), expected)
  expect_identical(select_distance(Species ~ ., data = iris), expected)
  expect_identical(select_distance(Species ~ ., iris), expected)
  expect_identical(select_distance(iris, Species ~ .), expected)
  expect_identical(select_distance(as.matrix(iris[1:4]), iris["Species"]), expected)
  codings <- list(
    as.character(iris$Species), as.integer(iris$Species), as.ordered(iris$Species),
    factor(iris$Species, c("unused", rev(levels(iris$Species))))
  )
  for (y in codings) {
    expect_equal(select_distance(iris[1:4], y), expected)
  }
})

test_that("a column that repeats the outcome is no feature", {
  for (y in list(mtcars$am, factor(mtcars$am), mtcars$am == 1)) {
    expect_message(input <- narrowed_data(mtcars, y), class = "featsift_message_outcome_column")
    expect_equal(input$features, setdiff(names(mtcars), "am"))
  }
  expect_message(result <- select_distance(iris, as.character(iris$Species)), "Species")
  expect_equal(nrow(result), 4)
})

test_that("rows with no outcome are left out and counted, weights and all", {
  y <- replace(as.character(iris$Species), c(1, 60), c(NA, ""))
  expect_message(input <- narrowed_data(iris[1:4], y, weights = 1:150), "2 rows")
  expect_equal(input$weights, setdiff(1:150, c(1, 60)))
  expect_equal(input$table$Petal.Width, iris$Petal.Width[-c(1, 60)])
  expect_equal(nrow(input$x), 148)
  expect_equal(
    suppressMessages(select_distance(iris[1:4], y)), select_distance(iris[-c(1, 60), ], "Species")
  )
})

test_that("other outcomes pass only where they are allowed", {
  skip_if_not_installed("survival")
  lung <- survival::lung[c("time", "status", "age", "sex")]
  y <- survival::Surv(replace(lung$time, 1, NA), lung$status)
  input <- suppressMessages(narrowed_data(lung, y, outcome = "any"))
  expect_equal(input$task, "survival")
  expect_equal(input$y, y[-1])
  expect_equal(input$features, c("age", "sex"))
  expect_error(narrowed_data(lung, cbind(lung$time, 1:228)), class = "featsift_error_argument")
})

test_that("an outcome that is absent, short or without variation is refused", {
  x <- iris[1:4]
  expect_error(select_distance(x), "outcome is missing", class = "featsift_error_argument")
  expect_error(select_distance(x, 1:3), "150", class = "featsift_error_argument")
  expect_error(select_distance(iris, "species"), "species", class = "featsift_error_names")
  expect_error(select_distance(x, rep("a", 150)), "2 classes", class = "featsift_error_outcome")
  expect_error(narrowed_data(x, rep(1, 150)), class = "featsift_error_outcome")
  expect_error(select_distance(iris[5], "Species"), class = "featsift_error_data")
  expect_error(select_distance(x, iris$Species, data = iris), class = "featsift_error_argument")
})

test_that("names are kept to the letter, and repeated ones are refused", {
  names <- c("Time (s)", "4.15V", "\u6e29\u5ea6", "{x}")
  x <- stats::setNames(iris, c(names, "HLA-A"))
  expect_setequal(select_distance(`HLA-A` ~ ., data = x)$feature, names)
  expect_equal(select_variance(unname(as.matrix(x[1:2])))$feature, c("V1", "V2"))
  x[[4]][[1]] <- Inf
  expect_error(select_distance(x, "HLA-A"), "{x}", fixed = TRUE)
  expect_error(select_variance(cbind(a = 1:3, a = 2)), class = "featsift_error_names")
})

test_that("tibbles, grouped tibbles and data.tables act as data frames, and stay unchanged", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("data.table")
  expected <- select_distance(iris, "Species")
  for (x in list(dplyr::group_by(iris, Species), data.table::as.data.table(iris))) {
    before <- serialize(x, NULL)
    expect_identical(select_distance(x, "Species"), expected)
    expect_named(narrowed_data(x, "Species")$x, names(iris)[1:4])
    expect_identical(serialize(x, NULL), before)
  }
})
