toy <- toy_problem(70)
own <- 1:30
fit <- lm(toy$y ~ a * b + c, toy$x)

test_that("with a reference, every row takes its values from those rows", {
  x <- cbind(toy$x, part = rep(1:2, 35))
  pairs <- expand.grid(row = own, donor = 31:70)
  rise <- function(pairs) {
    mixed <- transform(x[pairs$row, ], a = x$a[pairs$donor])
    mean((predict(fit, mixed) - toy$y[pairs$row])^2) - mean((fitted(fit) - toy$y)[own]^2)
  }
  for (engine in c("native", "predict")) {
    run <- function(...) {
      seeded_importance(
        fit, x[own, ], toy$y[own], ...,
        reference = x[-own, 5:1], groups = "a", metrics = "mse", engine = engine
      )$importance
    }
    expect_equal(run(times = Inf), rise(pairs))
    expect_equal(run(times = 300), rise(pairs), tolerance = 0.05)
    expect_equal(
      run(times = Inf, strata = "part"), rise(pairs[(pairs$row - pairs$donor) %% 2 == 0, ])
    )
  }
})

test_that("its standard error is that of the jackknife over both sets of rows", {
  run <- function(rows, times = Inf) {
    seeded_importance(
      fit, toy$x[intersect(rows, own), ], toy$y[intersect(rows, own)],
      reference = toy$x[setdiff(rows, own), ], groups = "a", metrics = "mse", times = times
    )
  }
  expected <- naive_jackknife(function(rows) run(seq_len(70)[rows])$importance, 1:70)
  expect_equal(run(1:70)$std_error, expected, tolerance = 0.05)
  expect_equal(run(1:70, 200)$std_error, expected, tolerance = 0.1)
})

test_that("a model that runs against the outcome is a finding with a reference", {
  broken <- transform(toy$x, a = -a)
  main <- lm(toy$y ~ a, toy$x)
  expect_error(permutation_importance(main, broken, toy$y), class = "featsift_error_predictions")
  expect_no_condition(result <- permutation_importance(main, broken, toy$y, reference = toy$x))
  expect_lt(by_feature(result, "conf_high")[["a"]], 0)
})

test_that("a reference that cannot serve is refused, and its incomplete rows are left out", {
  run <- function(...) permutation_importance(fit, toy$x, toy$y, ...)
  expect_error(run(reference = toy$x[-1]), "lacks", class = "featsift_error_reference")
  expect_error(
    run(reference = toy$x[own, ], strata = toy$strata), class = "featsift_error_reference"
  )
  expect_error(run(reference = toy$x[own, ], conditional = TRUE), class = "featsift_error_argument")
  expect_message(run(reference = rbind(toy$x, NA)), "1 row")
})

test_that("missing strata are counted in an error", {
  expect_error(
    permutation_importance(fit, toy$x, toy$y, strata = rep(c(1, NA), 35)), "35",
    class = "featsift_error_argument"
  )
})
