skip_if_not_installed("yardstick")

# Precision is averaged over 2,000 steps in which each set of tied rows is taken in.
naive_pr_auc <- function(is_event, score, w = rep(1, length(score))) {
  sums <- rowsum(cbind(is_event * w, w), -score)
  steps <- (1:2000 - 0.5) / 2000
  so_far <- function(values) cumsum(values) - values + outer(values, steps)
  weighted.mean(rowMeans(so_far(sums[, 1]) / so_far(sums[, 2])), sums[, 1])
}

toy <- toy_problem(150)
probability <- toy$predict_two(toy$x)
label <- factor(colnames(probability)[max.col(probability)])
baseline <- function(metrics, model = new_sift_model(function(object, data) toy$predict_two(data)),
                     ...) {
  result <- permutation_importance(model, toy$x, toy$two, metrics = metrics, groups = "idle", ...)
  structure(result$baseline, event = attr(result, "header")[["Event"]])
}
second <- function(metric) yardstick::metric_tweak("tweaked", metric, event_level = "second")

test_that("a yardstick metric keeps its own event, unless one is named", {
  sens <- function(...) yardstick::sens_vec(toy$two, label, ...)
  expect_equal(baseline(yardstick::sens), structure(sens(), event = "p"))
  of_q <- structure(sens(event_level = "second"), event = "q")
  expect_equal(baseline(second(yardstick::sens)), of_q)
  expect_equal(baseline(yardstick::sens, event = "q"), of_q)
  expect_equal(c(baseline(second(yardstick::sens), event = "p")), sens())
  area <- function(...) yardstick::pr_auc_vec(toy$two, ...)
  expect_equal(c(baseline(yardstick::pr_auc)), area(probability[, "p"]))
  expect_equal(
    c(baseline(second(yardstick::pr_auc))), area(probability[, "q"], event_level = "second")
  )
})

test_that("a model's positive class is followed, except by a metric that was told its own", {
  model <- function(event) new_sift_model(function(object, x) toy$predict_two(x), event = event)
  expect_equal(baseline(yardstick::sens, model("q")), baseline(yardstick::sens, event = "q"))
  expect_equal(baseline(second(yardstick::sens), model("p")), baseline(second(yardstick::sens)))
  expect_equal(c(baseline("pr_auc", model("p"))), naive_pr_auc(toy$two == "p", probability[, "p"]))
})

test_that("PR AUC and balanced accuracy match their formulas, with ties and weights", {
  for (case in list(list(toy$predict_two, toy$two), list(toy$predict_three, toy$three))) {
    run <- function(metrics) {
      seeded_importance(
        function(data) round(case[[1]](round(data)), 8), toy$x, case[[2]],
        predict_fn = call_it, metrics = metrics, weights = toy$w, times = 2, groups = "a",
        event = if (nlevels(case[[2]]) == 2) "q"
      )[c("baseline", "permuted")]
    }
    recall <- yardstick::metric_tweak("mean_recall", yardstick::recall, estimator = "macro")
    area <- custom_metric(function(truth, estimate, weights) {
      of_class <- function(class, score) naive_pr_auc(truth == class, score, weights)
      if (is.matrix(estimate)) {
        return(mean(mapply(of_class, levels(truth), asplit(estimate, 2))))
      }
      of_class("q", estimate)
    }, "area", "maximize", "rank")
    expect_equal(
      run(c("pr_auc", "balanced_accuracy")), run(list(area, recall)),
      ignore_attr = TRUE, tolerance = 1e-5
    )
  }
})

test_that("a custom metric whose direction is wrong is refused", {
  wrong <- function(model, y, ...) {
    expect_error(
      permutation_importance(model, toy$x, y, predict_fn = call_it, metrics = custom_metric(...)),
      "direction",
      class = "featsift_error_metric"
    )
  }
  wrong(toy$numbers, toy$y, function(truth, estimate) cor(truth, estimate), "cor")
  wrong(toy$numbers, toy$y, function(truth, estimate) sd(truth - estimate), "sd", "maximize")
  wrong(toy$predict_two, toy$two, function(a, b) mean(a == b), "hits", type = "class")
  likelihood <- function(truth, estimate) mean(log(abs(estimate - (truth == "p"))))
  wrong(toy$predict_two, toy$two, likelihood, "likelihood", type = "prob")
})
