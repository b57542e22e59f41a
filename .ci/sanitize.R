# Runs the tests of the C++ code under the sanitizers, then every binding under gctorture().
kernels <- paste0(
  "^(permutation|metric|model-damaged|importance-(forest|glm)|select-(distance|variance)|",
  "learner-ridge|cluster-features)"
)
Sys.setenv(FEATSIFT_DATA = "none")
testthat::test_dir(
  "tests/testthat", Sys.getenv("FEATSIFT_SANITIZE_FILTER", kernels),
  package = "featsift", load_package = "installed", reporter = "check"
)

# Torturing R code as well would take hours, so it is on only while a binding runs.
namespace <- asNamespace("featsift")
bindings <- ls(namespace, pattern = "^cpp_")
called <- new.env()
torture <- function(name) {
  binding <- namespace[[name]]
  unlockBinding(name, namespace)
  namespace[[name]] <- function(...) {
    list(...)
    called[[name]] <- c(called[[name]], 1)
    gctorture(length(called[[name]]) <= 2)
    on.exit(gctorture(FALSE))
    binding(...)
  }
}
invisible(lapply(bindings, torture))

library(featsift)
x <- as.matrix(iris[1:4])
y <- iris$Species
first <- function(model, data) as.vector(data[, 1])
booster <- xgboost::xgb.train(list(nthread = 1), xgboost::xgb.DMatrix(x, label = x[, 1] * 2), 2)
results <- list(
  permutation_importance(booster, x, x[, 1] * 2, engine = "native"),
  permutation_importance(ranger::ranger(x = x, y = y, num.trees = 2), x, y, times = Inf),
  permutation_importance(randomForest::randomForest(x, y, ntree = 2), x, y),
  permutation_importance(NULL, iris[1:4], x[, 1] * 2, predict_fn = first),
  permutation_importance(NULL, Matrix::Matrix(x, sparse = TRUE), x[, 1] * 2, predict_fn = first),
  select_boruta(x, y, rounds = 12, importance = importance_forest(trees = 10)),
  select_boruta(x, y, rounds = 12, importance = importance_glm()),
  select_variance(x), select_distance(x, y), select_hybrid(x, y), select_hybrid(x[, -1], x[, 1]),
  cluster_features(iris)
)
cat("Not tortured:", setdiff(bindings, ls(called)), "\n")
