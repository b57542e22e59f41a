# How often the 95% interval of a 10-repeat call covers a fixed model's true importance.
#
# The truth is the importance on a million fresh rows. `noise` has no effect on the outcome but is
# in the model; `unused` is not in the model. Each cell is a share of 1,000 data sets, so its
# standard error is about 0.007.
source("bench/common.R")

simulate <- function(rows, classes) {
  x <- data.frame(strong = rnorm(rows), weak = rnorm(rows), noise = rnorm(rows), unused = 0)
  x$unused <- x$strong + rnorm(rows)
  signal <- 1.5 * x$strong + 0.3 * x$weak
  cbind(x, y = if (classes) factor(runif(rows) < plogis(signal)) else signal + rnorm(rows))
}

formula <- y ~ strong + weak + noise
cases <- list(
  `lm` = function(data) lm(formula, data),
  `glm` = function(data) glm(formula, binomial(), data),
  `regression tree` = function(data) rpart::rpart(formula, data, cp = 0.001, maxsurrogate = 0)
)
for (case in Filter(is_wanted, names(cases))) {
  set.seed(1)
  classes <- case == "glm"
  model <- cases[[case]](simulate(1000, classes))
  run <- function(rows) {
    result <- permutation_importance(
      model, simulate(rows, classes), "y",
      metrics = if (classes) c("brier", "log_loss", "accuracy") else c("rmse", "mae", "r2")
    )
    result[order(result$metric, result$feature), ]
  }
  truth <- run(1e6)
  coverage <- vapply(c(`100` = 100, `200` = 200, `500` = 500, `2000` = 2000), function(rows) {
    rowMeans(replicate(1000, {
      result <- run(rows)
      result$conf_low <= truth$importance & truth$importance <= result$conf_high
    }))
  }, numeric(nrow(truth)))
  cat("\n", case, "\n", sep = "")
  print(cbind(as.data.frame(truth[1:3]), coverage), digits = 3, row.names = FALSE)
}
