skip_if_not_installed("ranger")
toy <- toy_problem(80)
grow <- function(y = toy$y, x = toy$x, trees = 40, ...) {
  ranger::ranger(x = x, y = y, num.trees = trees, keep.inbag = TRUE, num.threads = 1, seed = 1, ...)
}

test_that("each row is predicted by the trees that did not draw it", {
  fit <- grow()
  is_out <- do.call(cbind, fit$inbag.counts) == 0
  out_of_bag <- function(data, rows) {
    by_tree <- predict(fit, data, predict.all = TRUE, num.threads = 1)$predictions
    rowSums(by_tree * is_out[rows, ]) / rowSums(is_out[rows, ])
  }
  pairs <- subset(expand.grid(row = 1:80, donor = 1:80), row != donor)
  groups <- list(a = "a", both = c("b", "c"))
  naive <- vapply(groups, function(columns) {
    mixed <- replace(toy$x[pairs$row, ], columns, toy$x[pairs$donor, columns])
    mean((out_of_bag(mixed, pairs$row) - toy$y[pairs$row])^2)
  }, numeric(1))
  result <- permutation_importance(fit, toy$x, toy$y, metrics = "mse", times = Inf, groups = groups)
  expect_equal(by_feature(result, "permuted"), naive)
  expect_equal(result$baseline[[1]], fit$prediction.error)
  expect_match(attr(result, "header")[["Rows"]], "out of bag")
})

test_that("classes, probabilities, survival and randomForest are scored out of bag", {
  skip_if_not_installed("randomForest")
  skip_if_not_installed("survival")
  times <- survival::Surv(exp(-toy$y / 3), toy$w > 0.3)
  other <- function(y) randomForest::randomForest(toy$x, y, ntree = 40, keep.inbag = TRUE)
  cases <- list(
    list(grow(toy$three), toy$three), list(grow(toy$two, probability = TRUE), toy$two),
    list(grow(times), times), list(other(toy$y), toy$y), list(other(toy$three), toy$three)
  )
  for (case in cases) {
    result <- seeded_importance(case[[1]], toy$x, case[[2]], conditional = TRUE)
    expect_match(attr(result, "header")[["Rows"]], "out of bag")
    expect_false(anyNA(result$p_value))
  }
})

test_that("as many other rows are new, and rows that every tree drew are left out", {
  other <- withr::with_seed(5, toy$x + rnorm(320))
  result <- permutation_importance(grow(), other, toy$numbers(other), metrics = "mse")
  expect_match(attr(result, "header")[["Rows"]], "new to the model")
  errors <- predict(grow(), other, num.threads = 1)$predictions - toy$numbers(other)
  expect_equal(result$baseline[[1]], mean(errors^2))
  small <- grow(trees = 4)
  expect_message(
    result <- permutation_importance(small, toy$x, toy$y, metrics = "mse"),
    paste(sum(is.nan(small$predictions)), "rows")
  )
  expect_equal(result$baseline[[1]], small$prediction.error)
})

test_that("subjects and copies must have been drawn whole", {
  subjects <- rep(1:20, 4)
  refused <- function(code) expect_error(code, "cross_fit", class = "featsift_error_out_of_bag")
  refused(permutation_importance(grow(), toy$x, toy$y, subjects = subjects))
  refused(permutation_importance(grow(), toy$x, toy$y, time_index = 1:80))
  twice <- rep(1:80, 2)
  refused(permutation_importance(grow(toy$y[twice], toy$x[twice, ]), toy$x[twice, ], toy$y[twice]))
  bags <- withr::with_seed(1, replicate(40, tabulate(sample(20, 20, TRUE), 20)[subjects], FALSE))
  result <- permutation_importance(grow(inbag = bags), toy$x, toy$y, subjects = subjects)
  expect_match(attr(result, "header")[["Rows"]], "20 subjects, out of bag")
})

test_that("noise is seldom found, however many levels it has", {
  withr::local_seed(1)
  p_values <- replicate(40, {
    x <- data.frame(a = rnorm(120), number = rnorm(120), levels = factor(sample(20, 120, TRUE)))
    y <- x$a + rnorm(120)
    by_feature(permutation_importance(grow(y, x, 60), x, y, threads = 1), "p_value")
  })
  expect_lt(max(p_values["a", ]), 0.05)
  expect_lt(mean(p_values[-1, ] < 0.05), 0.07)
})

test_that("forests inside wrappers, and those of randomForestSRC, are scored out of bag", {
  packages <- c("randomForest", "randomForestSRC", "workflows", "recipes", "caret", "mlr3learners")
  for (package in packages) skip_if_not_installed(package)
  withr::local_options(rf.cores = 1)
  withr::local_seed(1)
  for (y in list(toy$y, toy$two, toy$three)) {
    data <- cbind(toy$x, y)
    mode <- if (is.factor(y)) "classification" else "regression"
    spec <- function(engine) {
      parsnip::set_engine(parsnip::rand_forest(mode, trees = 40), engine, keep.inbag = TRUE)
    }
    recipe <- recipes::step_normalize(recipes::recipe(y ~ ., data), "a")
    learner <- mlr3::lrn(
      if (is.factor(y)) "classif.ranger" else "regr.ranger",
      num.trees = 40, keep.inbag = TRUE
    )
    task <- (if (is.factor(y)) mlr3::as_task_classif else mlr3::as_task_regr)(data, target = "y")
    fits <- list(
      parsnip::fit(spec("ranger"), y ~ ., data),
      parsnip::fit(workflows::workflow(recipe, spec("randomForest")), data),
      caret::train(
        y ~ ., data,
        method = "rf", ntree = 40, keep.inbag = TRUE, tuneGrid = data.frame(mtry = 2),
        trControl = caret::trainControl("none")
      ),
      learner$train(task), randomForestSRC::rfsrc(y ~ ., data, ntree = 40)
    )
    for (fit in fits) {
      result <- permutation_importance(fit, toy$x, y, times = 1, threads = 1)
      expect_match(attr(result, "header")[["Rows"]], "out of bag", label = class(fit)[[1]])
    }
  }
  expect_equal(result$baseline[[1]], naive_metric("brier", y, fit$predicted.oob))
})

test_that("out of bag, the lower end rises by half of what least squares would allow", {
  data <- sift_data(toy$x, toy$y)
  settings <- importance_settings(data, list(), metrics = "mse", threads = 1)
  model <- new_fits(list(list(object = grow())))
  estimates <- measure_importance(model, data, list(a = 1L), settings, identity)$estimates
  expect_equal(estimates$chance, grow()$prediction.error / 80 / 2)
})
