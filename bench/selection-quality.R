# How well hybrid ranking's selections predict unseen rows of real data, beside the lasso, on the
# same 2 x 5 outer folds. The score is accuracy for classes and R squared for numbers. The defaults
# were tuned on the first set of data, and the second was kept for this report.

source("bench/common.R")

from <- function(package, name) {
  as.data.frame(get(utils::data(list = name, package = package, envir = environment())))
}

# glmnet takes only complete numbers, so every method gets those.
as_case <- function(data, outcome, without = character()) {
  data <- data[!is.na(data[[outcome]]), ]
  x <- data[!names(data) %in% c(outcome, without)]
  x <- stats::model.matrix(~., stats::model.frame(~., x, na.action = stats::na.pass))[, -1]
  x <- apply(x, 2, function(values) replace(values, is.na(values), stats::median(values, TRUE)))
  colnames(x) <- make.unique(colnames(x))
  y <- data[[outcome]]
  list(x = x, y = if (is.double(y)) y else factor(y, ordered = FALSE))
}

tuning <- alist(
  srbct = as_case(read_data("srbct"), "class"),
  pd_speech = as_case(from("modeldata", "pd_speech"), "class"),
  ad_data = as_case(from("modeldata", "ad_data"), "Class"),
  sonar = as_case(from("mlbench", "Sonar"), "Class"),
  meats = as_case(from("modeldata", "meats"), "fat", c("water", "protein")),
  boston = as_case(from("mlbench", "BostonHousing"), "medv"),
  attrition = as_case(from("modeldata", "attrition"), "Attrition")
)
fresh <- alist(
  cells = as_case(from("modeldata", "cells"), "class", "case"),
  ionosphere = as_case(from("mlbench", "Ionosphere"), "Class", "V2"),
  permeability = as_case(from("modeldata", "permeability_qsar"), "permeability"),
  chem_yield = as_case(from("modeldata", "chem_proc_yield"), "yield"),
  hepatic = as_case(from("modeldata", "hepatic_injury_qsar"), "class"),
  stroke = as_case(from("modeldata", "ischemic_stroke"), "stroke"),
  credit = as_case(from("modeldata", "credit_data"), "Status"),
  concrete = as_case(from("modeldata", "concrete"), "compressive_strength")
)

outer_folds <- function(y) {
  set.seed(1)
  lapply(featsift:::resample_folds(5, list(y = y), repeats = 2), `[[`, "held_out")
}

by_selector <- function(case, selector, learner = learner_ridge()) {
  result <- cv_selection(
    case$x, case$y,
    selector = selector, learner = learner, folds = outer_folds(case$y),
    metrics = if (is.factor(case$y)) "accuracy" else "r2", threads = 1
  )
  c(score = cv_performance(result)$estimate, kept = sum(result$score))
}

by_lasso <- function(case) {
  y <- case$y
  family <- if (!is.factor(y)) "gaussian" else if (nlevels(y) == 2) "binomial" else "multinomial"
  folds <- vapply(outer_folds(y), function(rows) {
    fit <- suppressWarnings(glmnet::cv.glmnet(case$x[-rows, ], y[-rows], family = family))
    vapply(c(lasso_min = "lambda.min", lasso_1se = "lambda.1se"), function(s) {
      guess <- stats::predict(fit, case$x[rows, ], s = s, type = if (is.factor(y)) "class" else "link")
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
    forward = by_selector(case, function(x, y) select_hybrid(x, y, ranking = "forward", threads = 1)),
    "0.1.1" = by_selector(case, as_in_0_1_1, fixed),
    by_lasso(case)
  )
}

for (set in Filter(is_wanted, c("tuning", "fresh"))) {
  results <- vapply(get(set), function(code) compare(eval(code)), matrix(0, 2, 5))
  for (part in c("score", "kept")) {
    table <- t(results[part, , ])
    cat("\n", set, "data:", part, "\n")
    print(round(rbind(table, mean = colMeans(table)), if (part == "score") 3 else 1))
  }
  gains <- t(results["score", 1:3, ]) - results["score", "lasso_min", ]
  cat("\nGain on lasso_min, and its standard error over data sets\n")
  print(round(rbind(colMeans(gains), apply(gains, 2, stats::sd) / sqrt(nrow(gains))), 3))
}
