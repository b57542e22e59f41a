local_workers <- function(frame = parent.frame()) {
  previous <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(previous), frame)
}

quietly <- function(code) suppressWarnings(suppressMessages(code))

expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
}

worst_error <- function() {
  custom_metric(function(truth, estimate) max(abs(truth - estimate)), "worst")
}
