skip_if_not_installed("survival")

# Three of the columns raise the hazard, and about 40% of the rows are censored.
survival_data <- function(rows = 300, columns = 15) {
  x <- data.frame(matrix(stats::rnorm(rows * columns), rows))
  event <- stats::rexp(rows, exp(x$X1 + 0.8 * x$X2 - 0.8 * x$X3))
  follow_up <- stats::rexp(rows, 0.6)
  list(x = x, y = survival::Surv(pmin(event, follow_up), event < follow_up))
}

harrell <- function(y, risk) {
  survival::concordance(y ~ risk, reverse = TRUE)$concordance
}

null_residuals <- function(y) unname(stats::residuals(survival::coxph(y ~ 1)))

cox <- function(x, y) survival::coxph(y ~ ., cbind(x, y = y))

test_that("both rankings find what raises the hazard, from the martingale residuals", {
  withr::local_seed(1)
  data <- survival_data()
  result <- select_hybrid(data$x, data$y)
  expected <- abs(stats::cor(data$x, null_residuals(data$y)))[, 1]
  expect_equal(scores_of(result, names(data$x)), unname(expected))
  for (own in list(result, select_hybrid(data$x, data$y, ranking = "forward"))) {
    expect_setequal(selected_features(own)[1:3], c("X1", "X2", "X3"))
    expect_lt(sum(own$selected), 8)
  }
  expect_match(attr(result, "header")[["Validation"]], "^concordance 0.[78].*guess 0.5$")
})

test_that("the path is Harrell's concordance of ridge's risk, or of the user's learner", {
  withr::local_seed(2)
  data <- survival_data(columns = 4)
  rows <- 1:100
  last <- function(learner) {
    hybrid_path(select_hybrid(data$x, data$y, learner = learner, folds = list(rows)))$estimate[[4]]
  }
  ridge <- naive_ridge(5)(data$x[-rows, ], null_residuals(data$y)[-rows])
  expect_equal(last(learner_ridge(penalty = 5)), harrell(data$y[rows], ridge(data$x[rows, ])))
  fit <- cox(data$x[-rows, ], data$y[-rows])
  expect_equal(last(cox), harrell(data$y[rows], stats::predict(fit, data$x[rows, ])))
})

test_that("cv_selection() scores a risk that saw no held-out time", {
  withr::local_seed(3)
  data <- survival_data()
  rows <- 1:100
  result <- cv_selection(
    data$x, data$y,
    selector = function(x, y) c("X1", "X3"), learner = learner_ridge(penalty = 5),
    folds = list(rows)
  )
  ridge <- naive_ridge(5)(data$x[-rows, c(1, 3)], null_residuals(data$y[-rows]))
  performance <- cv_performance(result)
  expect_equal(performance$estimate, harrell(data$y[rows], ridge(data$x[rows, c(1, 3)])))
  expect_equal(performance$no_skill, 0.5)
  table <- cbind(data$x, as.matrix(data$y))
  formula <- survival::Surv(time, status) ~ .
  by_formula <- cv_selection(formula, data = table, repeats = 1, learner = cox)
  expect_setequal(selected_features(by_formula)[1:3], c("X1", "X2", "X3"))
  expect_false(any(c("time", "status") %in% by_formula$feature))
})

test_that("a recipe selects for a survival column", {
  skip_if_not_installed("recipes")
  withr::local_seed(4)
  data <- survival_data(columns = 6)
  table <- tibble::tibble(data$x, outcome = data$y)
  for (method in c("hybrid", "boruta")) {
    prepped <- recipes::recipe(outcome ~ ., table) |>
      step_sift(recipes::all_predictors(), method = method, num_terms = 3) |>
      recipes::prep()
    expect_named(recipes::bake(prepped, table), c("X1", "X2", "X3", "outcome"))
  }
})

test_that("a selector or a metric that cannot take survival times says so", {
  data <- withr::with_seed(5, survival_data(50, 3))
  expect_error(select_distance(data$x, data$y), "select_hybrid", class = "featsift_error_outcome")
  expect_error(select_hybrid(data$x, data$y, metric = "rmse"), class = "featsift_error_metric")
  expect_error(cv_selection(data$x, data$y, metrics = "brier"), "concordance")
  expect_error(select_hybrid(mtcars, "mpg", metric = "concordance"), "survival")
})

test_that("survival times keep their class on a future worker", {
  skip_on_cran()
  skip_if_not_installed("future")
  data <- withr::with_seed(6, survival_data(60, 3))
  run <- function() withr::with_seed(1, cv_selection(data$x, data$y, repeats = 1))
  serial <- run()
  local_workers()
  expect_identical(run(), serial)
})
