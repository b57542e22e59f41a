# The variance and distance-score filters. A ratio above 1 means that the filter is the faster.

source("bench/common.R")
source("tests/testthat/helper-oracles-filters.R")

mnist <- read_mnist()
pixels <- list(
  integer = function() mnist$x,
  double = function() mnist$x / 255,
  `data frame` = function() as.data.frame(mnist$x / 255),
  sparse = function() methods::as(Matrix::Matrix(mnist$x, sparse = TRUE), "generalMatrix")
)

if (is_wanted("pairwise")) {
  x <- mnist$x[1:1200, ] / 255
  y <- mnist$y[1:1200]
  report(
    "distance, 1,200 x 784",
    time_call(function() select_distance(x, y, threads = threads)),
    c(pairwise = time_call(function() apply(x, 2, naive_distance, y), most = 1)), "200x"
  )
}

for (kind in Filter(is_wanted, names(pixels))) {
  x <- pixels[[kind]]()
  dense <- as.matrix(x)
  means <- c(colMeans = time_call(function() colMeans(dense), budget = 0.5))
  report(
    paste("distance, 60,000 x 784,", kind),
    time_call(function() select_distance(x, mnist$y, threads = threads), budget = 0.5),
    means, "1/8x, 1/4x"
  )
  report(
    paste("variance, 60,000 x 784,", kind),
    time_call(function() select_variance(x, threads = threads), budget = 0.3), means, "1/1.5x"
  )
}

if (is_wanted("continuous")) {
  set.seed(1)
  x <- matrix(stats::rnorm(1e5 * 200), ncol = 200)
  y <- factor(sample(10, 1e5, replace = TRUE))
  report(
    "distance, 100,000 x 200, continuous",
    time_call(function() select_distance(x, y, threads = threads), budget = 1),
    c(sort = time_call(function() apply(x, 2, sort))), "4x"
  )
}
