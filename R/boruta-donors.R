# Which row's values each row takes when the whole table is shuffled into shadows.

# Make the function that draws one table's donors. Returns `function(table, seed, round)`, which
# gives a donor for each row.
# * `units`: from `independent_units()`.
donor_sampler <- function(data, units, strata = data$strata) {
  strata <- strata %||% rep(1L, length(data$rows))
  switch(units$kind,
    blocks = block_shuffler(units$subjects, time_places(data), strata),
    subjects = subject_shuffler(units$subjects, data$time_index %||% data$rows, strata),
    stratum_shuffler(strata)
  )
}

# Blocks of time are laid end to end in a new order, and so keep each series' memory. Every stratum
# takes the same order.
block_shuffler <- function(blocks, places, strata) {
  slots <- order(order(strata, places))
  function(table, seed, round) {
    turn <- cpp_shadow_rows(max(blocks), seed, round, table)
    direction <- 1L - 2L * draw_reversals(max(blocks), table, seed, round)
    order(strata, turn[blocks], places * direction[blocks])[slots]
  }
}

# Each subject takes the rows of another, spread evenly over its own in order of time.
subject_shuffler <- function(subjects, time, strata) {
  sizes <- tabulate(subjects)
  by_subject <- order(subjects, time)
  before <- cumsum(sizes) - sizes
  shuffle <- stratum_shuffler(movable_subjects(strata, subjects, by_subject[before + 1L]))
  # How far through its subject each row is.
  share <- numeric(length(subjects))
  share[by_subject] <- (sequence(sizes) - 0.5) / rep(sizes, sizes)
  function(table, seed, round) {
    donor <- shuffle(table, seed, round)[subjects]
    is_reversed <- draw_reversals(length(sizes), table, seed, round)[subjects]
    by_subject[before[donor] + ceiling(abs(is_reversed - share) * sizes[donor])]
  }
}

# Which of `count` subjects or blocks run backwards: half of them. Otherwise a column that runs
# alike in all, such as time, would be its own shadow.
draw_reversals <- function(count, table, seed, round) {
  cpp_shadow_rows(count, seed, round, -table) %% 2L == 0L
}

# Positions are shuffled within their strata.
stratum_shuffler <- function(strata) {
  slots <- order(order(strata))
  is_single <- all(strata == strata[[1]])
  function(table, seed, round) {
    shuffled <- cpp_shadow_rows(length(strata), seed, round, table)
    if (is_single) shuffled else shuffled[order(strata[shuffled], method = "radix")][slots]
  }
}

# The stratum of each subject, refusing subjects that can't change places.
movable_subjects <- function(strata, subjects, first_rows) {
  own <- strata[first_rows]
  if (any(own[subjects] != strata)) {
    stop_featsift("argument", c(
      "Whole {.arg subjects} are moved within {.arg strata}, but some are in several strata.",
      i = "Leave out {.arg strata}, or use strata that each subject stays in, such as its site."
    ))
  }
  if (!anyDuplicated(own)) {
    stop_featsift("argument", c(
      "No two {.arg subjects} can change places, so the shadows would be the features themselves.",
      i = "There must be several subjects, and several in a stratum if you give {.arg strata}."
    ))
  }
  own
}
