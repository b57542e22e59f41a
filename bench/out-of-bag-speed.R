# A forest on its own training rows: our default call, with ten shuffles and intervals, against the
# forest's own importance, with one shuffle. ranger computes that only while it fits, so its time is
# what `importance = "permutation"` adds to the fit.
source("bench/common.R")
library(survival)
options(rf.cores = threads)

time_ours <- function(fit, x, y) {
  ours <- function() permutation_importance(fit, x, y, threads = threads)
  stopifnot(grepl("out of bag", attr(ours(), "header")[["Rows"]]))
  time_call(ours)
}

run_ranger <- function(case, x, y, trees = 500) {
  if (is_wanted(case)) {
    fit <- NULL
    grow <- function(...) {
      fit <<- ranger::ranger(
        x = x, y = y, num.trees = trees, keep.inbag = TRUE, num.threads = threads, seed = 1,
        verbose = FALSE, ...
      )
    }
    added <- time_call(function() grow(importance = "permutation")) - time_call(grow)
    report(case, time_ours(fit, x, y), c(ranger = added), "3x, aim 6x")
  }
}

ames <- as.data.frame(modeldata::ames)
run_ranger("ranger, ames", ames[names(ames) != "Sale_Price"], log(ames$Sale_Price))

set.seed(1)
x <- noise_matrix(20000, 100)
y <- drop(x[, 1:10] %*% (10:1 / 5)) + 2 * x[, 1] * x[, 2] + rnorm(20000)
# With 500 trees the fits alone would take minutes. Both times grow in step with the trees.
run_ranger("ranger, 20,000 x 100, 50 trees", x, y, 50)

case <- "randomForestSRC, rotterdam"
if (is_wanted(case)) {
  # The rows come sorted by recurrence, which would look like a series.
  rotterdam <- rotterdam[sample(nrow(rotterdam)), ]
  x <- rotterdam[c("year", "age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon", "chemo")]
  data <- cbind(x, rotterdam[c("dtime", "death")])
  fit <- randomForestSRC::rfsrc(Surv(dtime, death) ~ ., data, seed = -1)
  own <- function(...) time_call(function() randomForestSRC::vimp(fit, ...))
  peers <- if (with_peers) c(vimp = own(), permute = own(importance = "permute")) else c(none = NA)
  report(case, time_ours(fit, x, Surv(data$dtime, data$death)), peers, "20x")
}
