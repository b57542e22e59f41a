session_cache <- new.env(parent = emptyenv())

#' The number of threads to use
#' @param threads (`NULL` or `integer(1)`) What the user gave.
#' @noRd
resolve_threads <- function(threads) {
  threads <- check_count(threads, max = 1024, allow_null = TRUE)
  # TBB hangs in a forked child once the parent has used it.
  if (parallelly::isForkedChild()) {
    return(1L)
  }
  setting <- strtoi(Sys.getenv("RCPP_PARALLEL_NUM_THREADS"), base = 10)
  threads %||% if (isTRUE(setting > 0)) setting else available_cores()
}

#' [parallelly::availableCores()], remembered because it takes longer than a small job
#' @noRd
available_cores <- function() {
  settings <- list(getOption("mc.cores"), Sys.getenv("_R_CHECK_LIMIT_CORES_"))
  if (!identical(settings, session_cache$core_settings)) {
    session_cache$cores <- as.integer(parallelly::availableCores())
    session_cache$core_settings <- settings
  }
  session_cache$cores
}

#' Draw the one seed from which a call derives all its random streams
#' @noRd
draw_seed <- function() {
  sum(floor(stats::runif(2) * 2^26) * c(2^26, 1))
}

#' A seed for `with_seed()`: it carries the generator's kind, which a worker may have set otherwise
#' @param seed (`numeric(1)`) From `draw_seed()`.
#' @param kinds (`character(3)`) From [RNGkind()].
#' @noRd
portable_seed <- function(seed, kinds = RNGkind()) {
  list(value = seed %% .Machine$integer.max, kinds = kinds)
}

#' Run the user's code from a fixed seed and put R's generator back, so that a random model gives
#' the same result on any worker
#' @param seed (`list`) From `portable_seed()`.
#' @param code (any) Evaluated lazily.
#' @noRd
with_seed <- function(seed, code) {
  withr::with_seed(seed$value, code, seed$kinds[[1]], seed$kinds[[2]], seed$kinds[[3]])
}

#' Start a progress bar that shows only on long work, and never in knitr
#'
#' Returns `function(share, status = NULL)`, to call with the share of the work that is done.
#' @param name (`character(1)`) The bar's label.
#' @param frame (`environment`) The frame whose exit closes the bar.
#' @noRd
start_progress <- function(name, frame = caller_env()) {
  force(frame)
  started <- proc.time()[["elapsed"]]
  bar <- NULL
  function(share, status = NULL) {
    # Making a bar costs more than a small job, so none is made in the first half second.
    if (proc.time()[["elapsed"]] - started < 0.5 || isTRUE(getOption("knitr.in.progress"))) {
      return(invisible())
    }
    bar <<- bar %||% cli::cli_progress_bar(name, total = 1000, current = FALSE, .envir = frame)
    cli::cli_progress_update(set = min(floor(1000 * share), 999), status = status, id = bar)
  }
}
