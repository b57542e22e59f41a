skip_on_cran()
skip_if_not_installed("future")

test_that("workers give the serial result, and each gets the job once", {
  toy <- toy_problem()
  log <- withr::local_tempdir()
  # A function written at the prompt finds its helpers in the global environment.
  assign("featsift_test_slope", 2, globalenv())
  withr::defer(rm("featsift_test_slope", envir = globalenv()))
  noisy <- function(model, data) {
    file.create(file.path(model, Sys.getpid()))
    get_slope <- function() featsift_test_slope # nolint: object_usage_linter.
    get_slope() * data$a + data$c + rnorm(nrow(data), sd = 0.1)
  }
  environment(noisy) <- globalenv()
  tree <- rpart::rpart(toy$y ~ ., toy$x)
  run <- function() {
    list(
      seeded_importance(
        log, toy$x, toy$y,
        predict_fn = noisy, metrics = list("rmse", worst_error())
      ),
      seeded_importance(tree, toy$x, toy$y, engine = "predict", times = Inf),
      runif(1)
    )
  }
  serial <- run()
  local_workers()
  expect_equal(run(), serial)
  expect_length(list.files(log), 3)
})

test_that("progress comes back from the workers, which get one core each", {
  local_workers()
  work <- function(items, shared, threads, progress) {
    Sys.sleep(0.3)
    progress(0.5)
    lapply(items, function(item) c(item, threads))
  }
  environment(work) <- baseenv()
  shares <- numeric()
  results <- map_jobs(1:3, work, list(), 8L, function(share) shares <<- c(shares, share))
  expect_identical(results, list(c(1L, 1L), c(2L, 1L), c(3L, 1L)))
  expect_identical(shares, c(0.25, 0.5))
})

test_that("a worker that dies, and a model that does not travel, are clear errors", {
  toy <- toy_problem()
  local_workers()
  run <- function(model, predict_fn) {
    permutation_importance(model, toy$x, toy$y, predict_fn = predict_fn)
  }
  pointer <- getDLLRegisteredRoutines("stats")$.Call[[1]]$address
  needs_pointer <- function(model, data) {
    if (identical(model$now, methods::new("externalptr"))) stop("the pointer is null")
    data$a
  }
  attributes(pointer) <- NULL
  expect_error(
    run(list(now = pointer), needs_pointer), "sequential",
    class = "featsift_error_worker"
  )
  dying <- function(model, data) if (Sys.getpid() == model) data$a else quit("no")
  expect_error(suppressWarnings(run(Sys.getpid(), dying)), class = "featsift_error_worker")
})

test_that("a formula, a method and a metric that use the session's variables work on workers", {
  toy <- toy_problem()
  session <- list(featsift_test_power = 2, featsift_test_bend = function(a) a + abs(a))
  session$predict.featsift_test <- function(object, newdata, ...) NULL
  body(session$predict.featsift_test) <- quote(featsift_test_bend(newdata$a))
  session[-1] <- lapply(session[-1], `environment<-`, globalenv())
  list2env(session, globalenv())
  withr::defer(rm(list = names(session), envir = globalenv()))
  formula <- stats::as.formula("y ~ featsift_test_bend(a) + I(c^featsift_test_power)", globalenv())
  loss <- eval(str2lang("function(a, b) mean(abs(a - b)^featsift_test_power)"), globalenv())
  models <- list(lm(formula, cbind(toy$x, y = toy$y)), structure(list(), class = "featsift_test"))
  run <- function() {
    lapply(models, function(model) {
      metric <- custom_metric(loss, "loss")
      seeded_importance(model, toy$x, toy$y, engine = "predict", metrics = metric)
    })
  }
  serial <- run()
  local_workers()
  expect_equal(run(), serial)
})

test_that("a learner finds the session's methods, formula helpers and options on workers", {
  session <- c(
    "featsift_test_cap <- 0.5",
    "predict.featsift_capped <- function(object, ...) pmin(NextMethod(), featsift_test_cap)",
    "featsift_test_power <- 2",
    "featsift_test_bend <- function(z) z^featsift_test_power",
    "featsift_test_formula <- y ~ Species + featsift_test_bend(Petal.Width)",
    "featsift_test_learner <- function(x, y) {
      fit <- lm(featsift_test_formula, cbind(x, y))
      fit$coefficients[[2]] <- 0
      structure(fit, class = c('featsift_capped', 'lm'))
    }"
  )
  eval(str2expression(session), globalenv())
  withr::defer(rm(list = sub(" .*", "", session), envir = globalenv()))
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  run <- function() {
    learner <- get("featsift_test_learner")
    withr::with_seed(1, cv_importance(learner, iris[4:5], iris$Petal.Length - 4, folds = 2))
  }
  serial <- run()
  local_workers()
  expect_equal(run(), serial)
})

test_that("a model that predicts otherwise on a worker is refused, also if it is random", {
  x <- data.frame(a = sin(1:1000), b = cos(1:1000))
  local_workers()
  # The noise has a generator of its own, which no seed fixes.
  unseeded <- function(model, data) {
    set.seed(NULL)
    noise <- stats::rnorm(nrow(data), sd = 0.3)
    noise + if (is.na(model) || Sys.getpid() == model) data$a else 0
  }
  seeded <- function(model, data) stats::rnorm(nrow(data)) + data$a * (Sys.getpid() == model)
  run <- function(model, predict_fn) {
    # future warns of the worker that was cancelled.
    suppressWarnings(permutation_importance(model, x, x$a, predict_fn = predict_fn, times = 2))
  }
  expect_error(run(Sys.getpid(), seeded), class = "featsift_error_worker")
  expect_error(run(Sys.getpid(), unseeded), class = "featsift_error_worker")
  expect_equal(run(NA, unseeded)$feature[[1]], "a")
})
