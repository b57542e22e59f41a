# Naive versions of the metrics and of permutation importance.

naive_auc <- function(is_event, score, w) {
  wins <- outer(score[is_event], score[!is_event], function(a, b) (a > b) + (a == b) / 2)
  sum(wins * outer(w[is_event], w[!is_event])) / sum(w[is_event]) / sum(w[!is_event])
}

naive_row_loss <- function(metric, y, estimate) {
  if (is.factor(y)) {
    truth <- outer(as.character(y), colnames(estimate), "==")
  }
  switch(metric,
    mae = rowMeans(abs(as.matrix(y - estimate))),
    accuracy = as.numeric(colnames(estimate)[apply(estimate, 1, which.max)] != y),
    log_loss = -log(pmax(rowSums(estimate * truth), .Machine$double.eps)),
    brier = rowSums((estimate - truth)^2) / 2,
    rowMeans(as.matrix(y - estimate)^2)
  )
}

naive_from_loss <- function(metric, loss, y, w) {
  spread <- function(values) weighted.mean((values - weighted.mean(values, w))^2, w)
  switch(metric,
    rmse = sqrt(loss),
    r2 = 1 - loss / mean(apply(as.matrix(y), 2, spread)),
    accuracy = 1 - loss,
    loss
  )
}

naive_metric <- function(metric, y, estimate, w = rep(1, NROW(y))) {
  if (metric != "roc_auc") {
    return(naive_from_loss(metric, weighted.mean(naive_row_loss(metric, y, estimate), w), y, w))
  }
  pairs <- expand.grid(event = levels(y), other = levels(y), stringsAsFactors = FALSE)
  pairs <- pairs[pairs$event != pairs$other, ]
  mean(mapply(function(event, other) {
    rows <- y %in% c(event, other)
    naive_auc(y[rows] == event, estimate[rows, event], w[rows])
  }, pairs$event, pairs$other))
}

# The row orders that a call after set.seed(seed) uses, seen from inside a predict function.
observed_orders <- function(seed, rows, times, strata = NULL) {
  seen <- list()
  record <- function(model, data) {
    seen[[length(seen) + 1]] <<- data$id
    data$id
  }
  set.seed(seed)
  permutation_importance(
    NULL, data.frame(id = seq_len(rows)), seq_len(rows) + 0.5,
    predict_fn = record, times = times, strata = strata, batch_size = rows
  )
  utils::tail(seen, times)
}

# A pair counts by the product of its weights, so the score before the shuffle changes too.
naive_permuted <- function(predict, x, y, columns, orders, metric, w = rep(1, nrow(x))) {
  own <- predict(x)
  vapply(orders, function(order) {
    x[, columns] <- x[order, columns]
    pair <- w * w[order]
    if (metric == "roc_auc") {
      change <- naive_metric(metric, y, predict(x), pair) - naive_metric(metric, y, own, pair)
      return(naive_metric(metric, y, own, w) + change)
    }
    before <- naive_row_loss(metric, y, own)
    change <- weighted.mean(naive_row_loss(metric, y, predict(x)) - before, pair)
    naive_from_loss(metric, weighted.mean(before, w) + change, y, w)
  }, numeric(1))
}

# The loss of every row (down) with every donor (across); NA across strata.
naive_pair_losses <- function(predict, x, y, columns, metric, strata = rep(1, nrow(x))) {
  losses <- vapply(seq_len(nrow(x)), function(donor) {
    x[, columns] <- x[rep(donor, nrow(x)), columns]
    naive_row_loss(metric, y, predict(x))
  }, numeric(nrow(x)))
  replace(losses, outer(strata, strata, "!="), NA)
}

# The exact importance of the rows in `kept`: the mean over the pairs of two different rows of one
# stratum, each pair by the product of its weights.
naive_exact <- function(predict, x, y, columns, metric, w = rep(1, nrow(x)),
                        strata = rep(1, nrow(x)), kept = rep(TRUE, nrow(x))) {
  own <- naive_row_loss(metric, y, predict(x))
  changes <- naive_pair_losses(predict, x, y, columns, metric, strata) - own
  pairs <- outer(w, w) * (!is.na(changes)) * (1 - diag(nrow(x)))
  pairs <- pairs * ave(w, strata, FUN = sum) / ave(rowSums(pairs), strata, FUN = sum)
  change <- sum((pairs * changes)[kept, ], na.rm = TRUE) / sum(w[kept])
  value <- function(loss) naive_from_loss(metric, loss, y[kept], w[kept])
  before <- weighted.mean(own[kept], w[kept])
  (if (metric %in% c("r2", "accuracy")) -1 else 1) * (value(before + change) - value(before))
}

# The standard error of `estimate(rows)` by leaving out each unit in turn.
naive_jackknife <- function(estimate, units) {
  values <- vapply(unique(units), function(unit) estimate(which(units != unit)), numeric(1))
  sd(values) * (length(values) - 1) / sqrt(length(values))
}

# An interval may be lengthened on one side.
seeded_importance <- function(..., seed = 1) {
  set.seed(seed)
  permutation_importance(...)
}

by_feature <- function(result, column = "importance") {
  stats::setNames(result[[column]], result$feature)[sort(unique(result$feature))]
}

toy_problem <- function(n = 40) {
  set.seed(1)
  x <- data.frame(a = rnorm(n), b = round(runif(n), 1), c = rnorm(n), idle = rnorm(n))
  numbers <- function(data) 2 * data[, "a"] + data[, "b"] * data[, "c"]
  probabilities <- function(data, classes) {
    odds <- exp(cbind(p = 0, q = numbers(data), r = round(data[, "c"]) + 0.3))[, classes]
    odds / rowSums(odds)
  }
  draw <- function(classes) {
    factor(apply(probabilities(x, classes), 1, function(p) sample(classes, 1, prob = p)))
  }
  list(
    x = x, y = numbers(x) + rnorm(n), numbers = numbers, w = runif(n, 0, 2),
    strata = sample(c("s", "t", "u"), n, TRUE), predict_fn = function(model, data) numbers(data),
    two = draw(c("p", "q")), predict_two = function(data) probabilities(data, c("p", "q")),
    three = draw(c("p", "q", "r")), predict_three = function(data) probabilities(data, 1:3)
  )
}

call_it <- function(model, data) model(data)
