core_cache <- new.env(parent = emptyenv())

# The number of threads to use.
resolve_threads <- function(threads) {
  threads <- check_count(threads, max = 1024, allow_null = TRUE)
  # TBB hangs in a forked child once the parent has used it.
  if (parallelly::isForkedChild()) {
    return(1L)
  }
  setting <- strtoi(Sys.getenv("RCPP_PARALLEL_NUM_THREADS"), base = 10)
  threads %||% if (isTRUE(setting > 0)) setting else available_cores()
}

# [parallelly::availableCores()], remembered until an option changes, because it can take longer
# than a small job.
available_cores <- function() {
  settings <- list(options(), Sys.getenv("_R_CHECK_LIMIT_CORES_"))
  if (!identical(settings, core_cache$settings)) {
    core_cache$cores <- as.integer(parallelly::availableCores())
    core_cache$settings <- settings
  }
  core_cache$cores
}
