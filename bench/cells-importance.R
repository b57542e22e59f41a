# The cells of everything.R for the kinds of importance and the models that have a benchmark of
# their own against the peers, or no peer. Here they show how their cost grows.
importance_cells <- function(data) {
  x <- data$x
  frame <- data$tables$`data frame`
  # Models are fitted on a corner of the table, so that they are the same at ten times its size.
  rows <- seq_len(min(nrow(x), 500))
  corner <- frame[rows, seq_len(min(ncol(x), 30))]
  permute <- function(fit, task = "regression", table = frame, ...) {
    function() {
      model <- fit(data[[task]][rows])
      list(ours = function() {
        permutation_importance(model, table, data[[task]], threads = threads, ...)
      })
    }
  }
  across <- function(learner, ...) {
    alone(function() cv_importance(learner, frame, data$regression, threads = threads, ...))
  }
  linear <- function(y) lm(y ~ ., corner)
  cox <- function(y) survival::coxph(y ~ ., corner)
  own <- function(predict) function(y) new_sift_model(function(model, x) predict(x))
  first_four <- function(x, y) lm(y ~ ., x[seq_len(min(ncol(x), 4))])

  held_out <- function() data$once("cross_fit", cross_fit(forest, frame, data$regression))
  forest <- function(x, y, ...) {
    ranger::ranger(x = x, y = y, num.trees = 20, num.threads = threads, ...)
  }
  # A verb on the folds' forests, on a linear model, and on a function that it must call.
  models <- list(
    folds = function() list(held_out()),
    lm = function() list(linear(data$regression[rows]), frame, data$regression),
    `black box` = function() {
      list(own(function(x) x[, 1] * x[, 2] + x[, 3])(), x[, 1:4], data$regression)
    }
  )
  ask <- function(name, verb, ..., inputs = 3) {
    cells <- lapply(models, function(model) {
      function() {
        given <- utils::head(model(), inputs)
        list(ours = function() do.call(verb, c(given, list(..., threads = threads))))
      }
    })
    stats::setNames(cells, paste(name, names(models)))
  }
  counts <- own(function(x) exp(x[, 1] / 4))

  cells <- list(
    `permute reference` = permute(linear, reference = frame[rows, ]),
    `permute time_index` = permute(linear, time_index = seq_len(nrow(x))),
    `permute pinball` = permute(linear, metrics = metric_pinball(0.9)),
    `permute tweedie` = alone(function() {
      outcome <- exp(data$regression)
      permutation_importance(counts(), x, outcome, metrics = metric_tweedie(1.5), groups = "x1")
    }),
    `permute offset` = function() {
      train <- xgboost::xgb.DMatrix(
        x[rows, ], label = data$regression[rows], base_margin = rows * 0
      )
      model <- xgboost::xgb.train(list(nthread = threads), train, 20)
      list(ours = function() {
        permutation_importance(model, x, data$regression, offset = data$weights, threads = threads)
      })
    },
    `permute out of bag` = function() {
      model <- forest(frame, data$regression, keep.inbag = TRUE)
      list(
        ours = function() permutation_importance(model, frame, data$regression, threads = threads)
      )
    },
    `cross_fit ridge` = alone(function() cross_fit(learner_ridge(), frame, data$regression)),
    compare_importance = function() {
      result <- permutation_importance(held_out(), threads = threads)
      list(ours = function() compare_importance(result))
    },
    `shapley drop` = function() {
      few <- frame[seq_len(min(ncol(x), 12))]
      model <- lm(data$regression ~ ., few)
      list(ours = function() shapley_importance(model, few, data$regression, method = "drop"))
    },
    `hybrid backward` = alone(function() {
      select_hybrid(frame, data$regression, ranking = "backward", threads = threads)
    }),
    `hybrid groups` = alone(function() {
      select_hybrid(frame, data$regression, groups = data$pairs, threads = threads)
    }),
    `boruta conditional` = alone(function() {
      select_boruta(frame, data$regression, conditional = "x1", threads = threads)
    }),
    `boruta time_index` = alone(function() {
      select_boruta(frame, data$regression, time_index = seq_len(nrow(x)), threads = threads)
    }),
    `permute conditional` = permute(linear, conditional = TRUE, groups = names(corner)),
    `permute conditional on two` = permute(linear, conditional = c("x1", "x2")),
    `permute coxph concordance` = permute(cox, "survival"),
    `permute coxph brier` = permute(cox, "survival", eval_time = 0.5, groups = names(corner)[1:4]),
    `permute gam` = permute(function(y) mgcv::gam(y ~ s(x1) + s(x2) + x3, data = corner)),
    `permute nnet` = permute(function(y) {
      nnet::nnet(y ~ ., corner, size = 5, linout = TRUE, trace = FALSE)
    }),
    `permute svm` = permute(function(y) e1071::svm(y ~ ., corner[1:4])),
    `permute repeated values` = permute(own(function(x) x[, 1]), table = round(x)),
    `permute list of inputs` = permute(
      own(function(x) x$left[, 1]),
      table = list(left = x[, 1:2], right = x[, -(1:2)])
    ),
    `permute groups by function` = permute(linear, groups = function(x) data$pairs),
    `cv_importance ridge` = across(learner_ridge()),
    `cv_importance subjects, by` = across(first_four, subjects = data$subjects, by = data$binary),
    `cv_importance drop` = across(first_four, method = "drop", groups = names(corner)[1:4])
  )
  cells <- c(
    cells, ask("permute", permutation_importance), ask("shapley", shapley_importance),
    ask("interactions", interaction_importance), ask("effects", feature_effects, inputs = 2)
  )
  if (nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
    network <- function(y) {
      torch <- reticulate::import("torch")
      module <- torch$nn$Linear(ncol(x), 1L, bias = FALSE)
      module$weight$data <- torch$tensor(cov(y, x[rows, ]) / ncol(x), dtype = torch$float32)
      torch_model(module)
    }
    cells$`permute torch_model` <- permute(network, table = x)
  }
  cells
}
