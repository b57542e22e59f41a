# Data with at most one real pair, a and b, among strong additive features. c and d are independent,
# e and f are correlated at 0.8, and g is noise.

joint_effects <- list(
  product = function(a, b) a * b,
  threshold = function(a, b) 4 * (a > 0) * (b > 0),
  xor = function(a, b) 2 * xor(a > 0, b > 0)
)

# * `kind`: "normal" features with straight effects; "skewed" ones with bent effects and heavy-tailed
#   noise; or "classes" from a logistic model.
interaction_data <- function(rows, joint, kind = "normal") {
  x <- matrix(stats::rnorm(rows * 7), rows, dimnames = list(NULL, letters[1:7]))
  x[, "f"] <- 0.8 * x[, "e"] + 0.6 * x[, "f"]
  signal <- joint_effects[[joint]](x[, "a"], x[, "b"])
  if (kind == "skewed") {
    x[, c("c", "e", "f")] <- exp(x[, c("c", "e", "f")] / 2)
    signal <- signal + 2 * x[, "c"] + 2 * sin(2 * x[, "d"]) + 3 * (x[, "e"] > 1) + 2 * x[, "f"]
    return(list(x = x, y = signal + stats::rt(rows, 4) / sqrt(2)))
  }
  signal <- signal + drop(x[, c("c", "d", "e", "f")] %*% c(1.5, 1.5, 1, 1))
  y <- if (kind == "classes") factor(signal + stats::rlogis(rows) > 0) else signal + stats::rnorm(rows)
  list(x = x, y = y)
}

interaction_learners <- list(
  ranger = function(x, y) {
    ranger::ranger(
      x = x, y = y, num.trees = 100, num.threads = 1, probability = is.factor(y), keep.inbag = TRUE
    )
  },
  xgboost = function(x, y) {
    objective <- if (is.factor(y)) "binary:logistic" else "reg:squarederror"
    label <- if (is.factor(y)) as.integer(y) - 1 else y
    xgboost::xgb.train(
      list(objective = objective, max_depth = 4, eta = 0.1, nthread = 1),
      xgboost::xgb.DMatrix(x, label = label, nthread = 1), 100
    )
  }
)
