# Installs what is missing, builds the package into a temporary library, and runs the tests.
#
#   Rscript tools/test.R          tests of model packages that are not installed are skipped
#   Rscript tools/test.R --all    installs every suggested package first, which takes long
#
# If FEATSIFT_TEST_LOG names a file, one row per test is saved there.

source("tools/install.R")
everything <- "--all" %in% commandArgs(trailingOnly = TRUE)
install_dependencies(if (everything) names(declared("Suggests")) else c("testthat", "ranger"))
library <- file.path(tempdir(), "library")
dir.create(library)
install_package(library)

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "featsift", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))
results$broken <- results$failed > 0 | results$error
if (nzchar(Sys.getenv("FEATSIFT_TEST_LOG"))) {
  saveRDS(results[c("file", "test", "skipped", "broken")], Sys.getenv("FEATSIFT_TEST_LOG"))
}
skipped <- results$skipped & !results$broken
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!results$broken & !skipped), sum(results$broken), sum(skipped)
))
quit(status = as.integer(any(results$broken)))
