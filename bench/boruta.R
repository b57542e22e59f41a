# Whole default calls of select_boruta() against those of the Boruta package, on 2 threads. Ours is
# the median over three seeds. The peer takes minutes, so it runs on one seed unless
# FEATSIFT_PEER_SEEDS asks for more (0 leaves it out).
# Cases: madelon, battery, digits, srbct, tiny, pbc, threads, glm, growth, tall, wide, genes.
# Beside one of the first six, `hits` adds the hits test.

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

# `...` goes to the peer.
compare <- function(case, data, target, relevant = NULL, ...) {
  outcome <- function(confirmed, rounds) {
    found <- if (!is.null(relevant)) paste(",", sum(confirmed %in% relevant), "of them relevant")
    paste0(rounds, " rounds, ", length(confirmed), " confirmed", found)
  }
  peer <- time_seeds(
    "Boruta", peer_seeds, function() Boruta::Boruta(data$x, data$y, ...),
    function(fit) outcome(which(fit$finalDecision == "Confirmed"), nrow(fit$ImpHistory))
  )
  for (test in c("calibrated", if (is_wanted("hits")) "hits")) {
    ours <- time_seeds(
      test, 1:3, function() select_boruta(data$x, data$y, test = test, threads = threads),
      function(fit) outcome(match(selected_features(fit), names(data$x)), max(fit$rounds))
    )
    report(paste0(case, ", ", test), ours, c(Boruta = peer), if (test != "hits") target else "")
  }
}

two_signals <- function(rows, columns, is_survival = FALSE) {
  set.seed(1)
  x <- noise_matrix(rows, columns)
  signal <- x[, 1] + x[, 2]
  y <- if (is_survival) {
    survival::Surv(stats::rexp(rows, exp(signal / 2)), stats::runif(rows) < 0.6)
  } else {
    signal + stats::rnorm(rows, sd = 0.5) > 0
  }
  list(x = x, y = y)
}

report_large <- function(case, data) {
  force(data)
  result <- seconds <- NULL
  megabytes <- peak_memory(function() {
    seconds <<- system.time(result <<- select_boruta(data$x, data$y, threads = threads))
  })
  cat(sprintf(
    "%-44s %8.1f s  confirmed %s; memory +%.0f MB, x is %.0f MB\n", case, seconds[["elapsed"]],
    toString(selected_features(result)), megabytes, 8 * length(data$x) / 2^20
  ))
}

public_cases <- list(
  madelon = list("madelon", "y"), battery = list("Battery_RUL", "RUL", is_classes = FALSE),
  digits = list("digits", "label"), srbct = list("srbct", "class")
)
for (case in Filter(is_wanted, names(public_cases))) {
  is_madelon <- case == "madelon"
  compare(
    case, do.call(read_case, public_cases[[case]]), if (is_madelon) "30x, aim 60x" else "20x",
    if (is_madelon) madelon_relevant,
    threads = threads
  )
}
if (is_wanted("tiny")) compare("iris", list(x = iris[-5], y = iris$Species), "", threads = threads)

# The peer needs complete rows, and ranger for survival times.
if (is_wanted("pbc")) {
  pbc <- stats::na.omit(survival::pbc)
  data <- list(x = pbc[-(1:3)], y = survival::Surv(pbc$time, pbc$status == 2))
  compare("pbc", data, "50x", getImp = Boruta::getImpRfZ, num.threads = threads)
}

if (is_wanted("threads")) {
  madelon <- read_case("madelon", "y")
  seconds <- vapply(1:2, function(count) {
    time_call(function() select_boruta(madelon$x, madelon$y, threads = count))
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

if (is_wanted("growth")) {
  sizes <- list(c(1000, 100), c(1e4, 100), c(1e5, 100), c(200, 500), c(200, 5000), c(200, 5e4))
  seconds <- vapply(sizes, function(size) {
    data <- two_signals(size[[1]], size[[2]])
    time_call(function() select_boruta(data$x, data$y, threads = threads), budget = 1)
  }, numeric(1))
  for (at in c(2, 3, 5, 6)) {
    cat(sprintf(
      "%6.0f x %-6.0f %8.2f s, %.1f times a tenth of its size (at most 12)\n", sizes[[at]][[1]],
      sizes[[at]][[2]], seconds[[at]], seconds[[at]] / seconds[[at - 1]]
    ))
  }
}

if (is_wanted("tall")) report_large("100,000 x 200", two_signals(1e5, 200))
if (is_wanted("wide")) report_large("200 x 50,000", two_signals(200, 5e4))
if (is_wanted("genes")) report_large("1,400 x 5,000, survival", two_signals(1400, 5000, TRUE))
