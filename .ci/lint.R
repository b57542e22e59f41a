# Lints all R code. The tests' helpers are attached so that calls to them are known.
library(testthat)
helpers <- attach(NULL, name = "test helpers")
invisible(source_test_helpers("tests/testthat", helpers))
lints <- c(lintr::lint_dir("."), lintr::lint_dir(".ci"))
for (lint in lints) {
  print(lint)
}
quit(status = as.integer(length(lints) > 0))
