# Whole calls without AVX2, as on Windows and arm64, against the installed build with it. The script
# builds the second copy itself, and stops if the two builds' results differ in any bit.
# Cases: xgboost, ranger, Boruta, hits, GLM, glm, hybrid, cluster, variance.

source("bench/common.R")

build_without_avx2 <- function() {
  library <- tempfile()
  dir.create(library)
  sources <- tempfile()
  dir.create(sources)
  file.copy(c("DESCRIPTION", "NAMESPACE", "R", "src"), sources, recursive = TRUE)
  callr::rcmd(
    "INSTALL", c("--preclean", "-l", library, sources),
    env = c(MAKEFLAGS = "-j2 CPPFLAGS=-DFEATSIFT_PORTABLE"), fail_on_status = TRUE
  )
  binaries <- vapply(list(library, NULL), function(path) {
    dir(system.file("libs", package = "featsift", lib.loc = path), full.names = TRUE)[[1]]
  }, character(1))
  stopifnot("The two builds are the same." = !anyDuplicated(tools::md5sum(binaries)))
  library
}

# Runs `call` on `data` in a fresh session that finds featsift in `libraries`.
time_in <- function(libraries, call, data) {
  callr::r(libpath = libraries, args = list(call, data), function(call, data) {
    source("bench/common.R")
    run <- function() {
      set.seed(1)
      eval(call, data)
    }
    list(result = run(), seconds = time_call(run, budget = 1))
  })
}

narrow_library <- build_without_avx2()
compare <- function(case, data, call, target = "") {
  if (!is_wanted(case)) {
    return(invisible())
  }
  set.seed(1)
  wide <- time_in(.libPaths(), substitute(call), data)
  narrow <- time_in(c(narrow_library, .libPaths()), substitute(call), data)
  stopifnot(identical(wide$result, narrow$result))
  cat(sprintf(
    "%-32s AVX2 %7.3f s  without %7.3f s  %5.2fx  %s\n",
    case, wide$seconds, narrow$seconds, narrow$seconds / wide$seconds, target
  ))
}

on_battery <- function(fit) with(battery(), list(model = fit(train_x, train_y), x = x, y = y))
madelon <- function() {
  data <- read_data("madelon")
  list(x = data[names(data) != "y"], y = factor(data$y))
}
simulated <- function(rows, columns) {
  x <- as.data.frame(matrix(stats::rnorm(rows * columns), rows))
  list(x = x, y = stats::runif(rows) < stats::plogis(x[[1]] + x[[2]] / 2))
}

target <- "within 1.5x, aim 1.2x"
compare(
  "xgboost, battery",
  on_battery(function(x, y) {
    xgboost::xgb.train(list(nthread = threads), xgboost::xgb.DMatrix(x, label = y), 500)
  }),
  permutation_importance(model, x, y, threads = threads), target
)
compare(
  "ranger, battery",
  on_battery(function(x, y) ranger::ranger(x = x, y = y, num.threads = threads)),
  permutation_importance(model, x, y, threads = threads), target
)
compare("Boruta, Madelon", madelon(), select_boruta(x, y, threads = threads), target)
compare(
  "Boruta's hits test, Madelon", madelon(),
  select_boruta(x, y, test = "hits", shadows = "undropped", threads = threads), target
)
compare(
  "Boruta's GLM, 5,000 x 100", simulated(5000, 100),
  select_boruta(x, y, importance = importance_glm(), threads = threads)
)
compare(
  "glm, 100,000 x 20",
  within(simulated(1e5, 20), model <- stats::glm(y ~ ., stats::binomial(), x)),
  permutation_importance(model, x, y, threads = threads)
)
compare("hybrid, Madelon", madelon(), select_hybrid(x, y, threads = threads))
compare("cluster, 1,000 x 2,000", simulated(1000, 2000), cluster_features(x, threads = threads))
compare("variance, 100,000 x 200", simulated(1e5, 200), select_variance(x, threads = threads))
