library(testthat)
library(featsift)

test_check("featsift")
