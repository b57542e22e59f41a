# Real data sets for the selectors' benchmarks, and how a selector is scored on them.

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

outer_folds <- function(y, folds = 5, repeats = 2) {
  set.seed(1)
  data <- featsift:::new_data_set(cbind(seq_along(y)), y = y)
  lapply(featsift:::resample_folds(folds, data, repeats), `[[`, "held_out")
}

by_selector <- function(case, selector, learner = learner_ridge(), folds = outer_folds(case$y)) {
  result <- cv_selection(
    case$x, case$y,
    selector = selector, learner = learner, folds = folds,
    metrics = if (is.factor(case$y)) "accuracy" else "r2", threads = 1
  )
  c(score = cv_performance(result)$estimate, kept = sum(result$score))
}

# `results` has the score and the number kept, by method and data set.
show_selections <- function(results, set) {
  for (part in c("score", "kept")) {
    table <- t(results[part, , ])
    cat("\n", set, "data:", part, "\n")
    print(round(rbind(table, mean = colMeans(table)), if (part == "score") 3 else 1))
  }
}
