# Rows in time order: their memory, and the blocks of time that are nearly independent.

# With fewer blocks Student's t has almost no power, and more than thirty gain it almost nothing.
fewest_blocks <- 5L
most_blocks <- 30L

# These two come from `bench/time.R`. Shorter blocks let noise through, and longer ones cost finds.
# A memory of a fifteenth of the record is what best tells random walks from slow series.
memories_per_block <- 4
fewest_memories <- 15

# Each row's place in time, from 1. Rows with the same time share one. Subjects follow each other.
time_places <- function(data) {
  sorted <- order(data$subjects %||% integer(length(data$time_index)), data$time_index)
  is_new <- diff(data$time_index[sorted]) != 0
  if (!is.null(data$subjects)) {
    is_new <- is_new | diff(data$subjects[sorted]) != 0
  }
  replace(sorted, sorted, cumsum(c(1L, is_new)))
}

# Cut places in time into `count` unbroken stretches of about equal length.
# * `shift`: the share of all places by which the cuts move on. The last stretch then wraps round.
time_stretches <- function(places, count, shift = 0) {
  total <- max(places)
  as.integer((((places - 1 + floor(shift * total)) %% total) * count) %/% total) + 1L
}

# Cut time into as many blocks as the memory of some series allows. Returns the blocks' `codes`,
# their `count`, and a `caution` if too few are independent.
# * `series`: a matrix with a row per row in use.
time_blocks <- function(data, series) {
  places <- time_places(data)
  total <- max(places)
  means <- rowsum(apply(series, 2, clip_outliers), places) / tabulate(places)
  longest <- total / fewest_memories
  # Each segment may be a period of its own, and then needs its own blocks.
  most <- min(most_blocks * max(nlevels(data$by), 1), total)
  halvings <- max(log2(longest / (total / most / memories_per_block)), 1)
  spans <- unique(ceiling(longest / 2^seq(0, halvings, by = 0.25)))
  has_memory <- is_remembered(means, spans)
  memory <- max(spans[has_memory], 0)
  count <- min(max(total %/% (memories_per_block * memory), fewest_blocks), most)
  list(
    codes = time_stretches(places, count), count = count,
    caution = if (total < fewest_blocks) {
      c(
        paste("The rows have only", total, "distinct times, too few for a p-value."),
        paste("Give a finer `time_index`, or at least", fewest_blocks, "`subjects`.")
      )
    } else if (all(has_memory[spans >= longest / 2])) {
      c(
        "The outcome wanders, so too few stretches of time are independent for a p-value.",
        "Analyse the changes between rows, as from `diff()`, or use a longer record."
      )
    }
  )
}

# A few spikes would otherwise hide the memory of all other rows.
clip_outliers <- function(values) {
  values[!is.finite(values)] <- 0
  limits <- stats::quantile(values[spread_rows(length(values), 2000)], c(0.01, 0.99), names = FALSE)
  if (limits[[1]] < limits[[2]]) pmin(pmax(values, limits[[1]]), limits[[2]]) else values
}

# For each of `spans`, whether the means of neighbouring stretches of that many rows correlate in
# any column: by more than a quarter, and beyond chance. Means also show a slow drift under fast
# noise, and memory that skips the nearest rows, as a season's does.
is_remembered <- function(series, spans) {
  series <- sweep(series, 2, colMeans(series))
  sums <- rbind(0, apply(series, 2, cumsum))
  squares <- colMeans(series^2)
  vapply(spans, function(span) {
    starts <- spread_rows(max(nrow(sums) - 2 * span, 1), 500)
    sum_from <- function(rows) {
      sums[pmin(rows + span, nrow(sums)), , drop = FALSE] - sums[rows, , drop = FALSE]
    }
    first <- sum_from(starts)
    second <- sum_from(starts + span)
    # A regular cycle cancels in long stretches, and what is left of it is no memory.
    spread <- pmax(colMeans(first^2 + second^2) / 2, span * squares)
    # Bartlett's standard error for overlapping means of independent rows.
    chance <- stats::qnorm(0.997) * sqrt(span / nrow(series) / 2)
    any(colMeans(first * second) > max(chance, 1 / 4) * spread)
  }, logical(1))
}
