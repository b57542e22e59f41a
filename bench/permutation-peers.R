# Times the peers on one set-up: `model`, `x`, `y`, `predict` and perhaps `groups`.
#
# With `peer_features`, a peer scores only that many features, and its time beyond one prediction is
# scaled up to all of them. Such peers are marked with a star.
time_peers <- function(setup, peers = c("hstats", "vip", "DALEX"), budget = 1) {
  features <- utils::head(colnames(setup$x), min(setup$peer_features, ncol(setup$x)))
  is_classes <- is.factor(setup$y)
  loss <- function(truth, estimate) {
    if (!is_classes) {
      return(mean((truth - estimate)^2))
    }
    -mean(log(pmax(estimate[cbind(seq_along(truth), as.integer(truth))], 1e-15)))
  }
  runs <- list(
    hstats = function() {
      hstats::perm_importance(
        setup$model, setup$x, setup$y,
        v = if (is.null(setup$groups)) features else setup$groups, pred_fun = setup$predict,
        loss = if (is_classes) "mlogloss" else "squared_error", m_rep = 10, n_max = Inf,
        verbose = FALSE
      )
    },
    vip = function() {
      vip::vi_permute(
        setup$model,
        feature_names = features, train = setup$x, target = setup$y, metric = loss,
        smaller_is_better = TRUE, nsim = 10,
        pred_wrapper = function(object, newdata) setup$predict(object, newdata)
      )
    },
    DALEX = function() {
      explainer <- DALEX::explain(
        setup$model, setup$x, setup$y,
        predict_function = setup$predict, precalculate = FALSE, verbose = FALSE,
        model_info = list(type = if (is_classes) "multiclass" else "regression")
      )
      DALEX::model_parts(
        explainer, loss,
        N = NULL, B = 10, variables = if (is.null(setup$groups)) features,
        variable_groups = setup$groups
      )
    }
  )[peers]
  if (!is.null(setup$groups)) {
    runs$vip <- NULL
  }
  scale <- ncol(setup$x) / length(features)
  # DALEX repeats two further predictions per shuffle, which must not be scaled.
  fixed_calls <- c(hstats = 1, vip = 1, DALEX = 21)[names(runs)]
  one_call <- if (scale > 1) time_call(function() setup$predict(setup$model, setup$x), budget / 2, collect = FALSE) else 0
  seconds <- vapply(runs, function(run) time_call(function() suppressWarnings(run()), budget, collect = FALSE), numeric(1))
  seconds <- fixed_calls * one_call + (seconds - fixed_calls * one_call) * scale
  stats::setNames(seconds, paste0(names(runs), if (scale > 1) "*"))
}
