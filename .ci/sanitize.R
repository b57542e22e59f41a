# Runs the tests under the sanitizers, without those on the large data sets.
Sys.setenv(FEATSIFT_DATA = "none", NOT_CRAN = "true")
testthat::test_dir(
  "tests/testthat",
  package = "featsift", load_package = "installed", reporter = "check"
)
