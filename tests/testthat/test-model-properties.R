# Many small random models per package, on which both engines must agree.
# FEATSIFT_TEST_SCALE=50 draws fifty times as many.

pick <- function(...) list(...)[[sample(...length(), 1)]]

# nolint start: object_usage_linter. The linter does not see the helper files.
# Training rows, and rows to score that have an unseen level and values on likely thresholds.
random_case <- function(seed, missing, unseen) {
  d <- model_data(pick(50, 90), seed)
  d$x$a <- round(d$x$a * 4) / 4
  x <- d$x
  x$a <- x$a + sample(c(0, 0.125), nrow(x), replace = TRUE)
  x$count <- x$count + sample(c(0, 0.5), nrow(x), replace = TRUE)
  if (unseen) {
    levels(x$colour) <- c(levels(x$colour), "pink")
    x$colour[1:4] <- "pink"
  }
  if (missing) {
    x <- with_missing(x, 1:4, 0.1)
    d$x <- pick(d$x, with_missing(d$x, c(1, 4), 0.1))
  }
  list(train = d$x, x = x, y = d[[c("number", "two", "three")[[seed %% 3 + 1]]]])
}

# `fit(case)` returns the case with its `model`. One case in seven has trees of one leaf.
check_random_models <- function(fit, missing = TRUE, unseen = TRUE, tolerance = 1e-8) {
  for (seed in seq_len(6 * test_scale())) {
    withr::local_seed(seed)
    case <- random_case(seed, missing, unseen)
    case$is_bare <- seed %% 7 == 6
    case <- fit(case)
    metrics <- if (is.factor(case$y)) c("brier", "accuracy") else c("rmse", "mae")
    # Floats can tip a near tie between two classes.
    metrics <- if (tolerance > 1e-8) setdiff(metrics, "accuracy") else metrics
    groups <- list(first = c("a", "colour"), second = c("b", "count", "a"), third = "flag")
    calls <- list(
      list(times = 3, weights = pick(NULL, runif(nrow(case$x)))), list(times = 3, groups = groups),
      list(times = Inf, groups = pick(c("a", "colour"), groups[1]), strata = pick(NULL, "flag"))
    )
    results <- lapply(calls, function(arguments) {
      shared <- list(case$model, case$x, case$y, metrics = metrics, tolerance = tolerance)
      do.call(expect_engines_agree, c(shared, arguments))
    })
    testthat::expect_identical(any(results[[1]]$importance != 0), !case$is_bare)
  }
}
# nolint end

class_objective <- function(y, objectives) {
  list(objective = objectives[[max(nlevels(y), 1)]], num_class = if (nlevels(y) == 3) 3 else 1)
}

as_label <- function(y) {
  if (is.factor(y)) as.integer(y) - 1 else y
}

test_that("the engines agree on random xgboost models", {
  skip_if_not_installed("xgboost")
  takes_factors <- utils::packageVersion("xgboost") >= "3.0.0"
  check_random_models(tolerance = 1e-5, function(case) {
    method <- pick("hist", "approx", "exact")
    if (!takes_factors || method == "exact") {
      case[c("train", "x")] <- lapply(case[c("train", "x")], data.matrix)
    }
    objectives <- c("reg:squarederror", "binary:logistic", pick("multi:softprob", "multi:softmax"))
    params <- c(class_objective(case$y, objectives), list(
      tree_method = method, max_depth = pick(1, 3, 6), num_parallel_tree = pick(1, 2),
      booster = pick("gbtree", "dart"), gamma = if (case$is_bare) 1e9 else pick(0, 0.3)
    ))
    params$num_class <- if (params$num_class > 1) params$num_class
    case$model <- do.call(fit_xgboost, c(list(case$train, as_label(case$y)), params))
    case
  })
})

test_that("the engines agree on random lightgbm models", {
  skip_if_not_installed("lightgbm")
  check_random_models(function(case) {
    case[c("train", "x")] <- lapply(case[c("train", "x")], data.matrix)
    objectives <- c("regression", "binary", pick("multiclass", "multiclassova"))
    params <- c(class_objective(case$y, objectives), list(
      num_leaves = pick(2, 12), boosting = pick("gbdt", "dart"),
      min_gain_to_split = if (case$is_bare) 1e9 else 0
    ), pick(list(categorical = 4L), list(zero_as_missing = TRUE), list(use_missing = FALSE)))
    case$model <- do.call(fit_lightgbm, c(list(case$train, as_label(case$y)), params))
    case
  })
})

test_that("the engines agree on random ranger forests", {
  skip_if_not_installed("ranger")
  check_random_models(missing = utils::packageVersion("ranger") >= "0.17.0", function(case) {
    mode <- pick("ignore", "order", "partition")
    if (mode != "ignore") {
      case$train$colour[is.na(case$train$colour)] <- "red"
      case$x$colour[is.na(case$x$colour)] <- "red"
    }
    case$model <- ranger::ranger(
      x = case$train, y = case$y, num.trees = pick(3, 6), num.threads = 1,
      probability = is.factor(case$y) && pick(TRUE, FALSE), respect.unordered.factors = mode,
      min.node.size = if (case$is_bare) 1000 else pick(1, 10)
    )
    case
  })
})

test_that("the engines agree on random randomForest models", {
  skip_if_not_installed("randomForest")
  check_random_models(missing = FALSE, unseen = FALSE, function(case) {
    case$is_bare <- FALSE
    classes <- nlevels(case$y)
    cutoff <- pick(rep(1 / classes, classes), c(0.13, 0.59, 0.28)[seq_len(classes)])
    case$model <- randomForest::randomForest(
      case$train, case$y,
      ntree = pick(3, 6), nodesize = pick(1, 10), cutoff = cutoff
    )
    case
  })
})

test_that("the engines agree on random rpart trees", {
  skip_if_not_installed("rpart")
  check_random_models(unseen = FALSE, function(case) {
    case$model <- rpart::rpart(
      y ~ ., cbind(case$train, y = case$y),
      cp = if (case$is_bare) 1 else 0, minsplit = pick(4, 15), usesurrogate = pick(0, 1, 2),
      xval = 0
    )
    case
  })
})

test_that("the engines agree on random gbm models", {
  skip_if_not_installed("gbm")
  check_random_models(function(case) {
    case$is_bare <- FALSE
    case[c("train", "x")] <- lapply(case[c("train", "x")], transform, flag = as.numeric(flag))
    names <- c(pick("gaussian", "laplace"), pick("bernoulli", "adaboost"), "multinomial")
    case$model <- suppressWarnings(gbm::gbm(
      y ~ ., names[[max(nlevels(case$y), 1)]], cbind(case$train, y = as_label(case$y)),
      n.trees = 6, interaction.depth = pick(1, 4), n.minobsinnode = 2, shrinkage = 0.3
    ))
    case
  })
})

family_for <- function(y) {
  if (is.factor(y)) binomial(pick("logit", "probit")) else gaussian()
}

test_that("the engines agree on random linear models", {
  check_random_models(missing = FALSE, unseen = FALSE, function(case) {
    case$is_bare <- FALSE
    formula <- pick(
      y ~ ., y ~ a * b + colour, y ~ poly(a, 2) + flag:count + offset(b), y ~ 0 + a:colour + b
    )
    family <- family_for(case$y)
    case$y <- if (is.factor(case$y)) factor(case$y == levels(case$y)[[1]]) else case$y
    case$model <- suppressWarnings(glm(formula, family, cbind(case$train, y = case$y)))
    case
  })
})

test_that("the engines agree on random glmnet models", {
  skip_if_not_installed("glmnet")
  check_random_models(missing = FALSE, function(case) {
    case$is_bare <- FALSE
    case[c("train", "x")] <- lapply(case[c("train", "x")], pick(data.matrix, function(x) {
      as_sparse(data.matrix(x))
    }))
    family <- c("gaussian", "binomial", "multinomial")[[max(nlevels(case$y), 1)]]
    case$model <- glmnet::glmnet(case$train, case$y, family, alpha = runif(1), lambda = 0.04)
    case
  })
})

# `fit(data, y)` returns a model of `data$y`. It is never bare, and gets no new level.
check_formula_models <- function(fit, classes = 3) {
  check_random_models(unseen = FALSE, missing = FALSE, function(case) {
    case$is_bare <- FALSE
    case$y <- if (nlevels(case$y) > classes) factor(case$y == levels(case$y)[[1]]) else case$y
    case$model <- suppressMessages(suppressWarnings(fit(cbind(case$train, y = case$y), case$y)))
    case
  })
}

test_that("the engines agree on random conditional trees", {
  skip_if_not_installed("partykit")
  check_random_models(unseen = FALSE, function(case) {
    case[c("train", "x")] <- lapply(case[c("train", "x")], transform, flag = factor(flag))
    is_multiway <- !anyNA(case$train) && pick(TRUE, FALSE)
    case$model <- partykit::ctree(
      y ~ ., cbind(case$train, y = case$y),
      alpha = 0.99, minsplit = if (case$is_bare) 1000 else 6, minbucket = 2,
      multiway = is_multiway, maxsurrogate = if (is_multiway) 0 else pick(0, 2)
    )
    case
  })
})

test_that("the engines agree on random GAMs", {
  skip_if_not_installed("mgcv")
  check_formula_models(classes = 2, function(data, y) {
    formula <- pick(
      y ~ s(a, k = 4) + colour + b, y ~ te(a, b, k = 3) + flag,
      y ~ s(a, by = colour, k = 3, bs = "cr") + count, y ~ s(b, k = 4) + s(colour, a, bs = "re")
    )
    mgcv::gam(formula, family_for(y), data)
  })
})

test_that("the engines agree on random earth models", {
  skip_if_not_installed("earth")
  suppressPackageStartupMessages(withr::local_package("earth"))
  check_formula_models(function(data, y) {
    glm <- if (is.factor(y)) list(family = binomial)
    earth::earth(y ~ ., data, degree = pick(1, 2, 3), nk = pick(5, 9), penalty = -1, glm = glm)
  })
})

test_that("the engines agree on random mixed models", {
  skip_if_not_installed("lme4")
  check_formula_models(classes = 2, function(data, y) {
    formula <- pick(
      y ~ a * b + (1 | colour), y ~ count + (a | colour), y ~ a + (b || colour) + (1 | flag)
    )
    if (is.factor(y)) lme4::glmer(formula, data, family_for(y)) else lme4::lmer(formula, data)
  })
})

test_that("the engines agree on random networks, multinomial and ordered models", {
  skip_if_not_installed("nnet")
  skip_if_not_installed("MASS")
  check_formula_models(function(data, y) {
    nnet::nnet(
      pick(y ~ ., y ~ a * colour + poly(b, 2)), data,
      size = pick(1, 4, 7), skip = pick(TRUE, FALSE), linout = !is.factor(y), decay = 0.01,
      maxit = 30, trace = FALSE
    )
  })
  check_formula_models(function(data, y) {
    formula <- pick(y ~ ., y ~ a * b + colour)
    switch(max(nlevels(y), 1),
      lm(formula, data),
      nnet::multinom(formula, data, decay = 0.01, trace = FALSE),
      MASS::polr(formula, data, method = pick("logistic", "probit", "cloglog"))
    )
  })
})

test_that("the engines agree on random support vector machines", {
  skip_if_not_installed("e1071")
  check_formula_models(function(data, y) {
    e1071::svm(
      pick(y ~ ., y ~ a * colour + b), data,
      kernel = pick("linear", "polynomial", "radial", "radial", "sigmoid"), gamma = pick(0.02, 0.1),
      scale = pick(TRUE, FALSE), probability = is.factor(y)
    )
  })
  skip_if_not_installed("kernlab")
  check_formula_models(function(data, y) {
    kernel <- pick(kernlab::rbfdot(pick(0.02, 0.4)), kernlab::polydot(2, 0.1))
    kernlab::ksvm(y ~ ., data, kernel = kernel, prob.model = is.factor(y))
  })
})
