test_that("donors stay within strata, and every order is as likely", {
  strata <- c(1L, 2L, 1L, 3L, 2L, 1L)
  draw <- stratum_shuffler(strata)
  donors <- vapply(1:2400, function(round) draw(1L, 7, round), integer(6))
  expect_true(all(strata[donors] == strata))
  counts <- table(apply(donors, 2, paste, collapse = ""))
  expect_length(counts, 12)
  expect_gt(chisq.test(counts)$p.value, 0.001)
})

test_that("a subject takes one other's rows, forwards or backwards, stretched to fit", {
  set.seed(1)
  subjects <- sample(rep(1:8, c(1, 2, 3, 4, 4, 4, 7, 12)))
  strata <- (subjects > 4) + 1L
  draw <- subject_shuffler(subjects, seq_along(subjects), strata)
  directions <- vapply(1:40, function(round) {
    donors <- draw(1L, 7, round)
    sources <- tapply(subjects[donors], subjects, unique)
    expect_setequal(unlist(sources), 1:8)
    expect_identical(strata[donors], strata)
    steps <- diff(donors[subjects == 8])
    expect_true(all(steps >= 0) || all(steps <= 0))
    expect_setequal(donors[subjects == 8], which(subjects == sources[[8]]))
    sign(sum(steps))
  }, numeric(1))
  expect_setequal(directions, c(-1, 1))
})

test_that("noise that is constant within subjects is confirmed only without `subjects`", {
  set.seed(1)
  chicks <- cbind(as.data.frame(ChickWeight), noise_matrix(50, 10)[ChickWeight$Chick, ])
  expect_gt(sum(select_boruta(weight ~ . - Chick, chicks)$selected), 8)
  result <- select_boruta(weight ~ ., chicks, subjects = "Chick")
  expect_identical(selected_features(result), c("Time", "Diet"))
  expect_false("Chick" %in% result$feature)
  expect_output(print(result), "578 rows in 50 subjects")
})

test_that("a batch effect is confirmed only without `strata`, and hides no feature", {
  set.seed(2)
  batch <- sample(4, 300, TRUE)
  x <- cbind(noise_matrix(300, 8), by_batch = batch^2)
  # Across batches x1 rises with the outcome, and within them it falls.
  y <- 2 * batch - x[, 1] + rnorm(300)
  x[, 1:4] <- x[, 1:4] + batch
  expect_true(all(c("x2", "x3", "x4", "by_batch") %in% selected_features(select_boruta(x, y))))
  for (outcome in list(y, y > 5, cut(y, 3))) {
    result <- select_boruta(x, outcome, strata = batch, alpha = 0.01)
    expect_identical(selected_features(result), "x1")
    expect_identical(result$p_value[result$feature == "by_batch"] > 0.2, TRUE)
  }
  by_glm <- select_boruta(x, y, strata = batch, importance = importance_glm(), alpha = 0.01)
  expect_identical(selected_features(by_glm), "x1")
})

test_that("subjects and batches of noise keep the false discovery rate", {
  skip_on_cran()
  set <- rep(1:20, 5)
  for (argument in c("subjects", "strata")) {
    rates <- discovery_rates(1:40, 0, function() {
      x <- noise_matrix(20, 30)[set, ] + noise_matrix(100, 30) / 2
      arguments <- list(x = x, y = rnorm(20)[set] + rnorm(100) / 2, alpha = 0.1)
      arguments[[argument]] <- set
      c(arguments, list(importance = importance_extra_trees(trees = 8)))
    })
    expect_lt(rates[["false"]], 0.23)
  }
})

test_that("subjects that can't change places are refused", {
  run <- function(pattern, ...) {
    expect_error(select_boruta(mtcars, "mpg", ...), pattern, class = "featsift_error_argument")
  }
  run("several strata", subjects = rep(1:16, 2), strata = rep(1:2, each = 16))
  run("change places", subjects = rep(1, 32))
  run("change places", subjects = "cyl", strata = "cyl")
})
