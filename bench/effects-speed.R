# feature_effects() and interaction_importance() against hstats, and their memory. Takes about four
# minutes, nearly all of it hstats. With THREADS=1 the times are CPU seconds on one thread.
source("bench/common.R")
threads <- as.integer(Sys.getenv("THREADS", threads))

seconds <- function(run) {
  if (threads > 1) {
    return(time_call(run, budget = 1))
  }
  once <- function() sum(system.time(run())[1:2])
  first <- once()
  if (first > 1) first else stats::median(replicate(3, once()))
}

wide_data <- function(rows, columns) {
  x <- matrix(stats::rnorm(rows * columns), rows, dimnames = list(NULL, paste0("x", 1:columns)))
  list(x = x, y = drop(x[, 1:10] %*% (10:1 / 5)) + 2 * x[, 1] * x[, 2] + stats::rnorm(rows))
}

fit_ranger <- function(x, y) ranger::ranger(x = x, y = y, num.threads = threads)
fit_xgboost <- function(x, y) {
  rows <- xgboost::xgb.DMatrix(x, label = y, nthread = threads)
  xgboost::xgb.train(list(eta = 0.1, nthread = threads), rows, 100)
}
call_ranger <- function(fit, x) predict(fit, x, num.threads = threads, verbose = FALSE)$predictions
call_xgboost <- function(fit, x) predict(fit, x)

# hstats gets the same rows and grids. Its time for all curves is extended from that of `count`.
time_curves <- function(case, fit, x, call, count, is_black_box = FALSE) {
  run <- function() {
    feature_effects(
      fit, x, features = colnames(x), predict_fn = if (is_black_box) call, threads = threads
    )
  }
  ours <- run()
  gap <- 0
  peer <- function(features) {
    for (feature in features) {
      own <- ours[ours$feature == feature, ]
      theirs <- hstats::partial_dep(
        fit, feature, x, pred_fun = call, grid = own$value, n_max = nrow(x)
      )
      gap <<- max(gap, abs(theirs$data$y - own$estimate) / max(abs(own$estimate)))
    }
  }
  theirs <- seconds(function() peer(colnames(x)[seq_len(count)])) * ncol(x) / count
  report(paste("curves", case), seconds(run), c(hstats = theirs), if (is_black_box) "1x" else "30x")
  cat(sprintf("  largest relative gap to hstats: %.1g\n", gap))
}

# hstats' default predicts 500 x 500 rows twice for each feature, and once for each of ten pairs. On
# a wide table its time is extended from that of two features, without any pair.
time_pairs <- function(case, fit, x, y, call) {
  ours <- seconds(function() interaction_importance(fit, x, y, threads = threads))
  peer <- function(...) {
    seconds(function() hstats::hstats(fit, x, ..., pred_fun = call, verbose = FALSE))
  }
  theirs <- if (ncol(x) > 10) peer(colnames(x)[1:2], pairwise_m = 0) / 2 * ncol(x) else peer()
  report(paste("pairs", case), ours, c(hstats = theirs), "30x")
}

set.seed(1)
cement <- concrete()
tables <- list(
  concrete = list(x = as.matrix(cement[names(cement) != "y"]), y = cement$y),
  `5000 x 100` = wide_data(5000, 100)
)
for (table in names(tables)) {
  for (model in c("xgboost", "ranger")) {
    case <- paste(model, table)
    if (!with_peers || !(is_wanted(paste("curves", case)) || is_wanted(paste("pairs", case)))) next
    x <- tables[[table]]$x
    call <- if (model == "ranger") call_ranger else call_xgboost
    fit <- (if (model == "ranger") fit_ranger else fit_xgboost)(x, tables[[table]]$y)
    if (is_wanted(paste("curves", case))) {
      time_curves(case, fit, x, call, if (table == "concrete") 8 else 2)
      if (model == "xgboost") {
        time_curves(paste(case, "black box"), fit, x, call, 8, is_black_box = TRUE)
      }
    }
    if (is_wanted(paste("pairs", case))) {
      # Training rows get a warning, but take as long as new ones.
      suppressWarnings(time_pairs(case, fit, x, tables[[table]]$y, call))
    }
  }
}

for (size in list(c(5000, 100), c(100000, 100), c(500000, 10))) {
  case <- sprintf("memory xgboost %d x %d", size[[1]], size[[2]])
  if (!is_wanted(case)) next
  train <- wide_data(5000, size[[2]])
  fit <- fit_xgboost(train$x, train$y)
  test <- wide_data(size[[1]], size[[2]])
  used <- c(
    curves = peak_memory(function() feature_effects(fit, test$x, threads = threads)),
    pairs = peak_memory(function() interaction_importance(fit, test$x, test$y, threads = threads))
  )
  copies <- used / (length(test$x) * 8 / 2^20)
  cat(
    sprintf("%-32s %-6s %6.0f MB  %5.1f copies of x\n", case, names(used), used, copies), sep = ""
  )
}
