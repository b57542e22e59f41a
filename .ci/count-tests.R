# Joins the logs of several test runs. Every test must have run in one of them.
runs <- do.call(rbind, lapply(commandArgs(trailingOnly = TRUE), readRDS))

# A skip at the top of a file leaves its tests out of the log, so they are read from the source.
written <- unlist(lapply(list.files("tests/testthat", "^test-", full.names = TRUE), function(path) {
  is_test <- function(code) is.call(code) && identical(code[[1]], quote(test_that))
  titles <- lapply(Filter(is_test, as.list(parse(path, encoding = "UTF-8"))), `[[`, 2)
  paste0(basename(path), ": ", Filter(is.character, titles), recycle0 = TRUE)
}))
runs$name <- paste0(runs$file, ": ", runs$test)
is_whole_file <- is.na(runs$test) | grepl("outside of", runs$test, fixed = TRUE)
failed <- unique(runs$name[runs$broken])
never_run <- setdiff(union(written, runs$name[!is_whole_file]), runs$name[!runs$skipped])
writeLines(paste("Skipped in every run:", never_run, recycle0 = TRUE))
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  length(setdiff(runs$name[!runs$skipped], failed)), length(failed), length(never_run)
))
quit(status = as.integer(length(failed) + length(never_run) > 0))
