# Runs the tests under the sanitizers, without those on the large data sets, and without the slow
# files that reach no C++ of their own.
Sys.setenv(FEATSIFT_DATA = "none", NOT_CRAN = "true")
testthat::test_dir(
  "tests/testthat",
  filter = "^(future|learner-workflow|learner-call|step-sift|plot-|saved-results)", invert = TRUE,
  package = "featsift", load_package = "installed", reporter = "check"
)
