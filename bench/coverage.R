# How often 95% intervals cover the true importance, and how often noise passes for a signal.
#
# Each cell is a share of 1,000 data sets (standard error 0.007), or of 300 where models are
# refitted (0.013). `noise` has no effect on the outcome but is in the model, and is `above_0` when
# its whole interval is. SETS=0.1 runs a tenth as many.
source("bench/common.R")
features <- c("strong", "weak", "noise")

# Subjects share half of the variance of each feature and of the outcome's own noise.
simulate <- function(rows, kind, subject = NULL, censored = 0) {
  draw <- function() {
    own <- rnorm(rows)
    if (is.null(subject)) own else (own + rnorm(max(subject))[subject]) / sqrt(2)
  }
  x <- data.frame(strong = draw(), weak = draw(), noise = draw())
  signal <- x$strong + 0.3 * x$weak
  x$y <- switch(kind,
    regression = signal + draw(),
    classification = factor(qlogis(pnorm(draw())) < 1.5 * signal),
    survival = {
      time <- -log(pnorm(draw())) / exp(signal)
      leaves <- rexp(rows, if (censored == 0.3) 0.36 else 2.8)
      survival::Surv(pmin(time, leaves), time < leaves)
    }
  )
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

# `run(is_large)` gives one result; the truth is the mean of some on very many rows.
cover <- function(case, run, count = 1000, truth = NULL, large_runs = 1) {
  if (!is_wanted(case)) {
    return(invisible())
  }
  set.seed(1)
  results <- replicate(sets(count), in_order(suppressWarnings(run(FALSE))), simplify = FALSE)
  column <- function(name) sapply(results, `[[`, name)
  truth <- if (is.null(truth)) {
    rowMeans(replicate(large_runs, in_order(run(TRUE))$importance))
  } else {
    truth(column("importance"))
  }
  shape <- function(values) matrix(values, ncol = 3, byrow = TRUE, dimnames = list(NULL, features))
  table <- data.frame(
    case, metric = unique(results[[1]]$metric),
    shape(rowMeans(column("conf_low") <= truth & truth <= column("conf_high"))),
    above_0 = shape(rowMeans(column("conf_low") > 0))[, "noise"],
    weak_found = shape(rowMeans(column("conf_low") > 0))[, "weak"], row.names = NULL
  )
  if ("bengio_low" %in% names(results[[1]])) {
    table$by_nadeau_bengio <- shape(rowMeans(column("bengio_low") > 0))[, "weak"]
  }
  print(table, digits = 3, row.names = FALSE)
}
fixed <- function(kind, data, metrics, ...) {
  permutation_importance(
    NULL, data, "y", ...,
    predict_fn = models[[kind]], metrics = metrics, threads = 1
  )
}

for (kind in names(models)) {
  for (rows in c(200, 1000)) {
    cover(paste("rows:", rows), function(is_large) {
      fixed(kind, simulate(if (is_large) 2e5 else rows, kind), metrics[[kind]])
    })
  }
  usual <- list(regression = "rmse", classification = c("brier", "roc_auc"))[[kind]]
  designs <- list(`30 of 2` = 2, `30 of 50` = 50, `30 of 2 to 50` = 2:50, `200 of 2 to 10` = 2:10)
  for (design in names(designs)) {
    cover(paste("subjects:", design), function(is_large) {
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
    cover(paste("strata: of", size), function(is_large) {
      stratum <- rep(seq_len((if (is_large) 2e5 else 200) / size), each = size)
      fixed(kind, simulate(length(stratum), kind, stratum), usual, strata = stratum)
    })
  }
  cover("weights: by a feature", function(is_large) {
    data <- simulate(if (is_large) 4e5 else 200, kind)
    fixed(kind, data, usual, weights = ifelse(abs(data$noise) > 1, 3, 1))
  })
}

huber <- custom_metric(function(truth, estimate) {
  gap <- abs(truth - estimate)
  mean(pmin(gap, 1) * (gap - pmin(gap, 1) / 2))
}, "huber")
cover("in R: custom", function(is_large) {
  fixed("regression", simulate(if (is_large) 5e4 else 200, "regression"), huber)
}, large_runs = 2)
cover("in R: yardstick", function(is_large) {
  fixed("classification", simulate(if (is_large) 5e4 else 200, "classification"), yardstick::f_meas)
}, large_runs = 2)

for (censored in c(0.3, 0.7)) {
  cover(paste0("survival: ", 100 * censored, "% censored"), function(is_large) {
    data <- simulate(if (is_large) 2e5 else 300, "survival", censored = censored)
    times <- if (censored == 0.3) c(0.3, 1) else c(0.1, 0.3)
    permutation_importance(
      NULL, data[features], data$y,
      predict_fn = function(model, x) exp(-outer(exp(score(x)), times)),
      metrics = c("concordance", "brier"), eval_time = times, threads = 1
    )
  })
}

# Across folds the truth is the learner's mean importance over the data sets.
learners <- list(
  lm = function(x, y) glm(y ~ ., if (is.factor(y)) binomial() else gaussian(), cbind(x, y)),
  ranger = function(x, y) {
    ranger::ranger(x = x, y = y, probability = is.factor(y), num.trees = 50, num.threads = 1)
  }
)
for (learner in names(learners)) {
  for (kind in names(models)) {
    for (method in c("permute", "drop")) {
      cover(paste("folds:", learner, method), count = 300, truth = rowMeans, function(is_large) {
        data <- simulate(300, kind)
        result <- cv_importance(learners[[learner]], data, "y", method = method, threads = 1)
        repeats <- permutation_repeats(result)
        by_fold <- tapply(repeats$importance, repeats[c("feature", "fold")], mean)[result$feature, ]
        error <- apply(by_fold, 1, sd) * sqrt(1 / 5 + 1 / 4)
        result$bengio_low <- rowMeans(by_fold) - qt(0.975, 4) * error
        result
      })
    }
  }
}

if (is_wanted("SRBCT")) {
  srbct <- read_data("srbct")
  x <- as.matrix(srbct[names(srbct) != "class"])
  set.seed(1)
  is_empty <- replicate(sets(100), {
    result <- suppressWarnings(cv_importance(
      learners$ranger, x, factor(sample(srbct$class)),
      metrics = metrics$classification, threads = 1
    ))
    vapply(split(result, result$metric), function(one) length(selected_features(one)) == 0, NA)
  })
  cat("SRBCT with shuffled labels: the share of", ncol(is_empty), "runs that select nothing\n")
  print(rowMeans(is_empty))
}
