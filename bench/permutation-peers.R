# Times the peers on one set-up: `model`, `x`, `y`, `predict` and perhaps `groups`.
#
# With `peer_features`, a peer is timed on one feature or group and on at least that many more, and
# the line through both is extended to all. Such peers are marked with a star. Those that stay slow
# are also timed on only `peer_repeats` of the 10 repeats.
time_peers <- function(setup, budget = 1) {
  if (!with_peers) {
    return(c(none = NA))
  }
  is_classes <- is.factor(setup$y)
  loss <- function(truth, estimate) {
    if (!is_classes) {
      return(mean((truth - estimate)^2))
    }
    -mean(log(pmax(estimate[cbind(seq_along(truth), as.integer(truth))], 1e-15)))
  }
  runs <- list(
    hstats = function(features, repeats) {
      hstats::perm_importance(
        setup$model, setup$x, setup$y,
        v = features, pred_fun = setup$predict,
        loss = if (is_classes) "mlogloss" else "squared_error", m_rep = repeats, n_max = Inf,
        verbose = FALSE
      )
    },
    vip = function(features, repeats) {
      vip::vi_permute(
        setup$model,
        feature_names = features, train = setup$x, target = setup$y, metric = loss,
        smaller_is_better = TRUE, nsim = repeats,
        pred_wrapper = function(object, newdata) setup$predict(object, newdata)
      )
    },
    DALEX = function(features, repeats) {
      explainer <- DALEX::explain(
        setup$model, setup$x, setup$y,
        predict_function = setup$predict, precalculate = FALSE, verbose = FALSE,
        model_info = list(type = if (is_classes) "multiclass" else "regression")
      )
      DALEX::model_parts(
        explainer, loss,
        N = NULL, B = repeats, variables = if (!is.list(features)) features,
        variable_groups = if (is.list(features)) features
      )
    }
  )
  if (!is.null(setup$groups)) {
    runs$vip <- NULL
  }
  units <- setup$groups %||% colnames(setup$x)
  total <- length(units)
  timings <- vapply(runs, function(run) {
    repeats <- setup$peer_repeats %||% 10
    time_on <- function(count) {
      features <- units[seq_len(count)]
      call <- function() suppressWarnings(run(features, repeats))
      time_call(call, budget, 41, collect = budget >= 1)
    }
    count <- min(setup$peer_features + 1, total)
    several <- time_on(count)
    # The slope of a short call would be mostly noise.
    while (count < total && several < 0.25) {
      count <- min(ceiling(count * 0.4 / several), total)
      several <- time_on(count)
    }
    if (count == total && repeats < 10) {
      repeats <- 10
      several <- time_on(count)
    }
    seconds <- extend_time(time_on(1), several, count, total * 10 / repeats)
    c(seconds, is_whole = count == total && repeats == 10)
  }, numeric(2))
  stats::setNames(timings[1, ], paste0(names(runs), ifelse(timings[2, ] == 1, "", "*")))
}
