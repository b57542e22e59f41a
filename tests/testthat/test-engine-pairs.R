withr::local_seed(1)
rows <- 200
x <- data.frame(
  gene = rbinom(rows, 2, 0.2), kind = sample(c("u", "v", "w", NA), rows, TRUE), size = rnorm(rows),
  rare = replace(numeric(rows), 7, 1), constant = 1, flag = runif(rows) > 0.5
)
signal <- function(data) data$gene * data$size + (data$kind %in% "u") + data$rare + data$flag
y <- signal(x) + rnorm(rows)

counted <- function(model, x, y, ...) {
  seen <- 0
  result <- seeded_importance(model, x, y, ..., predict_fn = function(model, data) {
    seen <<- seen + nrow(data)
    model(data)
  })
  structure(result, seen = seen)
}

test_that("predicting each pair once gives the scores of whole shuffles, with far fewer rows", {
  groups <- c(as.list(rlang::set_names(names(x))), list(both = c("gene", "flag")))
  orders <- observed_orders(1, rows, 10)
  classes <- function(data) {
    odds <- exp(cbind(p = 0, q = signal(data), r = data$flag))
    odds / rowSums(odds)
  }
  labels <- cut(y, 3, c("p", "r", "q"))
  own <- custom_metric(function(truth, estimate) mean(abs(truth - estimate)), "mae")
  cases <- list(list(signal, y, "rmse"), list(signal, y, own), list(classes, labels, "roc_auc"))
  for (case in cases) {
    for (batch_size in list(NULL, 51)) {
      result <- counted(
        case[[1]], x, case[[2]],
        groups = groups, metrics = case[[3]], batch_size = batch_size
      )
      naive <- vapply(groups[result$feature], function(columns) {
        mean(naive_permuted(case[[1]], x, case[[2]], columns, orders, result$metric[[1]]))
      }, numeric(1))
      expect_equal(result$permuted, unname(naive))
      expect_lt(attr(result, "seen"), 0.35 * rows * 10 * length(groups))
    }
  }
  expect_gt(attr(counted(signal, x, y, groups = "size"), "seen"), rows * 10)
  many <- rep(seq_len(rows), 12)
  exact <- counted(signal, x[many, ], y[many], groups = "kind", times = Inf, metrics = "mse")
  expect_lt(attr(exact, "seen"), 4.1 * length(many))
  expect_equal(exact$importance, naive_exact(signal, x, y, "kind", "mse") * 199 * 12 / 2399)
})

test_that("the rows predicted for a sparse matrix follow its stored values, not its columns", {
  skip_if_not_installed("Matrix")
  seen <- vapply(c(20, 200), function(columns) {
    counts <- Matrix::rsparsematrix(300, columns, nnz = 600)
    total <- function(data) Matrix::rowSums(data)
    y <- total(counts) + sin(1:300) / 9
    result <- counted(total, counts, y)
    expect_equal(result, counted(rowSums, as.matrix(counts), y), ignore_attr = "seen")
    attr(result, "seen")
  }, numeric(1))
  expect_lt(seen[[2]], 1.3 * seen[[1]])
})

test_that("a model that codes each batch anew, or is random, gets whole shuffles", {
  known <- x[c("gene", "rare", "flag")]
  known$text <- ifelse(x$rare == 1, "b", ifelse(x$flag, "a", "c"))
  recoding <- function(data) rowSums(data.matrix(data))
  result <- seeded_importance(recoding, known, recoding(known), predict_fn = call_it, times = 9)
  naive <- vapply(result$feature, function(column) {
    orders <- observed_orders(1, rows, 9)
    mean(naive_permuted(recoding, known, recoding(known), column, orders, "rmse"))
  }, numeric(1))
  expect_equal(result$permuted, unname(naive))
  random <- function(data) signal(data) + rnorm(nrow(data), sd = 0.1)
  expect_gt(attr(counted(random, x, y), "seen"), rows * 10 * ncol(x))
})

test_that("a failure names its feature", {
  paired <- data.frame(other = 1:2, low = rep(1:2, each = 100), high = rep(1:2, each = 100))
  strict <- function(data) if (any(data$low > data$high)) stop("out of order") else data$other
  expect_error(
    permutation_importance(strict, paired, paired$other + 0.1 * paired$low, predict_fn = call_it),
    "low",
    class = "featsift_error_model"
  )
})

test_that("a large table is predicted in whole layers, unless its pairs are few", {
  withr::local_seed(1)
  rows_seen <- function(...) {
    wide <- matrix(sample(..., 2200 * 1000, replace = TRUE), 2200)
    y <- wide[, 1] + rnorm(2200)
    result <- counted(function(data) data[, 1], wide, y, groups = as.list(1:3), metrics = "mse")
    naive <- vapply(observed_orders(1, 2200, 10), function(order) mean((wide[order, 1] - y)^2), 0)
    expect_equal(max(result$permuted), mean(naive))
    attr(result, "seen") / 2200
  }
  expect_equal(rows_seen(c(0, 1, 2)), 1 + 3 * 2, tolerance = 0.01)
  expect_lt(rows_seen(c(0, 1), prob = c(0.993, 0.007)), 2)
})
