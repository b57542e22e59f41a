# Rows in time order, on the designs of time-designs.R. Cases are "<design> <rows> <method>":
# * "boruta" and "boruta noise": the false discovery rate among 15 series, with 3 or none relevant.
# * "test", "folds", "windows" and "steps": the importance of a linear model on a later record,
#   across 5 folds, in sliding windows, and one step ahead.
# * "cost": what declaring time costs on independent rows, in finds and in seconds.

source("bench/common.R")
source("bench/time-designs.R")

percent <- function(values) {
  values <- values[!is.na(values)]
  sprintf("%4.1f%% (%.1f)", 100 * mean(values), 100 * stats::sd(values) / sqrt(length(values)))
}

simulate <- function(run) {
  do.call(cbind, lapply(seq_len(sets(200)), function(seed) {
    set.seed(seed)
    suppressWarnings(run())
  }))
}

boruta_finds <- function(data, relevant) {
  result <- do.call(select_boruta, c(data, threads = 1))
  found <- match(result$feature[result$selected], colnames(data$x))
  c(
    false = sum(found > relevant) / max(length(found), 1), true = sum(found <= relevant),
    refused = anyNA(result$p_value)
  )
}

# Under a squared loss, a coefficient b of a feature whose true slope is beta has the importance
# 2 * b * beta. So the junk's is 0, and the first feature's follows from the fits' coefficients.
linear_importance <- function(design, rows, method, effect = 1, is_timed = TRUE) {
  draw <- function() {
    data <- draw_series(design, rows, 3, 1, effect)
    table <- data.frame(data$x, y = if (is.factor(data$y)) +(data$y == "TRUE") else data$y)
    in_time <- order(data$time_index)
    list(
      table = table[in_time, ], time = data$time_index[in_time], machine = data$subjects[in_time]
    )
  }
  slopes <- numeric()
  learner <- function(x, y) {
    coefficients <- stats::lm.fit(cbind(1, as.matrix(x)), y)$coefficients
    slopes <<- c(slopes, coefficients[[2]])
    function(x) drop(cbind(1, as.matrix(x)) %*% coefficients)
  }
  data <- draw()
  arguments <- list(
    x = data$table, y = "y", groups = list(real = 1, junk = 2:3), metrics = "mse", times = 3,
    subjects = data$machine, time_index = if (is_timed) data$time, threads = 1
  )
  result <- if (method == "test") {
    earlier <- draw()$table
    predict <- learner(earlier[1:3], earlier$y)
    do.call(
      permutation_importance, c(list(NULL, predict_fn = function(fit, x) predict(x)), arguments)
    )
  } else {
    ahead <- if (method == "steps") 1 else rows / 10
    folds <- if (method == "folds") {
      5
    } else {
      rsample::sliding_window(
        data$table, lookback = 0.3 * rows - 1, assess_stop = ahead, step = ahead
      )
    }
    do.call(cv_importance, c(list(learner, folds = folds), arguments))
  }
  slope <- switch(design, runs = stats::dnorm(0) / sqrt(2), hidden = 2, 1) * effect
  truth <- 2 * mean(slopes) * slope
  real <- result[result$feature == "real", ]
  c(
    covers = real$conf_low <= truth & truth <= real$conf_high, found = isTRUE(real$p_value < 0.05),
    junk = isTRUE(result$p_value[result$feature == "junk"] < 0.05), refused = is.na(real$p_value)
  )
}

report_case <- function(design, rows, method) {
  if (startsWith(method, "boruta")) {
    relevant <- if (method == "boruta") 3 else 0
    counts <- simulate(
      function() boruta_finds(draw_series(design, rows, 15, relevant, 0.6), relevant)
    )
    sprintf(
      "false discovery rate %s, true %.2f of %d, no p-value %2.0f%%", percent(counts["false", ]),
      mean(counts["true", ]), relevant, 100 * mean(counts["refused", ])
    )
  } else {
    counts <- simulate(function() linear_importance(design, rows, method))
    sprintf(
      "junk %s, covers %s, found %3.0f%%, no p-value %2.0f%%", percent(counts["junk", ]),
      percent(counts["covers", ]), 100 * mean(counts["found", ]), 100 * mean(counts["refused", ])
    )
  }
}

cases <- expand.grid(
  design = names(time_designs), rows = c(300, 1500, 4800),
  method = c("boruta", "boruta noise", "test", "folds", "windows", "steps"),
  stringsAsFactors = FALSE
)
cases <- cases[cases$method != "steps" | (cases$rows == 300 & !startsWith(cases$design, "fleet")), ]
for (at in seq_len(nrow(cases))) {
  case <- do.call(paste, cases[at, ])
  if (is_wanted(case)) cat(sprintf("%-30s %s\n", case, do.call(report_case, cases[at, ])))
}

if (is_wanted("cost finds")) {
  counts <- simulate(function() {
    data <- draw_series("independent", 300, 15, 5, 0.2)
    seed <- sample.int(1e6, 1)
    folds <- function(is_timed) {
      withr::with_seed(
        seed, linear_importance("independent", 300, "folds", 0.2, is_timed)[["found"]]
      )
    }
    c(boruta_finds(data, 5)[[2]], boruta_finds(data[1:2], 5)[[2]], folds(TRUE), folds(FALSE))
  })
  means <- rowMeans(counts)
  cat(sprintf(
    "%s finds %.2f with time_index and %.2f without\n", c("Boruta", "cv_importance()"),
    means[c(1, 3)], means[c(2, 4)]
  ), sep = "")
}

for (rows in c(300, 5000, 200000)) {
  if (!is_wanted(paste("cost seconds", rows))) next
  set.seed(1)
  data <- draw_series("independent", rows, 15, 3, 0.6)
  table <- data.frame(data$x, y = data$y)
  fit <- stats::lm(y ~ ., data.frame(draw_series("independent", 300, 15, 3, 0.6)[1:2]$x, y = 1:300))
  calls <- list(
    permutation_importance = function(...) permutation_importance(fit, table, "y", ...),
    cv_importance = function(...) cv_importance(learner_ridge(), table, "y", ...),
    select_boruta = if (rows <= 5000) function(...) select_boruta(table, "y", ...)
  )
  checked <- featsift:::sift_data(table, "y")
  checks <- time_call(function() for (i in 1:20) featsift:::independent_units(checked), 0.5) / 20
  for (name in names(Filter(length, calls))) {
    plain <- time_call(function() calls[[name]](threads = threads), 1)
    timed <- time_call(function() calls[[name]](threads = threads, time_index = data$time_index), 1)
    cat(sprintf(
      "%-24s %6d rows: %.4f s, %.2f times that with time_index; the checks are %.1f%%\n", name,
      rows,
      plain, timed / plain, 100 * checks / plain
    ))
  }
}
