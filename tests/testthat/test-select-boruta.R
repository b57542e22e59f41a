quick_boruta <- function(..., importance = NULL) {
  set.seed(1)
  select_boruta(..., importance = importance, rounds = 25)
}

built_in <- list(importance_extra_trees(), importance_forest(trees = 60), importance_glm())

flowers <- withr::with_seed(1, cbind(iris, noise_matrix(150, 3)))

test_that("the result has the documented shape, best first", {
  result <- quick_boruta(Species ~ ., data = flowers)
  expect_named(
    result, c("feature", "score", "rank", "selected", "decision", "hits", "rounds", "p_value")
  )
  expect_identical(levels(result$decision), c("confirmed", "tentative", "rejected"))
  expect_setequal(selected_features(result), names(iris)[1:4])
  expect_identical(order(result$decision, -result$score), result$rank)
  expect_output(print(result), "Boruta, extra trees.*false discovery rate of 5%")
})

test_that("every interface gives the same result and leaves the data unchanged", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("data.table")
  x <- as.matrix(flowers[-5])
  y <- flowers$Species
  table <- data.table::as.data.table(flowers)
  before <- serialize(list(x, y, flowers, as.list(table)), NULL)
  for (source in c(built_in, absolute_correlation)) {
    run <- function(...) quick_boruta(..., importance = source)
    expected <- run(flowers[-5], y)
    expect_true("Petal.Width" %in% selected_features(expected))
    expect_identical(run(Species ~ ., data = flowers), expected)
    expect_identical(run(tibble::as_tibble(flowers), "Species"), expected)
    expect_identical(run(table, "Species"), expected)
    expect_identical(run(x, y, threads = 1), expected)
    expect_identical(run(Matrix::Matrix(x, sparse = TRUE), y), expected)
    expect_message(result <- run(flowers, y), "Species")
    expect_identical(result, expected)
  }
  expect_identical(serialize(list(x, y, flowers, as.list(table)), NULL), before)
})

test_that("the coding of classes changes nothing", {
  is_last <- flowers$Species == "virginica"
  codings <- list(
    as.numeric(is_last), ifelse(is_last, "a", "b"), factor(is_last, c("unused", TRUE, FALSE))
  )
  for (source in built_in) {
    expected <- quick_boruta(flowers[-5], is_last, importance = source)$score
    for (y in codings) {
      expect_identical(quick_boruta(flowers[-5], y, importance = source)$score, expected)
    }
  }
})

test_that("every kind of column can be confirmed, and names are kept to the letter", {
  set.seed(2)
  y <- rnorm(300)
  blurred <- function() y + rnorm(300)
  x <- list(
    blurred(), blurred() > 0, as.Date("2020-01-01") + round(20 * blurred()),
    as.POSIXct("2020-01-01", tz = "UTC") + blurred(), cut(blurred(), 4, ordered_result = TRUE),
    cut(blurred(), 6, labels = letters[c(3, 1, 6, 2, 5, 4)]), ifelse(blurred() > 0, "hi", "lo"),
    rep(-0.13725701, 300), paste0("id", 1:300)
  )
  names(x) <- c("Time (s)", "4.15V", "HLA-A", "\u6e29\u5ea6", "shadow1", "{x}", "y", "flat", "id")
  x <- vctrs::new_data_frame(x)
  for (column in 1:7) x[[column]][sample(300, 10)] <- NA
  expect_message(result <- quick_boruta(x, y), "scoring id", class = "featsift_message_id")
  expect_setequal(selected_features(result), names(x)[1:7])
  expect_identical(result$feature[8:9], c("flat", "id"))
  expect_identical(result$score[8:9], c(0, NA))
  expect_identical(result$rounds[[9]], 0L)
  expect_identical(as.character(result$decision[8:9]), c("rejected", "rejected"))
})

test_that("rows with no outcome or no weight are as if absent", {
  x <- cbind(flowers[-5], group = rep(letters[1:5], 30))
  y <- flowers$Species
  absent <- c(3, 60, 101:150)
  weights <- rep(1:3, 50)
  for (source in built_in) {
    run <- function(...) quick_boruta(..., importance = source)
    expected <- run(x[-absent, ], y[-absent], weights = weights[-absent])
    expect_identical(run(x, y, weights = replace(weights, absent, 0)), expected)
    expect_message(result <- run(x, replace(y, absent, NA), weights = weights), "52 rows")
    expect_identical(result, expected)
  }
  expect_error(quick_boruta(x, y, weights = +(y == "setosa")), class = "featsift_error_outcome")
})

test_that("one feature, two rows, unnamed columns and a class of one row all work", {
  for (source in built_in) {
    run <- function(...) quick_boruta(..., importance = source)
    expect_identical(selected_features(run(matrix(iris$Petal.Width), iris$Species)), 1L)
    expect_false(any(run(data.frame(a = 1:2), c("u", "v"))$selected))
    lonely <- replace(as.character(iris$Species), 1, "lonely")
    expect_true("Petal.Width" %in% selected_features(run(iris[-5], lonely)))
  }
})

test_that("set.seed() governs the result, in a forked child too", {
  skip_on_os("windows")
  expected <- quick_boruta(flowers, "Species", threads = 2)
  other <- select_boruta(flowers, "Species", rounds = 25)
  expect_false(identical(other$score, expected$score))
  forked <- parallel::mclapply(1:2, function(i) quick_boruta(flowers, "Species"), mc.cores = 2)
  expect_identical(forked[[2]], expected)
})

test_that("a long round can be stopped within a second, and the next call works", {
  skip_on_cran()
  set.seed(3)
  x <- noise_matrix(5000, 20)
  view <- selector_data(x, rnorm(5000))
  for (source in list(importance_forest(trees = 1e6), importance_extra_trees(trees = 1e6))) {
    score_round <- prepare_source(source, view, 2L)
    seconds <- system.time(
      expect_error(score_round(new_round(1:20, 1:20, 1, 1L), function(share) stop("halt")), "halt")
    )
    expect_lt(sum(seconds[c("user.self", "sys.self")]), 2)
  }
  expect_true(any(quick_boruta(flowers, "Species")$selected))
})

test_that("bad arguments are named", {
  refuses <- function(pattern, ...) {
    expect_error(select_boruta(iris, "Species", ...), pattern, class = "featsift_error_argument")
  }
  refuses("rounds", rounds = 0)
  refuses("alpha", alpha = 0.5)
  refuses("adjust", adjust = "holm")
  refuses("test", test = "exact")
  refuses("adjust", test = "hits", adjust = "fdr")
  refuses("sequential.*hits", test = "calibrated", sequential = FALSE)
  refuses("strata.*calibrated", shadows = "all", strata = rep(1:2, 75))
  refuses("shadows", shadows = "some")
  refuses("sequential", sequential = NA)
  refuses("weights", weights = 1:3)
  refuses("threads", threads = 0)
  refuses("maxRuns", maxRuns = 10)
  expect_error(select_boruta(iris[1:50, ], "Species"), class = "featsift_error_outcome")
  expect_error(
    suppressMessages(select_boruta(data.frame(id = letters), 1:26)),
    class = "featsift_error_data"
  )
})

test_that("each test has its own defaults, and the classic arguments choose hits", {
  run <- function(...) withr::with_seed(1, select_boruta(flowers, "Species", ...))
  expect_identical(run(), run(
    test = "calibrated", importance = importance_extra_trees(), alpha = 0.05, adjust = "fdr"
  ))
  classic <- run(
    importance = importance_forest(), rounds = 100, alpha = 0.01, adjust = "bonferroni",
    shadows = "all", sequential = TRUE
  )
  expect_identical(run(test = "hits"), classic)
  expect_identical(run(sequential = TRUE), classic)
  by_extra_trees <- run(shadows = "undropped", importance = importance_extra_trees())
  expect_true(all(names(iris)[1:4] %in% selected_features(by_extra_trees)))
})

test_that("every built-in source explains survival times, and not their censoring", {
  skip_if_not_installed("survival")
  set.seed(5)
  x <- as.data.frame(noise_matrix(300, 6))
  event <- rexp(300, exp(x$x1 - x$x2))
  exit <- rexp(300, exp(x$x3) / 2)
  data <- cbind(x, time = pmin(event, exit), status = event <= exit)
  formula <- survival::Surv(time, status) ~ .
  for (source in built_in) {
    result <- quick_boruta(formula, data, importance = source, alpha = 0.01)
    expect_setequal(selected_features(result), c("x1", "x2"))
  }
  expect_output(print(result), "survival, 300 rows")
  at_once <- survival::Surv(rep(1, 300), rep(TRUE, 300))
  expect_error(select_boruta(x, at_once), "distinct", class = "featsift_error_outcome")
})

test_that("Madelon's relevant features are found", {
  skip_on_cran()
  madelon <- read_data("madelon")
  set.seed(1)
  result <- select_boruta(madelon[-501], factor(madelon$y))
  found <- match(selected_features(result), names(madelon))
  expect_true(all(madelon_relevant %in% found))
  expect_lte(length(found), 23)
})
