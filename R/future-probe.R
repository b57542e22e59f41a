# The one check that a worker gives the serial result. A session can differ in more ways than any
# list could name, so the user's code is tried in both, and the numbers are compared.

# The numbers of a job's probe, or the error that it raised; `NULL` if it has none.
run_probe <- function(shared) {
  if (is.null(shared$probe)) {
    return(NULL)
  }
  try_code(suppressWarnings(suppressMessages(
    as.double(unlist(with_seed(portable_seed(1), shared$probe(shared, 1L)), use.names = FALSE))
  )))
}

# The value of some code, or its error.
try_code <- function(code) {
  tryCatch(code, error = function(cause) if (is_time_limit(cause)) stop(cause) else cause)
}

# Refuse a worker whose probe is not like that at `home`. Code that fails at home on so small a
# trial proves nothing.
check_probe <- function(found, home, shared) {
  if (inherits(found, "error") && !inherits(home, "error")) {
    stop_worker_differs(found)
  }
  if (is.double(home) && !matches_probes(found, home, run_probe(shared))) {
    stop_worker_differs()
  }
}

stop_worker_differs <- function(cause = NULL) {
  stop_featsift("worker", parent = cause, c(
    "The model or the learner does not give the same result on a parallel worker.",
    i = "It may hold a pointer, a connection or a Python object, or use something that only this
         session has, such as attached data or a registered method.",
    i = "Run it serially with {.code future::plan(\"sequential\")}."
  ))
}

# Whether a worker's numbers are like those at home. The `second` run there is made only if they
# differ, and shows whether R's seed fixes the code at all.
matches_probes <- function(found, first, second) {
  if (length(found) != length(first)) {
    return(FALSE)
  }
  # Single precision, relative to the numbers' spread.
  centre <- mean(first[is.finite(first)])
  is_same <- function(values) isTRUE(all.equal(first - centre, values - centre, tolerance = 1e-5))
  if (is_same(found)) {
    return(TRUE)
  }
  if (!is.double(second) || length(second) != length(first) || is_same(second)) {
    return(FALSE)
  }
  # An intact random model follows the first run as closely as the second run does, and a broken one
  # not at all. The line is drawn halfway, less three standard errors of a correlation.
  follows <- function(values) {
    correlation <- suppressWarnings(stats::cor(first, values, use = "na.or.complete"))
    if (is.na(correlation)) 0 else correlation
  }
  follows(found) >= follows(second) / 2 - 3 / sqrt(length(first))
}
