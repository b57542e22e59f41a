# Every export through every interface, on five shapes of data that nothing was tuned on. Prints
# time, peak memory and the ratio to the best peer, worst first, then how the cost grows with ten
# times the input. Peak memory is read from Linux's /proc.
source("bench/common.R")
source("bench/permutation-peers.R")
source("bench/everything-cases.R")

# Rows and columns are drawn from a real table, with a little noise so that no two are equal.
resize <- function(x, classes, rows, columns) {
  picked <- sample(rep_len(sample(nrow(x)), rows))
  x <- scale(as.matrix(x))[picked, rep_len(seq_len(ncol(x)), columns + 1)]
  x <- x + rnorm(length(x), sd = 0.1)
  dimnames(x) <- list(NULL, paste0("x", 0:columns))
  many <- factor(as.integer(classes[picked]))
  list(
    x = x[, -1], regression = x[, 1], many = many, binary = factor(as.integer(many) %% 2),
    weights = runif(rows), strata = sample(20, rows, TRUE)
  )
}
utils::data("Satellite", package = "mlbench")
tall <- function(rows, columns = 30) resize(Satellite[1:36], Satellite$classes, rows, columns)
speech <- modeldata::pd_speech
speech_classes <- interaction(speech$class, speech[[2]] > median(speech[[2]]))
wide <- function(columns) resize(Filter(is.numeric, speech), speech_classes, 200, columns)
shapes <- list(
  tiny = function() tall(150, 4), tall = function() tall(3000),
  `tall x 10` = function() tall(30000),
  wide = function() wide(300), `wide x 10` = function() wide(3000)
)

quietly <- function(run) function() suppressMessages(suppressWarnings(run()))

measure <- function(cell) {
  run <- quietly(cell$ours)
  peak <- peak_memory(run, collect = FALSE)
  data.frame(
    seconds = time_call(run, budget = 0.3, most = 5, collect = FALSE), peak_mb = round(peak),
    peer_seconds = if (is.null(cell$peer)) NA else quietly(cell$peer)()
  )
}

results <- do.call(rbind, lapply(names(shapes), function(shape) {
  set.seed(1)
  cases <- everything_cases(shapes[[shape]]())
  cases <- cases[vapply(paste0(names(cases), ": ", shape), is_wanted, NA)]
  do.call(rbind, lapply(names(cases), function(case) {
    cell <- quietly(cases[[case]])()
    if (!is.null(cell)) cbind(case, shape, measure(cell))
  }))
}))
results$ratio <- results$peer_seconds / results$seconds
options(max.print = 1e5)
print(results[order(results$ratio), ], digits = 3, row.names = FALSE)

large <- results[grepl("x 10", results$shape), ]
large$shape <- sub(" x 10", "", large$shape)
growth <- merge(results[1:4], large[1:4], by = c("case", "shape"), suffixes = c("", "_x10"))
growth$growth <- growth$seconds_x10 / growth$seconds
cat("\nTen times the input\n")
print(utils::head(growth[order(-growth$growth), ], 25), digits = 3, row.names = FALSE)
