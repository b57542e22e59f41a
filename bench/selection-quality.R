# How well hybrid ranking's selections predict unseen rows of real data, beside the lasso, on the
# same 2 x 5 outer folds. The score is accuracy for classes and R squared for numbers. The defaults
# were tuned on the first set of data, and the second was kept for this report.

source("bench/common.R")
source("bench/selection-data.R")

by_lasso <- function(case) {
  y <- case$y
  family <- if (!is.factor(y)) "gaussian" else if (nlevels(y) == 2) "binomial" else "multinomial"
  folds <- vapply(outer_folds(y), function(rows) {
    fit <- suppressWarnings(glmnet::cv.glmnet(case$x[-rows, ], y[-rows], family = family))
    vapply(c(lasso_min = "lambda.min", lasso_1se = "lambda.1se"), function(s) {
      guess <- stats::predict(
        fit, case$x[rows, ], s = s, type = if (is.factor(y)) "class" else "link"
      )
      score <- if (is.factor(y)) {
        mean(guess == y[rows])
      } else {
        1 - sum((guess - y[rows])^2) / sum((y[rows] - mean(y[rows]))^2)
      }
      c(score = score, kept = length(unique(unlist(stats::predict(fit, s = s, type = "nonzero")))))
    }, numeric(2))
  }, matrix(0, 2, 2))
  apply(folds, 1:2, mean)
}

compare <- function(case) {
  fixed <- learner_ridge(penalty = 1)
  as_in_0_1_1 <- function(x, y) {
    metric <- if (is.factor(y)) "accuracy" else "rmse"
    select_hybrid(x, y, learner = fixed, metric = metric, rule = "best", threads = 1)
  }
  cbind(
    default = by_selector(case, select_hybrid),
    forward = by_selector(
      case, function(x, y) select_hybrid(x, y, ranking = "forward", threads = 1)
    ),
    "0.1.1" = by_selector(case, as_in_0_1_1, fixed),
    by_lasso(case)
  )
}

for (set in Filter(is_wanted, c("tuning", "fresh"))) {
  results <- vapply(get(set), function(code) compare(eval(code)), matrix(0, 2, 5))
  show_selections(results, set)
  gains <- t(results["score", 1:3, ]) - results["score", "lasso_min", ]
  cat("\nGain on lasso_min, and its standard error over data sets\n")
  print(round(rbind(colMeans(gains), apply(gains, 2, stats::sd) / sqrt(nrow(gains))), 3))
}
