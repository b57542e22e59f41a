# Whole calls of select_boruta() against the Boruta package on fru, with 500 trees and 2 threads.
# Ours is the median over three seeds. The peer takes minutes, so it runs on one seed unless
# FEATSIFT_PEER_SEEDS asks for more (0 leaves it out).
# Cases: madelon, battery, digits, srbct, threads, tiny, glm, tall, wide.

source("bench/common.R")
source("tests/testthat/helper-oracles-boruta.R")

peer_seeds <- seq_len(as.integer(Sys.getenv("FEATSIFT_PEER_SEEDS", "1")))

read_case <- function(file, outcome, is_classes = TRUE) {
  data <- read_data(file)
  y <- data[[outcome]]
  list(x = data[names(data) != outcome], y = if (is_classes) factor(y) else y)
}

# The median seconds of `run()` over `seeds`. `describe` turns each result into a few words.
time_seeds <- function(label, seeds, run, describe) {
  stats::median(vapply(seeds, function(seed) {
    set.seed(seed)
    seconds <- system.time(result <- run())[["elapsed"]]
    cat(sprintf("  %-10s seed %d %8.2f s  %s\n", label, seed, seconds, describe(result)))
    seconds
  }, numeric(1)))
}

compare <- function(case, data, targets, relevant = NULL) {
  outcome <- function(confirmed, rounds) {
    found <- if (!is.null(relevant)) paste(",", sum(confirmed %in% relevant), "of them relevant")
    paste0(rounds, " rounds, ", length(confirmed), " confirmed", found)
  }
  peer <- time_seeds(
    "Boruta", peer_seeds,
    function() Boruta::Boruta(data$x, data$y, threads = threads),
    function(fit) outcome(which(fit$finalDecision == "Confirmed"), nrow(fit$ImpHistory))
  )
  for (shadows in names(targets)) {
    ours <- time_seeds(
      shadows, 1:3,
      function() select_boruta(data$x, data$y, shadows = shadows, threads = threads),
      function(fit) outcome(match(selected_features(fit), names(data$x)), max(fit$rounds))
    )
    report(paste0(case, ", shadows = ", shadows), ours, c(Boruta = peer), targets[[shadows]])
  }
}

report_large <- function(case, rows, columns, ...) {
  set.seed(1)
  x <- noise_matrix(rows, columns)
  y <- x[, 1] + x[, 2] + stats::rnorm(rows, sd = 0.5) > 0
  result <- NULL
  seconds <- system.time(megabytes <- peak_memory(function() {
    result <<- select_boruta(x, y, ..., threads = threads)
  }))[["elapsed"]]
  cat(sprintf(
    "%-44s %8.1f s  %d rounds, confirmed %s; memory +%.0f MB, x is %.0f MB\n", case, seconds,
    max(result$rounds), toString(selected_features(result)), megabytes, 8 * length(x) / 2^20
  ))
}

if (is_wanted("madelon")) {
  targets <- c(undropped = "7x, aim 10x", all = "3x")
  compare("Madelon", read_case("madelon", "y"), targets, madelon_relevant)
}
if (is_wanted("battery")) {
  compare("Battery", read_case("Battery_RUL", "RUL", is_classes = FALSE), c(undropped = "5x"))
}
if (is_wanted("digits")) compare("Digits", read_case("digits", "label"), c(undropped = "5x"))
if (is_wanted("srbct")) compare("SRBCT", read_case("srbct", "class"), c(undropped = "5x"))
if (is_wanted("tiny")) compare("Iris", list(x = iris[-5], y = iris$Species), c(all = ""))

if (is_wanted("threads")) {
  madelon <- read_case("madelon", "y")
  seconds <- vapply(1:2, function(count) {
    set.seed(1)
    time_call(function() {
      select_boruta(madelon$x, madelon$y, shadows = "undropped", threads = count)
    })
  }, numeric(1))
  report("Madelon, 2 threads against 1", seconds[[2]], c(`1 thread` = seconds[[1]]), "1.8x")
}

if (is_wanted("glm")) {
  set.seed(1)
  x <- noise_matrix(5000, 100)
  y <- stats::runif(5000) < stats::plogis(x[, 1] + x[, 2] / 2)
  by_glmnet <- function(x, y) {
    abs(glmnet::glmnet(as.matrix(x), y, "binomial", alpha = 0, lambda = 1 / nrow(x))$beta[, 1])
  }
  ours <- time_call(function() {
    set.seed(1)
    select_boruta(x, y, importance = importance_glm(), shadows = "undropped", threads = threads)
  })
  peer <- time_call(function() {
    set.seed(1)
    Boruta::Boruta(x, y, getImp = by_glmnet)
  })
  report("Ridge GLM, 5,000 x 100", ours, c(`Boruta on glmnet` = peer))
}

# Memory does not depend on the number of trees, and time is proportional to it.
if (is_wanted("tall")) {
  report_large(
    "100,000 x 200, 20 trees", 1e5, 200,
    importance = importance_forest(trees = 20), rounds = 20
  )
}
if (is_wanted("wide")) report_large("200 x 50,000", 200, 5e4)
