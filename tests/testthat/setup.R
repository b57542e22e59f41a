# CRAN allows two cores. `testthat.R` limits the other libraries.
withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = "2", .local_envir = testthat::teardown_env())
# Packages that load lubridate would otherwise ask the system for its time zone, which may warn.
withr::local_envvar(TZ = "UTC", .local_envir = testthat::teardown_env())
withr::local_options(cli.progress_show_after = Inf, .local_envir = testthat::teardown_env())
