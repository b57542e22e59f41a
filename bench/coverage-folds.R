# Intervals where the rows also trained the models: across folds, and out of bag. Part of
# coverage.R.
#
# The truth is found anew for each data set: the mean importance of its fitted models on new rows.
# The method was settled on the designs called "tuning", and checked on the others.

linear <- function(x, y) {
  if (inherits(y, "Surv")) {
    return(survival::coxph(y ~ ., x))
  }
  if (is.factor(y)) glm(y ~ ., binomial(), cbind(x, y)) else lm(y ~ ., cbind(x, y))
}
forest <- function(x, y, trees = 50, ...) {
  ranger::ranger(x = x, y = y, probability = is.factor(y), num.trees = trees, num.threads = 1, ...)
}
learners <- list(
  linear = linear, ranger = forest,
  gam = function(x, y) mgcv::gam(y ~ s(strong, k = 5) + s(weak, k = 5) + s(noise, k = 5), data = x),
  xgboost = function(x, y) {
    settings <- list(nthread = 1, max_depth = 3, eta = 0.2)
    xgboost::xgb.train(settings, xgboost::xgb.DMatrix(as.matrix(x), label = y, nthread = 1), 25)
  }
)

# * `size`: the number of rows, or of subjects where `visits` gives the rows that one may have.
# * `own`: what is the same in all rows of a subject: its "features", or its "outcome".
# * `levels`: how many levels the noise has, if it is a factor.
design <- function(learner, kind, size, metric, folds = 5, visits = NULL, own = "", levels = 0) {
  mget(names(formals()))
}

# The weak effect shrinks with the sample, so that it is found in about half of the data sets.
draw_design <- function(design, count = design$size) {
  visits <- design$visits %||% 1
  subject <- rep(seq_len(count), visits[sample.int(length(visits), count, TRUE)])
  draw <- function(is_own = FALSE) {
    shared <- rnorm(count)[subject]
    if (is_own || is.null(design$visits)) shared else (shared + rnorm(length(subject))) / sqrt(2)
  }
  x <- data.frame(
    strong = draw("features" %in% design$own), weak = draw("outcome" %in% design$own),
    noise = draw("features" %in% design$own)
  )
  if (design$levels > 0) {
    x$noise <- factor(sample(rep_len(seq_len(design$levels), nrow(x))))
  }
  signal <- x$strong + 3 / sqrt(design$size) * x$weak
  list(
    x = x, y = outcome(signal, draw("outcome" %in% design$own), design$kind),
    subjects = if (!is.null(design$visits)) subject
  )
}

# The mean importance of at most ten fits, each on its own new rows.
true_importance <- function(fits, design) {
  fits <- fits[unique(round(seq(1, length(fits), length.out = 10)))]
  rows <- max(design$size * mean(design$visits %||% 1) * 20, 8000) / length(fits)
  single <- replace(design, "visits", list(if (!is.null(design$visits)) 1))
  rowMeans(vapply(fits, function(fit) {
    new <- draw_design(single, ceiling(rows))
    in_order(permutation_importance(
      fit, new$x, new$y,
      metrics = design$metric, times = 2, threads = 1, reference = new$x
    ))$importance
  }, numeric(3)))
}

cover_folds <- function(case, design) {
  cover(case, function() {
    data <- draw_design(design)
    fits <- list()
    learner <- function(x, y) fits[[length(fits) + 1]] <<- learners[[design$learner]](x, y)
    result <- in_order(cv_importance(
      learner, data$x, data$y,
      folds = design$folds, subjects = data$subjects, metrics = design$metric, threads = 1
    ))
    # Another release can be asked how often it finds the weak feature, in the same data sets.
    result$truth <- withr::with_preserve_seed(if (with_truth) true_importance(fits, design) else NA)
    result
  })
}
with_truth <- Sys.getenv("TRUTH", "true") == "true"

designs <- list(
  `tuning, rows: linear, 40` = design("linear", "regression", 40, "rmse"),
  `tuning, rows: linear, 1,000 in 10 folds` = design("linear", "regression", 1000, "rmse", 10),
  `tuning, rows: logistic, 100` = design("linear", "classification", 100, "brier"),
  `tuning, rows: logistic, 40 left out singly` = design(
    "linear", "classification", 40, "roc_auc", 40
  ),
  `tuning, rows: 20 levels, 300` = design("linear", "regression", 300, "rmse", levels = 20),
  `tuning, rows: ranger, 300` = design("ranger", "regression", 300, "rmse"),
  `tuning, subjects: 8 of 10, one a fold` = design("linear", "regression", 8, "rmse", 8, 10),
  `tuning, subjects: 30 unequal, own classes` =
    design("linear", "classification", 30, "brier", 5, 2:20, c("features", "outcome")),
  `tuning, subjects: ranger, 12, own features` =
    design("ranger", "regression", 12, "r2", 4, 20, "features"),
  `untouched, rows: linear, 300 in 2 folds` = design("linear", "regression", 300, "r2", 2),
  `untouched, rows: linear, 40 left out singly` = design("linear", "regression", 40, "rmse", 40),
  `untouched, rows: logistic, 300` = design("linear", "classification", 300, "roc_auc"),
  `untouched, rows: 20 levels, logistic, 1,000` =
    design("linear", "classification", 1000, "brier", levels = 20),
  `untouched, rows: GAM, 200` = design("gam", "regression", 200, "rmse"),
  `untouched, rows: xgboost, 300` = design("xgboost", "regression", 300, "rmse"),
  `untouched, rows: Cox, 200` = design("linear", "survival", 200, "concordance"),
  `untouched, subjects: 10 unequal, own features` =
    design("linear", "regression", 10, "rmse", 10, 5:50, "features"),
  `untouched, subjects: 20, own classes` =
    design("linear", "classification", 20, "roc_auc", 5, 8, c("features", "outcome")),
  `untouched, subjects: ranger, 100 unequal` = design(
    "ranger", "classification", 100, "brier", 5, 1:6
  )
)
for (case in names(designs)) cover_folds(paste("folds,", case), designs[[case]])

# A forest that is refitted without a feature. Its truth is the rise in the error on new rows, which
# is above 0 even for noise.
for (mtry in c("default", "all")) {
  cover(paste("drop: ranger, mtry", mtry), function() {
    own <- design("ranger", "regression", 300, "mse")
    data <- draw_design(own)
    new <- draw_design(own, 1500)
    errors <- list()
    learner <- function(x, y) {
      fit <- forest(x, y, mtry = if (mtry == "all") ncol(x))
      gone <- c(setdiff(features, names(x)), "none")[[1]]
      # The last five fits are those with a shuffled column.
      gone <- if (length(errors[[gone]]) == 5) "shuffled" else gone
      predictions <- predict(fit, new$x, num.threads = 1)$predictions
      errors[[gone]] <<- c(errors[[gone]], mean((predictions - new$y)^2))
      fit
    }
    result <- cv_importance(learner, data$x, data$y, method = "drop", metrics = "mse", threads = 1)
    errors <- vapply(errors, mean, numeric(1))
    replace(in_order(result), "truth", list(errors[features] - errors[["none"]]))
  })
}

bags <- list(
  `250 rows` = design("ranger", "regression", 250, "rmse"),
  `250 rows, 20 levels` = design("ranger", "regression", 250, "rmse", levels = 20),
  `400 rows of two classes, 100 levels` = design(
    "ranger", "classification", 400, "brier", levels = 100
  )
)
for (case in names(bags)) {
  cover(paste("out of bag:", case), function() {
    own <- bags[[case]]
    data <- draw_design(own)
    fit <- forest(data$x, data$y, 200, keep.inbag = TRUE)
    result <- permutation_importance(fit, data$x, data$y, metrics = own$metric, threads = 1)
    replace(in_order(result), "truth", list(true_importance(list(fit), own)))
  })
}
