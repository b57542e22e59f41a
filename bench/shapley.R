# Shapley shares and comparisons: bias, sampling noise, coverage, and finding a broken column.
#   Rscript bench/shapley.R [bias|noise|coverage|shared|drop|broken]
source("bench/common.R")
source("tests/testthat/helper-oracles-shapley.R")

quiet_shares <- function(...) quietly(shapley_importance(..., threads = 1))
in_order <- function(result, column = "importance") result[[column]][order(result$feature)]
covers <- function(result, truth) {
  in_order(result, "conf_low") <= truth & truth <= in_order(result, "conf_high")
}
percent <- function(hits) {
  rate <- mean(hits)
  sprintf("%.1f%% (%.1f)", 100 * rate, 100 * sqrt(rate * (1 - rate) / length(hits)))
}
lowest <- function(hits) percent(hits[which.min(rowMeans(hits)), ])
highest <- function(hits) percent(hits[which.max(rowMeans(hits)), ])

# Each gives a `fit` and its `predict`, for a table of numbers and an outcome that may be logical.
learners <- list(
  forest = function(x, y) {
    fit <- ranger::ranger(
      x = x, y = if (is.logical(y)) factor(y) else y, probability = is.logical(y), num.trees = 40,
      num.threads = 1
    )
    list(fit = fit, predict = function(x) {
      as.matrix(predict(fit, x, num.threads = 1)$predictions)[, 1 + is.logical(y)]
    })
  },
  booster = function(x, y) {
    objective <- if (is.logical(y)) "binary:logistic" else "reg:squarederror"
    settings <- list(objective = objective, max_depth = 4, eta = 0.15, nthread = 1)
    fit <- xgboost::xgb.train(settings, xgboost::xgb.DMatrix(x, label = y, nthread = 1), 40)
    list(fit = fit, predict = function(x) predict(fit, x))
  },
  gam = function(x, y) {
    names <- colnames(x)
    terms <- c(sprintf("s(%s, k = 4, bs = 'cr')", names), paste(names[1:2], collapse = ":"))
    family <- if (is.logical(y)) stats::binomial() else stats::gaussian()
    fit <- mgcv::gam(stats::reformulate(terms, "y"), family, data.frame(x, y))
    list(fit = fit, predict = function(x) {
      c(predict(fit, data.frame(x), type = "response", block.size = 1e5))
    })
  }
)

real_tables <- function() {
  pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
  list(
    concrete = list(x = as.matrix(concrete()[1:8]), y = concrete()$y),
    pima = list(x = as.matrix(pima[1:7]), y = pima$type == "Yes"),
    quakes = list(x = as.matrix(datasets::quakes[1:4]), y = as.double(datasets::quakes$stations))
  )
}

# Calls `use(label, model, x, y)` for each real table and learner, with `rows` rows held out.
for_real_models <- function(rows, use) {
  tables <- real_tables()
  for (table in names(tables)) {
    for (learner in names(learners)) {
      set.seed(1)
      data <- tables[[table]]
      test <- sample(nrow(data$x), rows)
      model <- learners[[learner]](data$x[-test, ], data$y[-test])
      use(paste(table, learner), model, data$x[test, ], data$y[test])
    }
  }
}

if (is_wanted("bias")) {
  cat("The largest error against all subsets, in its own sampling errors and in std_error\n")
  scores <- numeric()
  for_real_models(30, function(label, model, x, y) {
    losses <- list(mse = function(means) (y - means)^2)
    if (is.logical(y)) losses$log_loss <- function(means) -log(abs(1 - y - means))
    for (metric in names(losses)) {
      exact <- naive_shares(model$predict, x, losses[[metric]])
      result <- quiet_shares(model$fit, x, y, metrics = metric, times = 400)
      errors <- result$importance - exact[result$feature]
      own <- errors / result$std_dev * sqrt(400)
      if (metric == "mse") scores <<- c(scores, own)
      cat(sprintf(
        "%-17s %-9s %5.1f %6.3f\n", label, metric, max(abs(own)),
        max(abs(errors / result$std_error))
      ))
    }
  })
  cat(sprintf(
    "Squared loss: %d of %d beyond 2 sampling errors, whose mean is %.2f and spread %.2f\n",
    sum(abs(scores) > 2), length(scores), mean(scores), stats::sd(scores)
  ))
}

# The spread of the default call over seeds, as a share of its standard error.
noise_share <- function(label, ..., seeds = sets(40)) {
  results <- lapply(seq_len(seeds), function(seed) quiet_shares(...))
  spread <- apply(vapply(results, in_order, numeric(nrow(results[[1]]))), 1, stats::sd)
  ratio <- spread / rowMeans(vapply(results, in_order, spread, "std_error"))
  cat(sprintf(
    "%-24s median %.2f, largest %.2f\n", label, stats::median(ratio, na.rm = TRUE),
    max(ratio, na.rm = TRUE)
  ))
}

if (is_wanted("noise")) {
  cat("Sampling noise over std_error (target: under 0.33)\n")
  for_real_models(200, function(label, model, x, y) noise_share(label, model$fit, x, y))
  set.seed(1)
  x <- noise_matrix(1300, 40) + rnorm(1300)
  y <- drop(x[, 1:5] %*% (5:1 / 5)) + x[, 1] * x[, 2] + rnorm(1300)
  for (learner in c("forest", "booster")) {
    model <- learners[[learner]](x[-(1:300), ], y[-(1:300)])
    noise_share(paste("40 features", learner), model$fit, x[1:300, ], y[1:300])
  }
  for (rows in c(100, 500, 5000)) {
    x <- noise_matrix(rows, 25) %*% chol(0.8^abs(outer(1:25, 1:25, "-")))
    fit <- stats::lm(y ~ ., data.frame(x, y = x[, 1] - x[, 2] + x[, 10] + rnorm(rows)))
    noise_share(paste("drop, 25 terms,", rows), fit, method = "drop")
  }
}

# Rows whose first two features matter alike. With `size` above 1 they come in subjects, who share
# part of each feature and of the error.
draw_rows <- function(rows, size = 1, classes = FALSE, slope = 1) {
  subject <- rep(seq_len(rows / size), each = size)
  draw <- function() (rnorm(rows) + rnorm(rows / size)[subject]) / sqrt(2)
  common <- draw()
  x <- cbind(a = draw() + common / 2, b = draw() + common / 2, c = draw(), d = draw())
  y <- slope * (x[, "a"] + x[, "b"]) + 0.5 * x[, "c"] * (x[, "a"] + x[, "b"] > 0) + 1.5 * draw()
  list(x = x, y = if (classes) y > 0 else y, subjects = if (size > 1) subject)
}

# With a third of the default effort, so that the intervals must also allow for more noise.
if (is_wanted("coverage")) {
  cat("Lowest coverage among features; highest rate of p < 0.05 with no true difference\n")
  cases <- list(
    list(learner = "booster", rows = 300, size = 1, classes = FALSE),
    list(learner = "booster", rows = 300, size = 10, classes = FALSE),
    list(learner = "gam", rows = 100, size = 1, classes = TRUE),
    list(learner = "gam", rows = 300, size = 10, classes = TRUE)
  )
  for (case in cases) {
    set.seed(1)
    draw <- function(rows = case$rows, size = case$size, ...) draw_rows(
      rows, size, case$classes, ...
    )
    train <- function(data) learners[[case$learner]](data$x, data$y)$fit
    fits <- list(train(draw(1000, 1)), train(draw(200, 1)))
    measure <- function(data, fit = fits[[1]], times = 4, ...) {
      quiet_shares(fit, data$x, data$y, subjects = data$subjects, times = times, ...)
    }
    # Rows with `a` and `b` swapped are just as likely, so they have the same true shares.
    swapped <- function(data) `[<-`(
      data, "x", list(`colnames<-`(data$x[, c(2, 1, 3, 4)], letters[1:4]))
    )
    many <- draw(2e5, 1)
    truth <- vapply(fits, function(fit) in_order(measure(many, fit, times = 1)), numeric(4))
    drifted <- in_order(measure(draw(2e5, 1, slope = 0.7), times = 1))
    rejects <- function(result) in_order(result, "p_value") < 0.05
    found <- replicate(sets(500), {
      data <- draw()
      first <- measure(data)
      cbind(
        share = covers(first, truth[, 1]),
        paired = covers(
          compare_importance(first, measure(data, fits[[2]])), truth[, 2] - truth[, 1]
        ),
        apart = covers(compare_importance(first, measure(draw(slope = 0.7))), drifted - truth[, 1]),
        null_paired = rejects(compare_importance(first, measure(swapped(data)))),
        null_reference = rejects(compare_importance(first, measure(draw(), reference = data$x)))
      )
    })
    cat(sprintf(
      "%-8s %d rows in units of %2d: share %s, paired %s, apart %s; null paired %s, reference %s\n",
      case$learner, case$rows, case$size, lowest(found[, "share", ]), lowest(found[, "paired", ]),
      lowest(found[, "apart", ]), highest(found[, "null_paired", ]),
      highest(found[, "null_reference", ])
    ))
    cat("  over all features:", toString(paste(colnames(found), apply(found, 2, percent))), "\n")
  }
}

# Rows that also trained the models. The truth is the mean share of the folds' own models.
if (is_wanted("shared")) {
  cat("Across 5 folds of lm: p < 0.05 for noise and for a weak feature; lowest coverage\n")
  for (case in list(c(300, 1, 1), c(300, 1, 0), c(300, 10, 1), c(300, 30, 0))) {
    set.seed(1)
    draw <- function(rows, size) {
      data <- draw_rows(rows, size, slope = case[[3]])
      data$x <- data.frame(data$x, levels = factor(sample(10, rows, TRUE), 1:10))
      data
    }
    # The closed form of a linear model's shares needs only the population's covariances.
    many <- draw(5e5, 1)
    design <- stats::model.matrix(~., many$x)
    term <- attr(design, "assign")[-1]
    among <- stats::cov(design[, -1])
    with_outcome <- stats::cov(design[, -1], many$y)
    truth <- function(cross) {
      rowMeans(vapply(cross$model$fits, function(fit) {
        slopes <- stats::coef(fit$object)[colnames(among)]
        slopes[is.na(slopes)] <- 0
        rowsum(slopes * (2 * with_outcome - among %*% slopes), term)
      }, numeric(5)))
    }
    found <- replicate(sets(400), {
      data <- draw(case[[1]], case[[2]])
      learner <- function(x, y) stats::lm(y ~ ., cbind(x, y = y))
      cross <- quietly(cross_fit(learner, data$x, data$y, subjects = data$subjects))
      result <- quiet_shares(cross, metrics = "mse")
      # The whole gain, against that of models without the weak feature.
      fewer <- quietly(
        cross_fit(function(x, y) learner(x[-3], y), data$x, data$y, subjects = data$subjects)
      )
      gains <- lapply(list(fewer, cross), quiet_shares, metrics = "mse", groups = list(all = 1:5))
      c(
        in_order(result, "p_value")[3:5] < 0.05, covers(result, truth(cross)),
        covers(compare_importance(gains[[1]], gains[[2]]), sum(truth(cross) - truth(fewer)))
      )
    })
    cat(sprintf(
      "units of %2d, slope %d: weak %s, noise %s, 10 levels %s; coverage %s, difference %s\n",
      case[[2]],
      case[[3]], percent(found[1, ]), percent(found[2, ]), percent(found[3, ]),
      lowest(found[4:8, ]), percent(found[9, ])
    ))
  }
}

if (is_wanted("drop")) {
  cat("method = \"drop\": lowest coverage, and p < 0.05 for noise and for noise of 10 levels\n")
  measure <- function(rows, size) {
    data <- draw_rows(rows, size)
    table <- data.frame(data$x, levels = factor(sample(10, rows, TRUE)), y = data$y)
    quiet_shares(stats::lm(y ~ ., table), method = "drop", subjects = data$subjects)
  }
  set.seed(1)
  truth <- c(in_order(measure(5e5, 1))[1:3], 0, 0)
  for (case in list(c(50, 1), c(300, 1), c(300, 10))) {
    found <- replicate(sets(1000), {
      result <- measure(case[[1]], case[[2]])
      c(covers(result, truth), in_order(result, "p_value")[4:5] < 0.05)
    })
    cat(sprintf(
      "%d rows in units of %2d: coverage %s; noise %s, %s\n", case[[1]], case[[2]],
      lowest(found[1:5, ]), percent(found[6, ]), percent(found[7, ])
    ))
  }
}

# A model of real rows meets 2,000 old and 2,000 new ones, in which one column broke. The loss rose
# clearly if the rise is three of its standard errors.
if (is_wanted("broken")) {
  cat("How often the broken column comes first, where the loss rose clearly\n")
  churn <- as.data.frame(modeldata::mlc_churn)
  houses <- as.data.frame(modeldata::ames)[c(
    "Gr_Liv_Area", "Year_Built", "Total_Bsmt_SF", "Garage_Cars", "Lot_Area", "Fireplaces",
    "Full_Bath", "Central_Air", "Latitude", "Overall_Cond", "Sale_Price"
  )]
  tables <- list(
    churn = list(x = data.matrix(churn[c(2, 4:19)]), y = churn$churn == "yes"),
    ames = list(x = data.matrix(houses[-11]), y = log(houses$Sale_Price))
  )
  faults <- list(
    units = function(values) values * sample(c(30, 1 / 30), 1),
    codes = function(values) max(values) + min(values) - values,
    missing = function(values) replace(values, runif(length(values)) < sample(c(0.5, 1), 1), NA)
  )
  for (table in names(tables)) {
    for (learner in c("booster", "forest")) {
      set.seed(1)
      data <- tables[[table]]
      train <- sample(nrow(data$x), 1000)
      model <- learners[[learner]](data$x[train, ], data$y[train])
      losses <- function(x, rows) (model$predict(x) - data$y[rows])^2
      found <- replicate(sets(if (learner == "forest") 60 else 150), {
        rows <- replicate(2, sample(seq_along(data$y)[-train], 2000, TRUE), simplify = FALSE)
        old <- data$x[rows[[1]], ]
        new <- data$x[rows[[2]], ]
        column <- sample(colnames(new), 1)
        fault <- sample(if (learner == "forest") 2 else 3, 1)
        new[, column] <- faults[[fault]](new[, column])
        rise <- stats::t.test(losses(new, rows[[2]]), losses(old, rows[[1]]))$statistic
        is_first <- if (rise > 3) {
          before <- quiet_shares(model$fit, old, data$y[rows[[1]]], times = 4)
          after <- quiet_shares(model$fit, new, data$y[rows[[2]]], reference = old, times = 4)
          compare_importance(before, after)$feature[[1]] == column
        }
        c(fault = fault, is_first = is_first %||% NA)
      })
      clear <- found[, !is.na(found["is_first", ]), drop = FALSE]
      counts <- tapply(clear["is_first", ], names(faults)[clear["fault", ]], function(hits) {
        paste(sum(hits), "of", length(hits))
      })
      cat(sprintf(
        "%-6s %-8s %s: %s\n", table, learner, percent(clear["is_first", ]),
        toString(paste(names(counts), counts))
      ))
    }
  }
}
