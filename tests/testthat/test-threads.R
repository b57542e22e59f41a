test_that("the default number of threads follows options that are set later", {
  withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = NA)
  expect_equal(resolve_threads(NULL), parallelly::availableCores(), ignore_attr = TRUE)
  for (cores in c(7L, 5L)) {
    withr::local_options(
      parallelly.availableCores.methods = "fallback", parallelly.availableCores.fallback = cores
    )
    expect_identical(resolve_threads(NULL), cores)
  }
  withr::local_options(parallelly.availableCores.omit = 2L)
  expect_identical(resolve_threads(NULL), 3L)
  withr::local_options(
    parallelly.availableCores.methods = "mc.cores", parallelly.availableCores.omit = 0L,
    mc.cores = 4L
  )
  expect_identical(resolve_threads(NULL), 4L)
})

test_that("a time limit is an ordinary error, and the next call works", {
  withr::local_seed(1)
  x <- matrix(stats::rnorm(20000), 2000)
  y <- x[, 1] > 0
  limited <- function(source, threads) {
    on.exit(setTimeLimit())
    setTimeLimit(elapsed = 0.5, transient = TRUE)
    select_boruta(x, y, importance = source, threads = threads)
  }
  expect_stops <- function(...) {
    outcome <- tryCatch(limited(...), error = identity, interrupt = identity)
    expect_s3_class(outcome, "error")
    expect_match(conditionMessage(outcome), gettext("reached elapsed time limit", domain = "R"))
  }
  # Minutes of work, all of it in C++: in many short items, and in a few long ones.
  for (source in list(importance_forest(trees = 1e5), importance_extra_trees(trees = 1e6))) {
    for (threads in 1:2) expect_stops(source, threads)
    withr::with_envvar(c(RCPP_PARALLEL_BACKEND = "tinythread"), expect_stops(source, 2))
  }
  expect_equal(nrow(select_variance(x, threads = 2)), 10)
})
