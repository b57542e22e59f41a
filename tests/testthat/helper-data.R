# The large public data sets are not part of the package. FEATSIFT_DATA names their folder.
data_path <- function(...) {
  path <- file.path(Sys.getenv("FEATSIFT_DATA", "../../../shared/data"), ...)
  testthat::skip_if_not(file.exists(path), paste("the data folder has no", file.path(...)))
  path
}

read_data <- function(name) {
  utils::read.csv(data_path(paste0(name, ".csv.gz")), check.names = FALSE)
}

# `x` is an integer matrix with one image per row, pixels row by row; `y` is a factor.
read_mnist <- function(set = c("train", "t10k")) {
  set <- match.arg(set)
  read_idx <- function(file, rank) {
    connection <- gzfile(data_path("mnist", file), "rb")
    on.exit(close(connection))
    size <- readBin(connection, "integer", rank + 1, endian = "big")[-1]
    as.integer(readBin(connection, "raw", prod(size)))
  }
  list(
    x = matrix(read_idx(paste0(set, "-images-idx3-ubyte.gz"), 3), ncol = 784, byrow = TRUE),
    y = factor(read_idx(paste0(set, "-labels-idx1-ubyte.gz"), 1))
  )
}

# The rows and columns that a selector scores.
narrowed_data <- function(...) narrow_data(selector_data(...))

noise_matrix <- function(rows, columns) {
  matrix(stats::rnorm(rows * columns), rows, dimnames = list(NULL, paste0("x", seq_len(columns))))
}

# An autoregressive series of variance 1, whose neighbours have this correlation.
slow_series <- function(rows, correlation) {
  c(stats::arima.sim(list(ar = correlation), rows)) * sqrt(1 - correlation^2)
}
