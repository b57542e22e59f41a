# How often 95% intervals cover the true importance, and how often noise passes for a signal.
#
# Each cell is a share of 300 data sets. Near 0.05 or 0.95 that has a standard error of 0.013.
# SETS=0.1 runs a tenth as many. The columns are:
# * `strong`, `weak`, `noise`: how often the feature's interval covers its true importance. Noise
#   has no effect on the outcome, but is in the model.
# * `p05`, `p005`: how often noise has a p-value below 0.05 and 0.005. `found`: the same for `weak`.
# * `width`: the mean width of noise's interval, over that of the middle 95% of its estimates.
# * `ratio`: the mean estimate over the mean truth, for `strong` and `weak` together.
# * `no_p`: how often there is no p-value. Those data sets are left out of the other columns.
source("bench/common.R")
features <- c("strong", "weak", "noise")

# * `error`: standard normal values.
outcome <- function(signal, error, kind, leaving = 0.36) {
  switch(kind,
    regression = signal + error,
    classification = factor(qlogis(pnorm(error)) < 1.5 * signal),
    survival = {
      time <- -log(pnorm(error)) / exp(signal)
      leaves <- rexp(length(time), leaving)
      survival::Surv(pmin(time, leaves), time < leaves)
    }
  )
}

# Subjects share half of the variance of each feature and of the outcome's own noise.
simulate <- function(rows, kind, subject = NULL, ...) {
  draw <- function() {
    own <- rnorm(rows)
    if (is.null(subject)) own else (own + rnorm(max(subject))[subject]) / sqrt(2)
  }
  x <- data.frame(strong = draw(), weak = draw(), noise = draw())
  x$y <- outcome(x$strong + 0.3 * x$weak, draw(), kind, ...)
  x
}

# The coefficients are fixed, so that noise is used about as a model of 200 rows would use it.
score <- function(x) x$strong + 0.3 * x$weak + 0.1 * x$noise
models <- list(
  regression = function(model, x) score(x),
  classification = function(model, x) plogis(1.5 * score(x))
)
metrics <- list(
  regression = c("rmse", "mse", "mae", "r2"),
  classification = c("brier", "log_loss", "accuracy", "balanced_accuracy", "roc_auc", "pr_auc")
)
in_order <- function(result) result[order(result$metric, match(result$feature, features)), ]

# `run()` gives one result, in order and with a column `truth`.
cover <- function(case, run) {
  if (!is_wanted(case)) {
    return(invisible())
  }
  results <- lapply(seq_len(sets(300)), function(seed) {
    withr::with_seed(seed, suppressMessages(suppressWarnings(run())))
  })
  for (metric in unique(results[[1]]$metric)) {
    column <- function(name) {
      values <- sapply(results, function(result) result[[name]][result$metric == metric])
      `rownames<-`(values, features)
    }
    share <- function(values) rowMeans(values, na.rm = TRUE)
    importance <- column("importance")
    truth <- column("truth")
    p_value <- column("p_value")
    spread <- diff(quantile(importance["noise", ], c(0.025, 0.975), na.rm = TRUE, names = FALSE))
    figures <- c(
      share(column("conf_low") <= truth & truth <= column("conf_high")),
      p05 = share(p_value < 0.05)[["noise"]], p005 = share(p_value < 0.005)[["noise"]],
      found = share(p_value < 0.05)[["weak"]],
      width = share(column("conf_high") - column("conf_low"))[["noise"]] / spread,
      ratio = sum(share(importance)[1:2]) / sum(share(truth)[1:2]), no_p = mean(is.na(p_value))
    )
    cat(sprintf("%-54s %-17s", case, metric), sprintf("%s %.3f ", names(figures), figures), "\n")
  }
}

# For a fixed model. `run(is_large)` gives one result, and the truth is that of very many rows.
cover_fixed <- function(case, run, large_runs = 1) {
  delayedAssign("truth", withr::with_seed(0, {
    rowMeans(replicate(large_runs, in_order(run(TRUE))$importance))
  }))
  cover(case, function() replace(in_order(run(FALSE)), "truth", list(truth)))
}

fixed <- function(kind, data, metrics, ...) {
  permutation_importance(
    NULL, data, "y", ...,
    predict_fn = models[[kind]], metrics = metrics, threads = 1
  )
}

for (kind in names(models)) {
  for (rows in c(200, 1000)) {
    cover_fixed(paste("rows:", rows), function(is_large) {
      fixed(kind, simulate(if (is_large) 2e5 else rows, kind), metrics[[kind]])
    })
  }
  usual <- list(regression = "rmse", classification = c("brier", "roc_auc"))[[kind]]
  designs <- list(`30 of 2` = 2, `30 of 50` = 50, `30 of 2 to 50` = 2:50, `200 of 2 to 10` = 2:10)
  for (design in names(designs)) {
    cover_fixed(paste("subjects:", design), function(is_large) {
      sizes <- designs[[design]]
      count <- as.integer(sub(" .*", "", design))
      subject <- rep(seq_len(count), sizes[sample.int(length(sizes), count, TRUE)])
      if (is_large) {
        return(fixed(kind, simulate(2e5, kind), usual))
      }
      fixed(kind, simulate(length(subject), kind, subject), usual, subjects = subject)
    })
  }
  for (size in c(2, 5, 10)) {
    cover_fixed(paste("strata: of", size), function(is_large) {
      stratum <- rep(seq_len((if (is_large) 2e5 else 200) / size), each = size)
      fixed(kind, simulate(length(stratum), kind, stratum), usual, strata = stratum)
    })
  }
  cover_fixed("weights: by a feature", function(is_large) {
    data <- simulate(if (is_large) 4e5 else 200, kind)
    fixed(kind, data, usual, weights = ifelse(abs(data$noise) > 1, 3, 1))
  })
}

huber <- custom_metric(function(truth, estimate) {
  gap <- abs(truth - estimate)
  mean(pmin(gap, 1) * (gap - pmin(gap, 1) / 2))
}, "huber")
cover_fixed("in R: custom", function(is_large) {
  fixed("regression", simulate(if (is_large) 5e4 else 200, "regression"), huber)
}, large_runs = 2)
cover_fixed("in R: yardstick", function(is_large) {
  fixed("classification", simulate(if (is_large) 5e4 else 200, "classification"), yardstick::f_meas)
}, large_runs = 2)

for (censored in c(0.3, 0.7)) {
  cover_fixed(paste0("survival: ", 100 * censored, "% censored"), function(is_large) {
    data <- simulate(
      if (is_large) 2e5 else 300, "survival", leaving = if (censored == 0.3) 0.36 else 2.8
    )
    times <- if (censored == 0.3) c(0.3, 1) else c(0.1, 0.3)
    permutation_importance(
      NULL, data[features], data$y,
      predict_fn = function(model, x) exp(-outer(exp(score(x)), times)),
      metrics = c("concordance", "brier"), eval_time = times, threads = 1
    )
  })
}

# Few events, as rows of one class among 200. Their features are shifted, so the truth stays the
# same.
for (events in c(1, 2, 3, 5, 10, 20, 30)) {
  cover_fixed(paste("events:", events), function(is_large) {
    is_event <- rep(1:200 <= events, if (is_large) 2000 else 1)
    data <- simulate(length(is_event), "regression")
    data[1:2] <- data[1:2] + outer(is_event, c(1, 0.3))
    permutation_importance(
      NULL, data[features], factor(is_event),
      predict_fn = function(model, x) plogis(score(x) + qlogis(events / 200) - 0.5),
      metrics = c("brier", "log_loss", "roc_auc", "pr_auc"), threads = 1
    )
  })
}

# A log-normal outcome, whose loss comes mostly from a few rows.
for (rows in c(300, 1000)) {
  cover_fixed(paste("log-normal:", rows), large_runs = 4, function(is_large) {
    data <- simulate(if (is_large) 1e6 else rows, "regression")
    permutation_importance(
      NULL, data[features], exp(0.7 * data$y),
      predict_fn = function(model, x) exp(0.7 * score(x) + 0.7^2 / 2),
      metrics = c("rmse", "mse", "mae", "r2"), threads = 1
    )
  })
}

source("bench/coverage-folds.R")

if (is_wanted("SRBCT")) {
  srbct <- read_data("srbct")
  x <- as.matrix(srbct[names(srbct) != "class"])
  set.seed(1)
  is_empty <- replicate(sets(100), {
    result <- suppressWarnings(cv_importance(
      forest, x, factor(sample(srbct$class)),
      metrics = metrics$classification, threads = 1
    ))
    vapply(split(result, result$metric), function(one) length(selected_features(one)) == 0, NA)
  })
  cat("SRBCT with shuffled labels: the share of", ncol(is_empty), "runs that select nothing\n")
  print(rowMeans(is_empty))
}
