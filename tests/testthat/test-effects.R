mixed_table <- function(rows = 120) {
  x <- data.frame(
    a = rnorm(rows), count = rpois(rows, 3), day = as.Date("2020-01-01") + sample(900, rows),
    kind = factor(sample(c("u", "v", "w"), rows, TRUE), c("w", "unused", "u", "v")),
    text = sample(c("q", "p"), rows, TRUE), flag = runif(rows) > 0.4
  )
  list(
    x = x, y = x$a * x$flag + x$count + as.integer(x$kind) + as.double(x$day) / 300 + rnorm(rows)
  )
}

# Each row's predictions, with a column for each point of a feature's curve.
naive_curves <- function(effects, feature, x, predict) {
  points <- effects[effects$feature == feature, ]
  own <- x[, feature]
  is_number <- !all(is.na(points$value))
  rows <- if (is_number) match(points$value, as.double(own)) else match(points$level, own)
  vapply(rows, function(row) {
    x[, feature] <- own[rep(row, nrow(x))]
    unname(predict(x))
  }, numeric(nrow(x)))
}

expect_naive_curves <- function(effects, x, predict, tolerance = 1e-10) {
  for (feature in unique(effects$feature)) {
    curves <- naive_curves(effects, feature, x, predict)
    centred <- curves - rowMeans(curves) + mean(curves)
    own <- effects[effects$feature == feature, ]
    expect_equal(own$estimate, colMeans(curves), tolerance = tolerance)
    expected <- apply(centred, 2, quantile, c(0.25, 0.75), names = FALSE)
    expect_equal(rbind(own$low, own$high), expected, tolerance = tolerance)
  }
}

test_that("curves and bands equal a loop over predict(), with both engines and any type", {
  skip_if_not_installed("ranger")
  set.seed(1)
  data <- mixed_table()
  forest <- ranger::ranger(x = data$x, y = data$y, num.trees = 5, num.threads = 1)
  line <- lm(data$y ~ a * flag + poly(count, 2) + kind + text + day, data$x)
  calls <- list(
    # ranger may code text by the values of each batch.
    function(x) {
      predict(forest, transform(x, text = factor(text, c("p", "q"))), num.threads = 1)$predictions
    },
    function(x) predict(line, x)
  )
  for (index in 1:2) {
    run <- function(...) {
      feature_effects(list(forest, line)[[index]], data$x, features = names(data$x), grid = 18, ...)
    }
    native <- run(engine = "native", threads = 1)
    expect_naive_curves(native, data$x, calls[[index]])
    expect_identical(run(threads = 2), native)
    expect_equal(as.list(run(engine = "predict", batch_size = 500))[1:8], as.list(native)[1:8])
  }
  expect_gt(max(native$high - native$low), 0.1)
  expect_identical(native$level[native$feature == "kind"], c("w", "u", "v"))
  days <- native[native$feature == "day", ]
  expect_identical(as.double(as.Date(days$level)), days$value)
})

test_that("xgboost's curves are right for dense and sparse tables, and for a missing value", {
  skip_if_not_installed("xgboost")
  skip_if_not_installed("Matrix")
  set.seed(2)
  x <- matrix(rpois(600, 1) * runif(600), 200, dimnames = list(NULL, c("a", "b", "c")))
  x[1:30, "a"] <- NA
  y <- 3 * is.na(x[, "a"]) + x[, "b"] * x[, "c"]
  fit <- xgboost::xgb.train(list(nthread = 1), xgboost::xgb.DMatrix(x, label = y, nthread = 1), 5)
  effects <- feature_effects(fit, x, grid = 5, threads = 1)
  expect_naive_curves(effects, x, function(x) predict(fit, x), 1e-5)
  expect_identical(is.na(effects$value[effects$feature == "a"]), rep(c(FALSE, TRUE), c(5, 1)))

  sparse <- Matrix::Matrix(replace(x, is.na(x), 0), sparse = TRUE)
  effects <- feature_effects(fit, sparse, features = "b", grid = 5, threads = 1)
  expect_naive_curves(effects, sparse, function(x) predict(fit, Matrix::drop0(x)), 1e-5)
})

test_that("the grid holds real values between the outer percentiles", {
  x <- data.frame(
    even = c(-1e6, 2:299, Inf), rare = c(1L, integer(299)), mostly = c(numeric(260), 1:40),
    level = rep(c("a", "b", "c"), c(50, 100, 150))
  )
  points <- function(feature, grid) {
    feature_effects(NULL, x, features = feature, grid = grid, predict_fn = function(model, x) {
      expect_type(x$rare, "integer")
      x$mostly + x$rare
    })
  }
  expect_identical(points("even", 3)$value, c(3, 150, 297))
  expect_identical(points("rare", 30)$value, c(0, 1))
  expect_length(points("mostly", 30)$value, 30)
  expect_identical(points("level", 2)$level, c("b", "c"))
})

test_that("features are ranked by default, or follow names or an importance result", {
  set.seed(1)
  fit <- lm(mpg ~ qsec + wt + hp, mtcars)
  shown <- function(...) unique(feature_effects(fit, mtcars, ...)$feature)
  expect_identical(shown(), c("wt", "hp", "qsec"))
  expect_identical(shown(features = c("am", "hp")), c("am", "hp"))
  importance <- permutation_importance(fit, mtcars, "mpg")
  expect_identical(shown(features = importance), importance$feature)
  groups <- list(engine = c("qsec", "hp"), size = "wt")
  importance <- permutation_importance(fit, mtcars, "mpg", groups = groups, times = Inf)
  expect_identical(shown(features = importance), c("wt", "qsec", "hp"))
  by_formula <- feature_effects(fit, mpg ~ qsec + wt + hp, data = mtcars)
  expect_identical(by_formula$estimate, feature_effects(fit, mtcars)$estimate)
})

test_that("a segment gets the curves of a call on its rows, and weights act as repeated rows", {
  fit <- lm(mpg ~ wt * hp + am, mtcars)
  for (engine in c("native", "predict")) {
    run <- function(x, ...) feature_effects(fit, x, features = c("wt", "hp"), engine = engine, ...)
    both <- run(mtcars, by = "am")
    for (am in 0:1) {
      columns <- c("feature", "value", "estimate", "low", "high")
      expect_equal(
        as.list(both[both$by == am, ])[columns], as.list(run(mtcars[mtcars$am == am, ]))[columns]
      )
    }
    weights <- rep(1:2, 16)
    weighted <- run(mtcars, weights = weights)
    expect_equal(weighted$estimate, run(mtcars[rep(1:32, weights), ])$estimate)
    expect_equal(run(mtcars, weights = rep(3, 32))$low, run(mtcars)$low)
  }
  heavy <- run(mtcars, weights = ifelse(mtcars$hp == 110, 1000, 1))
  expect_lt(max((heavy$high - heavy$low)[heavy$feature == "wt"]), 1e-8)
})

test_that("each row is predicted by the fold or the trees that did not see it", {
  set.seed(1)
  x <- mtcars[c("wt", "hp")]
  learner <- function(x, y) lm(y ~ wt * hp, cbind(x, y = y))
  fold <- rep(1:2, 16)
  folds <- lapply(1:2, function(own) which(fold == own))
  fits <- lapply(folds, function(rows) learner(x[-rows, ], mtcars$mpg[-rows]))
  effects <- feature_effects(cross_fit(learner, x, mtcars$mpg, folds = folds), grid = 4)
  expect_naive_curves(
    effects, x, function(x) ifelse(fold == 1, predict(fits[[1]], x), predict(fits[[2]], x))
  )

  skip_if_not_installed("ranger")
  forest <- ranger::ranger(
    x = x, y = mtcars$mpg, num.trees = 30, keep.inbag = TRUE, num.threads = 1
  )
  is_out <- do.call(cbind, forest$inbag.counts) == 0
  effects <- feature_effects(forest, x, grid = 4)
  expect_match(attr(effects, "header")[["Rows"]], "out of bag")
  expect_naive_curves(effects, x, function(x) {
    rowSums(
      predict(forest, x, predict.all = TRUE, num.threads = 1)$predictions * is_out
    ) / rowSums(is_out)
  })
})

test_that("each class gets a curve, of its probability or of its share of the labels", {
  fit <- glm(factor(am, labels = c("auto", "manual")) ~ wt, binomial, mtcars)
  effects <- feature_effects(fit, mtcars, grid = 5)
  expect_identical(effects$class, rep(c("auto", "manual"), each = 5))
  chances <- plogis(coef(fit)[[1]] + coef(fit)[[2]] * effects$value[1:5])
  expect_equal(effects$estimate, c(1 - chances, chances))

  label <- function(model, x) ifelse(x$wt > 5, "huge", ifelse(x$wt * x$hp > 400, "big", "small"))
  cars <- mtcars[mtcars$wt < 5, ]
  effects <- feature_effects(NULL, cars, features = "wt", grid = 4, predict_fn = label)
  expect_identical(unique(effects$class), c("big", "small"))
  shares <- colMeans(outer(cars$hp, effects$value[1:4]) > 400)
  expect_equal(effects$estimate, c(shares, 1 - shares))
})

test_that("a survival model gives its risk, or its chances at some times, without an outcome", {
  skip_if_not_installed("survival")
  lung <- survival::lung[c("time", "status", "age", "sex")]
  fit <- survival::coxph(survival::Surv(time, status) ~ age + sex, lung)
  risks <- feature_effects(fit, lung, features = "sex")
  expect_equal(diff(risks$estimate), coef(fit)[["sex"]])
  chances <- feature_effects(fit, lung, features = "sex", eval_time = c(100, 300))
  expect_identical(chances$class, rep(c("time 100", "time 300"), each = 2))
  curves <- summary(survival::survfit(fit, transform(lung, sex = 2)), times = 300)
  expect_equal(chances$estimate[[4]], mean(curves$surv))
})

test_that("future workers give the same curves and pairs", {
  skip_if_not_installed("future")
  skip_on_cran()
  fit <- glm(am ~ wt * qsec + drat, quasibinomial, transform(mtcars, am = rep(0:1, 16)))
  run <- function() {
    set.seed(1)
    list(
      feature_effects(fit, mtcars, weights = mtcars$carb, engine = "predict", grid = 3),
      interaction_importance(fit, mtcars[5:7], rep(0:1, 16), engine = "predict", times = 4)
    )
  }
  at_home <- run()
  local_workers()
  expect_equal(run(), at_home)
})

test_that("bad input to feature_effects() is refused", {
  fit <- lm(mpg ~ wt, mtcars)
  expect_error(feature_effects(fit, array(0, c(4, 2, 2))), "one table", class = "featsift_error")
  expect_error(feature_effects(fit, mtcars, features = "wait"), class = "featsift_error_names")
  expect_error(feature_effects(fit, mtcars, features = 1), "features", class = "featsift_error")
  expect_error(feature_effects(fit, mtcars, grid = 1), "grid", class = "featsift_error")
  expect_error(feature_effects(fit, mtcars, event = "a"), class = "featsift_error_event")
  expect_error(feature_effects(fit, mtcars, eval_time = 3), "eval_time", class = "featsift_error")
  cars <- mtcars
  cars$pair <- cbind(1:32, 32:1)
  expect_error(feature_effects(fit, cars, features = "pair"), "pair", class = "featsift_error")
  expect_identical(unique(feature_effects(fit, cars)$feature), "wt")
  centred <- function(model, x) x$wt - mean(x$wt)
  expect_error(
    feature_effects(NULL, mtcars, predict_fn = centred), class = "featsift_error_coupled_rows"
  )
})

test_that("the plot has a panel and an axis for each feature, on one vertical scale", {
  set.seed(1)
  data <- mixed_table()
  data$x$a[1:10] <- NA
  call <- function(model, x) {
    ifelse(is.na(x$a), 9, x$a) + as.integer(x$kind) + as.double(x$day) / 400
  }
  effects <- feature_effects(NULL, data$x, features = c("kind", "a", "day"), predict_fn = call)
  panels <- ggplot2::ggplot_build(autoplot(effects))$layout$panel_params
  labels <- lapply(panels, function(panel) panel$x$get_labels())
  expect_equal(labels[[1]], c("w", "u", "v"), ignore_attr = TRUE)
  expect_identical(labels[[2]][[length(labels[[2]])]], "NA")
  expect_match(labels[[3]], "202")
  expect_length(unique(lapply(panels, `[[`, "y.range")), 1)
  expect_match(autoplot(effects, top_n = 2)$labels$caption, "Top 2 of 3")

  fit <- glm(factor(am, labels = c("auto", "manual")) ~ wt + vs, binomial, mtcars)
  plot <- autoplot(feature_effects(fit, mtcars, by = "vs", event = "auto"))
  expect_identical(plot$labels$y, "Mean predicted probability: auto")
  expect_identical(levels(plot$data$series), c("0", "1"))
  expect_error(autoplot(effects[0, ]), "no rows", class = "featsift_error")
})
