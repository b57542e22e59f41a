# Draw the one seed from which a call derives all its random streams.
draw_seed <- function() {
  sum(floor(stats::runif(2) * 2^26) * c(2^26, 1))
}

# A seed for `with_seed()`: it carries the generator's kind, which a worker may have set otherwise.
portable_seed <- function(seed, kinds = RNGkind()) {
  list(full = seed, kinds = kinds)
}

# Run the user's code from a fixed seed and put R's generator back, so that a random model gives the
# same result on any worker.
with_seed <- function(seed, code) {
  kinds <- seed$kinds
  withr::with_seed(seed$full %% .Machine$integer.max, code, kinds[[1]], kinds[[2]], kinds[[3]])
}
