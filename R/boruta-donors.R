# Which row's values each row takes when the whole table is shuffled into shadows.

# Make the function that draws one table's donors. Returns `function(table, seed, round)`, which
# gives a donor for each row.
donor_sampler <- function(rows, strata, subjects) {
  if (is.null(subjects)) {
    return(stratum_shuffler(strata %||% rep(1L, rows)))
  }
  sizes <- tabulate(subjects)
  by_subject <- order(subjects)
  before <- cumsum(sizes) - sizes
  shuffle <- stratum_shuffler(movable_subjects(strata, subjects, by_subject[before + 1L]))
  # How far through its subject each row is.
  share <- numeric(rows)
  share[by_subject] <- (sequence(sizes) - 0.5) / rep(sizes, sizes)
  function(table, seed, round) {
    donor <- shuffle(table, seed, round)[subjects]
    # Otherwise a column that runs alike in all subjects, such as time, would be its own shadow.
    is_reversed <- cpp_shadow_rows(length(sizes), seed, round, -table)[subjects] %% 2L == 0L
    by_subject[before[donor] + ceiling(abs(is_reversed - share) * sizes[donor])]
  }
}

# Make a `function(table, seed, round)` that shuffles positions within their strata.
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
  strata <- strata %||% rep(1L, length(subjects))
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
