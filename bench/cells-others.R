# The cells of everything.R for clusters, groups, recipe steps, plots and the readers of results.
other_cells <- function(data) {
  x <- data$x
  images <- array(x, c(nrow(x), 2, ncol(x) / 2))
  alone <- function(run) function() list(ours = run)
  against <- function(run, peer) function() list(ours = run, peer = seconds_of(peer))
  on_result <- function(make, use) {
    function() {
      result <- make()
      list(ours = function() use(result))
    }
  }

  clusters <- lapply(data$tables, function(table) {
    against(
      function() cluster_features(table, threads = threads),
      function() cutree(hclust(as.dist(1 - abs(cor(as.matrix(table), method = "s")))), h = 0.3)
    )
  })

  frame <- cbind(data$tables$`data frame`, y = data$many)
  prep <- function(step, ...) {
    recipes::prep(step(recipes::recipe(frame), dplyr::starts_with("x"), ...))
  }
  sift <- function(method, ...) {
    function() prep(step_sift, method = method, outcome = "y", options = list(...))
  }
  correlation <- function(x, y) abs(cor(x, as.integer(y))[, 1])
  boruta <- function() {
    data$once("result", select_boruta(x, data$binary, importance = correlation, rounds = 20))
  }
  importance <- function() {
    permutation_importance(NULL, x, data$regression, predict_fn = function(model, x) x[, 1])
  }
  draw <- function(result) ggplot2::ggplot_build(autoplot(result))

  c(stats::setNames(clusters, paste("cluster", names(clusters))), list(
    `step_sift variance` = against(sift("variance"), function() prep(recipes::step_nzv)),
    `step_sift distance` = alone(sift("distance")),
    `step_sift hybrid` = alone(sift("hybrid")),
    `step_sift boruta` = alone(
      sift("boruta", importance = importance_forest(trees = 30), rounds = 11)
    ),
    `hybrid roc_auc` = alone(function() select_hybrid(x, data$binary, metric = "roc_auc")),
    groups_from_axis = alone(function() groups_from_axis(images, 3)),
    groups_from_patches = alone(function() groups_from_patches(images, 2)),
    groups_from_names = alone(function() groups_from_names(x, "[0-9]$")),
    permutation_repeats = on_result(importance, permutation_repeats),
    boruta_history = on_result(boruta, boruta_history),
    `resolve_tentative, selected_features` = on_result(boruta, function(result) {
      selected_features(resolve_tentative(result))
    }),
    `plot importance` = on_result(importance, draw),
    `plot boruta` = on_result(boruta, draw),
    `plot scores` = on_result(function() select_variance(x), draw),
    `plot clusters` = on_result(function() cluster_features(x), draw),
    `plot hybrid_path` = on_result(function() select_hybrid(x, data$binary), function(result) {
      draw(hybrid_path(result))
    })
  ))
}
