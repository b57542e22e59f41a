# Start a progress bar that shows only on long work, and never in knitr. Returns `function(share,
# status = NULL)`, to call with the share of the work that is done.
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
