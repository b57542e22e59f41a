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

  cells <- list(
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
