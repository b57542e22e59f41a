# The warning for rows that follow their previous rows, where the user has not said so.

# The chance that the outcome, or the features, pass as ordered when they are not. A table sorted by
# its outcome has only the features' test, and that keeps well below one false warning in a hundred.
order_level <- 0.003

# * `positions`: the rows in use that are looked at.
warn_if_ordered <- function(data, positions) {
  if (follows_previous_rows(data, positions)) {
    warn_featsift("dependence", c(
      "The outcome and the features follow their previous rows, so the rows are not independent.
       Noise can then look important.",
      i = "For rows in time order, give {.arg time_index}. For repeated rows of one person, machine
           or site, give {.arg subjects}."
    ))
  }
}

# Whether the outcome and some feature are closer to their next row than to a farther one.
#
# Sorting by one column gives everything that is related to it a slow drift. So if any column is
# sorted, the farther row is only three rows on, where a drift has not yet made a difference but
# memory has begun to fade. A sorted column is itself no evidence.
follows_previous_rows <- function(data, positions) {
  count <- length(positions)
  # In a short table, a few neighbours of one kind are enough to pass the test.
  if (count < 50) {
    return(FALSE)
  }
  starts <- spread_rows(count - 3L, 1000)
  look <- function(tables, columns, rows, lag) {
    far <- (starts + lag - 1L) %% count + 1L
    order_signs(cpp_order_counts(tables, columns, rows[starts], rows[starts + 1L], rows[far]))
  }
  outcome <- number_tables(data$y)
  look_at_outcome <- function(lag) look(outcome, seq_len(NCOL(data$y)), positions, lag)
  own <- look_at_outcome(count %/% 2L)
  if (!any(own$is_sorted) && !is_beyond_chance(own$scores)) {
    return(FALSE)
  }
  tables <- number_tables(data$x)
  look_at_table <- function(lag) look(tables, seq_along(data$names), data$rows[positions], lag)
  if (!any(own$is_sorted)) {
    table <- look_at_table(count %/% 2L)
    if (is.null(data$strata) && !any(table$is_sorted)) {
      return(is_beyond_chance(table$scores[data$columns]))
    }
  }
  (any(own$is_sorted) || is_beyond_chance(look_at_outcome(3L)$scores)) &&
    is_beyond_chance(look_at_table(3L)$scores[data$columns])
}

# For each column whether it `is_sorted`, and else the standard score of a sign test. Three steps in
# four going one way count as sorted, which allows for counters and for sorting within classes. So
# do a few long runs, as from stacking sorted tables.
order_signs <- function(counts) {
  steps <- counts[, 3] + counts[, 4]
  scores <- (counts[, 1] - counts[, 2]) / sqrt(pmax(counts[, 1] + counts[, 2], 1))
  is_one_way <- pmin(counts[, 3], counts[, 4]) <= steps / 4
  is_sorted <- steps > 0 & (is_one_way | (steps < 10 & counts[, 1] > 2 * steps))
  list(is_sorted = is_sorted, scores = replace(scores, is_sorted, 0))
}

is_beyond_chance <- function(scores) {
  any(scores > stats::qnorm(order_level / length(scores), lower.tail = FALSE))
}
