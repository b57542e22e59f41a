# Runs the tests of the C++ code under the sanitizers.
kernels <- paste0(
  "^(permutation|metric|model-damaged|importance-(forest|glm)|select-(distance|variance)|",
  "learner-ridge|cluster-features)"
)
Sys.setenv(FEATSIFT_DATA = "none")
testthat::test_dir(
  "tests/testthat", Sys.getenv("FEATSIFT_SANITIZE_FILTER", kernels),
  package = "featsift", load_package = "installed", reporter = "check"
)
