# One table with the faults of real ones, through every export, as each common reader gives it.

messy_table <- function(rows = 90) {
  set.seed(1)
  signal <- round(rnorm(rows), 3)
  table <- data.frame(
    id = paste0("P", sample(rows)), `Time (s)` = signal,
    `4.15V` = round(signal + rnorm(rows, sd = 0.2), 3), `{x}` = sample(5, rows, TRUE),
    site = sample(c("north", "south", "east"), rows, TRUE), flag = runif(rows) > 0.5,
    day = as.Date("2024-01-01") + sample(40, rows, TRUE), bytes = 2^32 + sample(1000, rows),
    constant = -0.13725701, empty = NA,
    outcome = ifelse(signal + rnorm(rows, sd = 0.3) > 0, "yes", "no"),
    check.names = FALSE
  )
  table[3:5, "4.15V"] <- NA
  table[c(8, 20), "site"] <- NA
  table[c(2, 30), "outcome"] <- NA
  table
}

run_every_export <- function(table, fit) {
  seeded <- function(code) withr::with_seed(1, suppressMessages(code))
  features <- as.data.frame(table)[names(table) != "outcome"]
  clusters <- seeded(cluster_features(features))
  errors <- custom_metric(
    function(truth, estimate) mean(truth != estimate), "errors",
    type = "class"
  )
  forest <- importance_forest(trees = 30)
  importance <- function(...) seeded(permutation_importance(fit, table, "outcome", times = 3, ...))
  across <- function(learner = learner_ridge(), ...) {
    seeded(cv_importance(learner, table, "outcome", folds = 3, times = 2, ...))
  }
  boruta <- function(importance = importance_extra_trees(trees = 20), ...) {
    seeded(select_boruta(table, "outcome", importance = importance, ...))
  }
  sets <- seeded(groups_from_sets(features, list(
    `Time, 温度` = c("Time (s)", "4.15V", "absent"), `{rest}` = c("site", "id", "empty", "day")
  )))
  list(
    importance = importance(metrics = list("brier", errors)),
    predicted = importance(engine = "predict"),
    clustered = importance(groups = clusters),
    named = importance(groups = groups_from_names(features, "^.*[)V]$")),
    sets = importance(groups = sets, metrics = c("pr_auc", "balanced_accuracy")),
    segments = importance(by = "flag", subjects = "bytes"),
    conditional = importance(conditional = c("site", "day", "empty", "constant", "bytes")),
    across = across(subjects = "day", by = "flag"),
    dropped = across(method = "drop", groups = sets),
    calibrated = boruta(),
    adjusted = boruta(groups = sets, strata = "flag"),
    repeated = boruta(subjects = "day"),
    forward = seeded(select_hybrid(table, "outcome", ranking = "forward", subjects = "day")),
    resampled = seeded(cv_selection(table, "outcome", folds = 3, repeats = 1, subjects = "day")),
    variance = seeded(select_variance(outcome ~ ., data = table)),
    distance = seeded(select_distance(table, table$outcome, num_terms = 2)),
    hybrid = seeded(select_hybrid(outcome ~ ., data = table, learner = learner_ridge(penalty = 2))),
    forest = boruta(forest, test = "hits", rounds = 12),
    glm = resolve_tentative(boruta(importance_glm(), test = "hits", rounds = 12))
  )
}

table <- messy_table()
fit <- glm(factor(outcome) ~ `Time (s)` + `{x}` + bytes + flag, binomial, table)
expected <- run_every_export(table, fit)

test_that("every export finds the signal in a messy table", {
  for (result in expected[names(expected) != "variance"]) {
    expect_match(result$feature[[1]], "^Time|^4.15V")
    expect_false("outcome" %in% result$feature)
  }
  expect_setequal(
    setdiff(expected$variance$feature, selected_features(expected$variance)),
    c("id", "constant", "empty")
  )
  expect_identical(by_feature(expected$predicted)[c("day", "id")], c(day = 0, id = 0))
  expect_setequal(permutation_repeats(expected$importance)$feature, expected$importance$feature)
  expect_setequal(
    boruta_history(expected$forest)$feature, setdiff(names(table), c("id", "outcome"))
  )
  expect_identical(sum(hybrid_path(expected$hybrid)$chosen), 1L)
})

test_that("a messy table's copy of a feature is redundant, and its identifiers are nothing", {
  result <- suppressMessages(permutation_importance(fit, table, "outcome", conditional = TRUE))
  expect_gt(result$predictability[result$feature == "Time (s)"], 0.8)
  expect_lt(by_feature(result)[["Time (s)"]], by_feature(expected$importance)[["Time (s)"]] / 4)
  nothing <- c("id", "constant", "empty")
  expect_true(all(by_feature(result)[nothing] == 0))
  expect_true(all(expected$across$importance[expected$across$feature %in% nothing] == 0))
})

test_that("survival times with gaps find the signal in a messy table", {
  skip_if_not_installed("survival")
  x <- table[names(table) != "outcome"]
  set.seed(1)
  y <- survival::Surv(replace(rexp(90, exp(2 * x$`Time (s)`)), 7, NA), runif(90) < 0.7)
  cox <- function(x, y) survival::coxph(y ~ `Time (s)` + `{x}` + site + day, x)
  results <- suppressMessages(list(
    permutation_importance(cox(x, y), x, y, groups = c("Time (s)", "day"), eval_time = 1),
    cv_importance(learner_ridge(), x, y, folds = 3, times = 2),
    select_boruta(x, y, importance = importance_extra_trees(trees = 20)),
    select_hybrid(x, y), cv_selection(x, y, folds = 3, repeats = 1)
  ))
  for (result in results) {
    expect_match(result$feature[[1]], "^Time|^4.15V")
  }
})

test_that("every result of a messy table is tidied and summed up", {
  for (result in expected) {
    expect_identical(tidy(result)$term, result$feature)
    expect_identical(glance(result)$features, length(unique(result$feature)))
  }
  performance <- cv_performance(expected$resampled)
  expect_gt(performance$estimate[[1]], performance$no_skill[[1]] + 0.2)
})

test_that("every reader gives the same results as the clean table", {
  skip_if_not_installed("readr")
  skip_if_not_installed("data.table")
  skip_if_not_installed("bit64")
  file <- withr::local_tempfile(fileext = ".csv")
  write.csv(table, file, row.names = FALSE, na = "")
  tables <- list(
    read.csv(file, check.names = FALSE, colClasses = c(day = "Date")), data.table::fread(file),
    readr::read_csv(file, show_col_types = FALSE, progress = FALSE, num_threads = 1)
  )
  for (read in tables) {
    expect_equal(run_every_export(read, fit), expected)
  }
})

test_that("results go through dplyr, write.csv() and kable(), and still plot", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("knitr")
  kinds <- c("importance", "across", "variance", "distance", "hybrid", "forest", "resampled")
  for (result in expected[kinds]) {
    kept <- dplyr::arrange(dplyr::filter(result, .data$feature != "flag"), .data$feature)
    kept$feature <- factor(kept$feature)
    expect_identical(selected_features(kept), setdiff(selected_features(result), "flag"))
    expect_gt(length(ggplot2::ggplot_build(autoplot(kept))$data), 0)
    written <- read.csv(text = capture.output(write.csv(result, row.names = FALSE)))
    expect_identical(written$feature, result$feature)
    expect_length(knitr::kable(result, "pipe"), nrow(result) + 2)
  }
})

test_that("a recipe keeps the same columns of a messy table as the selector", {
  skip_if_not_installed("recipes")
  roles <- ifelse(names(table) == "outcome", "outcome", "predictor")
  recipe <- recipes::recipe(table, vars = names(table), roles = roles) |>
    step_sift(recipes::all_predictors(), method = "distance", num_terms = 2)
  baked <- recipes::bake(suppressMessages(recipes::prep(recipe)), table)
  expect_setequal(names(baked), c(selected_features(expected$distance), "outcome"))
})

test_that("no function of the user's can edit their table in place", {
  skip_if_not_installed("data.table")
  x <- rlang::duplicate(mtcars)
  edit <- function(x) {
    data.table::setDT(x)
    data.table::set(x, 1L, 1L, 0)
    data.table::setnames(x, 1L, "renamed")
    seq_along(x)
  }
  learner <- function(x, y) {
    edit(x)
    function(new_data) rep(edit(new_data)[[1]], nrow(new_data))
  }
  select_boruta(x, sin(1:32 * 5), importance = function(x, y) edit(x), rounds = 12)
  expect_identical(x, mtcars)
  select_hybrid(
    x, sin(1:32 * 5), ranking = function(x, y) edit(x), learner = learner, sizes = c(1, 11)
  )
  expect_identical(x, mtcars)
})

test_that("spaces around the labels of an outcome make no new classes", {
  padded <- paste0(c("", " "), iris$Species)
  expect_identical(select_distance(iris[1:4], padded), select_distance(iris[1:4], iris$Species))
})

test_that("codes of which a few start with a letter are categories", {
  expect_gt(select_variance(attenu["station"])$score, 0)
})

test_that("a model's warning is given once, however often it is called", {
  warning_model <- function(model, data) {
    warning("doubtful")
    data$mpg
  }
  warnings <- capture_warnings(
    permutation_importance(NULL, mtcars, mtcars$mpg + 1, predict_fn = warning_model)
  )
  expect_identical(warnings, "doubtful")
})
