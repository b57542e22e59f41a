# Shapley shares: speed against xplainfi and relaimpo, cost against permutation importance, memory.
#   Rscript bench/shapley-speed.R [sage|scale|drop|memory]
source("bench/common.R")
source("tests/testthat/helper-oracles-shapley.R")

boost <- function(x, y, rounds = 100) {
  matrix <- xgboost::xgb.DMatrix(x, label = y, nthread = threads)
  xgboost::xgb.train(list(max_depth = 6, eta = 0.1, nthread = threads), matrix, rounds)
}

wide_problem <- function(rows, columns) {
  x <- noise_matrix(rows, columns)
  y <- drop(x[, 1:10] %*% (10:1 / 10)) + x[, 1] * x[, 2] + rnorm(rows)
  list(x = x, y = y)
}

# The root mean squared error against the exact shares, and the seconds, over some seeds.
error_and_time <- function(run, exact, seeds) {
  found <- vapply(seq_len(seeds), function(seed) {
    set.seed(seed)
    started <- Sys.time()
    values <- run()
    c(mean((values[names(exact)] - exact)^2), as.numeric(Sys.time() - started, units = "secs"))
  }, numeric(2))
  c(error = sqrt(mean(found[1, ])), seconds = stats::median(found[2, ]))
}

# Each of the peer's settings is set against our least effort that has no larger error. A time is
# never scaled down. The peer also fits the model, which takes a small part of its time.
if (is_wanted("sage")) {
  suppressMessages(library(mlr3learners))
  lgr::get_logger("mlr3")$set_threshold("warn")
  set.seed(1)
  data <- concrete()
  data[] <- lapply(data, as.double)
  test <- sort(sample(nrow(data), 250))
  task <- mlr3::as_task_regr(data, "y")
  learner <- mlr3::lrn("regr.xgboost", nrounds = 100, max_depth = 6, eta = 0.1, nthread = threads)
  split <- mlr3::rsmp("custom")$instantiate(task, list(seq_len(nrow(data))[-test]), list(test))
  fit <- learner$clone()$train(task, split$train_set(1))$model
  x <- as.matrix(data[test, task$feature_names])
  y <- data$y[test]
  exact <- naive_shares(function(x) predict(fit, x), x, function(means) (y - means)^2)
  ours <- lapply(c(native = "native", predict = "predict"), function(engine) {
    vapply(c(1, 2, 3, 4, 6, 12, 24), function(times) {
      run <- function() {
        result <- shapley_importance(
          fit, x, y,
          metrics = "mse", times = times, engine = engine, threads = threads
        )
        stats::setNames(result$importance, result$feature)
      }
      found <- error_and_time(run, exact, 5)
      cat(sprintf("%-8s times = %d: error %.2f, %.3f s\n", engine, times, found[[1]], found[[2]]))
      found
    }, numeric(2))
  })
  for (effort in list(c(10, 100), c(40, 25))) {
    peer <- error_and_time(seeds = 3, exact = exact, function() {
      sage <- xplainfi::MarginalSAGE$new(
        task, learner, mlr3::msr("regr.mse"), split,
        n_permutations = effort[[1]], n_samples = effort[[2]]
      )
      sage$compute()
      with(sage$importance(), stats::setNames(importance, feature))
    })
    for (engine in names(ours)) {
      enough <- which(ours[[engine]]["error", ] <= peer[["error"]])[1]
      report(
        sprintf(
          "%s, %d orders x %d, error %.2f", engine, effort[[1]], effort[[2]], peer[["error"]]
        ),
        ours[[engine]]["seconds", enough], c(MarginalSAGE = peer[["seconds"]]),
        if (engine == "native") "30x, aim 100" else "8x"
      )
    }
  }
}

if (is_wanted("scale")) {
  learners <- list(
    xgboost = boost,
    ranger = function(x, y) ranger::ranger(x = x, y = y, num.trees = 40, num.threads = threads),
    logistic = function(x, y) stats::glm(y ~ ., stats::binomial, data.frame(x, y = y > 0)),
    lm = function(x, y) stats::lm(y ~ ., data.frame(x, y))
  )
  for (name in names(learners)) {
    seconds <- vapply(c(10, 100), function(columns) {
      set.seed(1)
      train <- wide_problem(5000, columns)
      new <- wide_problem(5000, columns)
      fit <- learners[[name]](train$x, train$y)
      x <- if (inherits(fit, "lm")) data.frame(new$x) else new$x
      y <- if (name == "logistic") new$y > 0 else new$y
      vapply(list(shapley_importance, permutation_importance), function(verb) {
        time_call(function() verb(fit, x, y, threads = threads), budget = 1)
      }, numeric(1))
    }, numeric(2))
    cat(sprintf(
      "%-9s 5,000 x 100: %.3f s, %.1f plain calls (40, aim 15), %.1f times 10 features (12)\n",
      name, seconds[1, 2], seconds[1, 2] / seconds[2, 2], seconds[1, 2] / seconds[1, 1]
    ))
  }
}

if (is_wanted("drop")) {
  set.seed(1)
  problem <- wide_problem(1000, 15)
  fit <- stats::lm(y ~ ., data.frame(problem$x + rnorm(1000), y = problem$y))
  ours <- function() shapley_importance(fit, method = "drop", threads = threads)
  theirs <- NULL
  peer <- time_call(function() theirs <<- relaimpo::calc.relimp(fit, type = "lmg")@lmg, most = 3)
  stopifnot(all.equal(ours()$importance, unname(sort(theirs, decreasing = TRUE))))
  report("drop, 15 terms", time_call(ours), c(calc.relimp = peer), "50x")
}

if (is_wanted("memory")) {
  set.seed(1)
  problem <- wide_problem(50000, 100)
  table <- data.frame(problem$x)
  booster <- boost(problem$x[1:5000, ], problem$y[1:5000], 20)
  line <- stats::lm(y ~ ., cbind(table, y = problem$y)[1:5000, ])
  narrow <- noise_matrix(200000, 10)
  weigh <- function(slopes, x) drop(x %*% slopes)
  cases <- list(
    xgboost = list(booster, problem$x, problem$y, times = 1),
    lm = list(line, table, problem$y),
    predict = list(1:10, narrow, weigh(1:10, narrow), times = 1, predict_fn = weigh)
  )
  for (name in names(cases)) {
    case <- cases[[name]]
    peak <- peak_memory(function() rlang::exec(shapley_importance, !!!case, threads = threads))
    size <- as.double(utils::object.size(case[[2]])) / 2^20
    copies <- peak / size
    cat(
      sprintf(
        "%-8s %.0f MB, x %.0f MB: %.1f copies (3)\n", name, peak, size, peak / size
      )
    )
  }
}
