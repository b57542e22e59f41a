copies_of <- function(x, y, ...) copy_codes(sift_data(x, y, ..., allow_array = TRUE))

test_that("copies are found in every kind of features and outcome", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("survival")
  set.seed(1)
  x <- replace(noise_matrix(60, 6), c(3, 70), c(NA, 0))
  rows <- sample(60, replace = TRUE)
  frame <- data.frame(x, text = sample(letters, 60, TRUE), day = as.Date("2024-01-01") + 1:60 %/% 9)
  frame$nested <- x[, 1:2]
  tables <- list(
    x, frame, Matrix::Matrix(x * (x > -1), sparse = TRUE), array(x, c(60, 2, 3)),
    as_inputs(list(first = x, second = x[, 1]))
  )
  for (table in tables) {
    for (y in list(rnorm(60), gl(2, 30), survival::Surv(rexp(60)), noise_matrix(60, 2))) {
      found <- copies_of(slice_rows(table, rows), slice_rows(y, rows))
      expect_identical(found, match(rows, unique(rows)))
      expect_null(copies_of(table, y))
    }
  }
})

test_that("rows with another outcome are no copies, and dropped rows do not count", {
  set.seed(2)
  x <- noise_matrix(30, 4)[rep(1:30, 2), ]
  expect_null(copies_of(x, rnorm(60)))
  expect_null(copies_of(x, x[, 1] + 1, weights = rep(1:0, each = 30)))
})

test_that("rows that are equal by chance are no copies", {
  set.seed(3)
  people <- as.data.frame(Titanic)[rep(1:32, c(Titanic)), 1:4]
  expect_null(copies_of(people, "Survived"))
  expect_null(copies_of(model.matrix(~ . - 1, people[1:3]), people$Survived))
  expect_null(copies_of(iris, "Species"))
  expect_null(copies_of(cbind(age = sample(20:80, 2000, TRUE)), runif(2000) < 0.02))
  # Answers that follow one trait are often equal, far more than independent ones would be.
  answers <- round(pmin(pmax(rnorm(500) + noise_matrix(500, 12) / 2, -1), 1))
  expect_gt(sum(duplicated(answers)), 50)
  expect_null(copies_of(answers, rowSums(answers) + rnorm(500) > 0))
})

test_that("a few copies are left alone", {
  set.seed(6)
  x <- noise_matrix(1000, 3)
  with_copies <- function(count) copies_of(x[c(1:1000, seq_len(count)), ], "x1")
  expect_null(with_copies(40))
  expect_identical(with_copies(70), c(1:1000, 1:70))
})

test_that("copies of rows of categories are found once chance is ten times too small", {
  set.seed(4)
  found <- function(columns) {
    mean(replicate(20, {
      rows <- sample(300, replace = TRUE)
      !is.null(copies_of((noise_matrix(300, columns) > 0)[rows, ], gl(2, 150)[rows]))
    }))
  }
  # About 80 rows repeat, and chance makes 22,000 / 2^columns pairs equal.
  expect_gt(found(12), 0.8)
  expect_lt(found(11), 0.2)
})

test_that("copies are one subject in an importance result", {
  set.seed(5)
  x <- data.frame(noise_matrix(50, 3))
  x$y <- x$x1 + rnorm(50)
  fit <- lm(y ~ ., x + rnorm(200))
  rows <- rep(1:50, 4)
  run <- function(...) withr::with_seed(1, permutation_importance(fit, x[rows, ], "y", ...))
  expect_identical(run()$conf_low, run(subjects = rows)$conf_low)
  expect_output(print(run()), "50 distinct")
})
