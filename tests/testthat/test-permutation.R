test_that("shuffles are permutations in which every other row is as likely a donor", {
  orders <- observed_orders(1, 5, 2400)
  expect_true(all(vapply(orders, setequal, logical(1), 1:5)))
  counts <- table(rep(1:5, 2400), unlist(orders))
  expect_equal(sum(diag(counts)), 0)
  expect_gt(chisq.test(counts[1, -1])$p.value, 0.001)
  expect_true(all(abs(counts[row(counts) != col(counts)] - 600) < 90))
})

test_that("a result depends on the seed alone, not on batches or on the other features", {
  toy <- toy_problem()
  run <- function(...) seeded_importance(NULL, toy$x, toy$y, predict_fn = toy$predict_fn, ...)
  all <- run()
  expect_identical(run(), all)
  expect_false(identical(run(seed = 2)$importance, all$importance))
  expect_equal(run(batch_size = 7), all)
  expect_identical(by_feature(run(groups = c("c", "a"))), by_feature(all)[c("a", "c")])
  expect_identical(by_feature(all)[["idle"]], 0)
})

test_that("a model's own random draws move neither the shuffles nor R's generator", {
  toy <- toy_problem()
  drawing <- function(model, data) toy$numbers(data) + 0 * runif(1)
  quiet <- list(seeded_importance(NULL, toy$x, toy$y, predict_fn = toy$predict_fn), runif(1))
  expect_identical(
    list(seeded_importance(NULL, toy$x, toy$y, predict_fn = drawing), runif(1)), quiet
  )
})

test_that("strata keep rows apart, and a mere proxy of them loses its importance", {
  strata <- rep(c("s", "u", "t"), c(5, 4, 1))
  for (order in observed_orders(1, 10, 20, strata)) {
    expect_identical(strata[order], strata)
  }
  set.seed(1)
  x <- data.frame(site = rep(1:5, 60), own = rnorm(300))
  x$proxy <- x$site + rnorm(300, sd = 0.01)
  y <- x$site + x$own + rnorm(300, sd = 0.3)
  fit <- lm(y ~ proxy + own, x)
  plain <- by_feature(seeded_importance(fit, x, y))
  within <- by_feature(seeded_importance(fit, x, y, strata = "site"))
  expect_gt(plain[["proxy"]], 1)
  expect_lt(abs(within[["proxy"]]), 0.01)
  expect_equal(within[["own"]], plain[["own"]], tolerance = 0.1)
})

test_that("times = Inf is the mean over all pairs of different rows", {
  toy <- toy_problem(30)
  cases <- list(
    list(toy$numbers, toy$y, c("rmse", "mse", "mae", "r2")),
    list(toy$predict_three, toy$three, c("accuracy", "log_loss", "brier"))
  )
  groups <- list(a = "a", b = "b", both = c("b", "c"))
  designs <- list(list(), list(weights = toy$w, strata = toy$strata, by = toy$x$c > 0))
  for (case in cases) {
    for (design in designs) {
      result <- permutation_importance(
        case[[1]], toy$x, case[[2]],
        predict_fn = call_it, metrics = case[[3]], times = Inf, groups = groups,
        weights = design$weights, strata = design$strata, by = design$by
      )
      naive <- mapply(function(feature, metric, segment) {
        naive_exact(
          case[[1]], toy$x, case[[2]], groups[[feature]], metric, design$weights %||% rep(1, 30),
          paste(design$strata %||% rep(1, 30), design$by),
          (design$by %||% rep(TRUE, 30)) == segment
        )
      }, result$feature, result$metric, as.logical(result[["by"]] %||% TRUE), USE.NAMES = FALSE)
      expect_equal(result$importance, naive)
    }
  }
})

test_that("strata of two rows swap their values, and whole weights are nearly repeated rows", {
  toy <- toy_problem(300)
  run <- function(rows = 1:300, ...) {
    seeded_importance(
      NULL, toy$x[rows, ], toy$numbers(toy$x)[rows], ...,
      predict_fn = toy$predict_fn, metrics = "mse", groups = "a"
    )$importance
  }
  swapped <- mean((2 * (toy$x$a - toy$x$a[c(151:300, 1:150)]))^2)
  expect_equal(run(strata = rep(1:150, 2)), swapped)
  expect_equal(run(strata = rep(1:150, 2), times = Inf), swapped)
  counts <- ifelse(abs(toy$x$a) > 1.5, 6, 1)
  repeated <- run(rep(1:300, counts), times = Inf)
  expect_equal(run(weights = counts, times = Inf), repeated, tolerance = 0.02)
  expect_equal(run(weights = counts, times = 300), repeated, tolerance = 0.04)
})

test_that("many repeats approach the exact importance and its interval", {
  toy <- toy_problem(120)
  run <- function(times) {
    seeded_importance(
      NULL, toy$x, toy$y,
      predict_fn = toy$predict_fn, times = times, weights = toy$w, strata = toy$strata, groups = "a"
    )[c("importance", "conf_low", "conf_high")]
  }
  expect_equal(run(3000), run(Inf), tolerance = 0.03, ignore_attr = TRUE)
})

test_that("an exact job that is out of reach is refused with its cost", {
  x <- data.frame(a = seq_len(1e5) / 7, b = 0)
  expect_error(
    permutation_importance(
      NULL, x, x$a + 1,
      predict_fn = function(model, data) data$a, times = Inf
    ),
    "000,000,000", class = "featsift_error_limit"
  )
})

test_that("bad arguments are named", {
  toy <- toy_problem()
  bad <- list(
    times = 0, times = 2.5, times = NA, times = 1e6, conf_level = 95, engine = "fast",
    batch_size = 0, threads = -1, weights = 1:3, weights = -toy$w, strata = 1:3, strata = 1:40,
    nsim = 5
  )
  for (index in seq_along(bad)) {
    expect_error(
      do.call(
        permutation_importance, c(list(NULL, toy$x, toy$y, predict_fn = toy$predict_fn), bad[index])
      ),
      names(bad)[[index]], class = "featsift_error_argument"
    )
  }
  error <- expect_error(
    permutation_importance(NULL, toy$x), "`y`",
    class = "featsift_error_argument"
  )
  expect_identical(conditionCall(error)[[1]], quote(permutation_importance))
  expect_error(permutation_importance(NULL, toy$x, 1:3), "`y`", class = "featsift_error_argument")
  expect_error(permutation_importance(NULL, 1:3, 1:3), "`x`", class = "featsift_error_argument")
  expect_error(permutation_importance(NULL, toy$x, "z"), "\"z\"", class = "featsift_error_names")
  expect_error(
    permutation_importance(NULL, toy$x, toy$y), "predict_fn",
    class = "featsift_error_model"
  )
  expect_error(
    permutation_importance(NULL, toy$x, toy$y, predict_fn = toy$predict_fn, engine = "native"),
    "predict_fn", class = "featsift_error_engine"
  )
  wide <- matrix(0, 2, 2000)
  expect_error(permutation_importance(NULL, wide, 1:2, times = 1e5), class = "featsift_error_limit")
})
