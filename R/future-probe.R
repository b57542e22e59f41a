# The one check that a worker gives the serial result. A session can differ in more ways than any
# list could name, so the user's code is tried in both, and the numbers are compared.

run_probe <- function(shared) {
  suppressWarnings(suppressMessages(
    as.double(unlist(with_seed(portable_seed(1), shared$probe(shared, 1L)), use.names = FALSE))
  ))
}

# Two runs of the probe in this session, which differ if R's seed does not fix the code. `NULL` if
# there is no probe, or if the code fails on so small a trial.
run_probes <- function(shared) {
  if (!is.null(shared$probe)) or_else(list(run_probe(shared), run_probe(shared)))
}

# The shared work on a worker, after checking that it behaves there as it did at home.
check_arrival <- function(shared, probes, threads) {
  refuse <- function(cause = NULL) {
    stop_featsift("worker", parent = cause, c(
      "The model or the learner does not give the same result on a parallel worker.",
      i = "It may hold a pointer, a connection or a Python object, or use something that only this
           session has, such as attached data or a registered method.",
      i = "Run it serially with {.code future::plan(\"sequential\")}."
    ))
  }
  withCallingHandlers(error = refuse, {
    if (!is.null(shared$on_arrival)) {
      shared <- shared$on_arrival(shared, threads)
    }
    found <- if (!is.null(probes)) run_probe(shared)
  })
  if (!is.null(probes) && !matches_probes(found, probes[[1]], probes[[2]])) {
    refuse()
  }
  shared
}

# Whether a worker's numbers are like those of two runs at home.
matches_probes <- function(found, first, second) {
  if (length(found) != length(first)) {
    return(FALSE)
  }
  # Single precision, relative to the numbers' spread.
  centre <- mean(first[is.finite(first)])
  is_same <- function(values) isTRUE(all.equal(first - centre, values - centre, tolerance = 1e-5))
  if (is_same(second)) {
    return(is_same(found))
  }
  # An intact random model follows the first run as closely as the second run does, and a broken one
  # not at all. The line is drawn halfway, less three standard errors of a correlation.
  follows <- function(values) {
    correlation <- suppressWarnings(stats::cor(first, values, use = "na.or.complete"))
    if (is.na(correlation)) 0 else correlation
  }
  follows(found) >= follows(second) / 2 - 3 / sqrt(length(first))
}
