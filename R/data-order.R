# The warning for rows that follow their previous rows, where the user has not said so.

# The chance that the outcome, or the features, pass as ordered when they are not. A table sorted by
# its outcome has only the features' test, and that keeps well below one false warning in a hundred.
order_level <- 0.003

# * `positions`: the rows in use that are looked at.
warn_if_ordered <- function(data, positions) {
  if (follows_previous_rows(data, positions)) {
    # Not `warn_featsift()`: many real tables get this, and its layout takes as long as a quick
    # call.
    text <- c(
      "The outcome and the features follow their previous rows, so the rows are not independent.",
      "Noise can then look important. For rows in time order, give `time_index`.",
      "For repeated rows of one person, machine or site, give `subjects`."
    )
    class <- c("featsift_warning_dependence", "featsift_warning")
    warning(warningCondition(paste(text, collapse = "\n"), class = class))
  }
}

# Whether the outcome and some feature are closer to their next row than to the one nine rows on.
# By then memory has begun to fade, while the slow drift that sorting gives has made no difference.
# Nine is no multiple of a common season. A sorted outcome passes, and a sorted feature is no
# evidence.
follows_previous_rows <- function(data, positions) {
  # In a short table, a few neighbours of one kind are enough to pass the test.
  if (length(positions) < 50) {
    return(FALSE)
  }
  starts <- spread_rows(length(positions) - 9L, 1000)
  look <- function(values, columns, rows) {
    order_signs(cpp_order_counts(
      number_tables(values), columns, rows[starts], rows[starts + 1L], rows[starts + 9L]
    ))
  }
  outcome <- look(data$y, seq_len(NCOL(data$y)), positions)
  (any(outcome$is_sorted) || is_beyond_chance(outcome$scores)) &&
    is_beyond_chance(look(data$x, data$columns, data$rows[positions])$scores)
}

# For each column whether it `is_sorted`, and else the standard score of a sign test. Three steps in
# four going one way count as sorted, which allows for counters and for sorting within classes. So
# do a few long runs, as from stacking sorted tables.
order_signs <- function(counts) {
  steps <- counts[, 3] + counts[, 4]
  scores <- (counts[, 1] - counts[, 2]) / sqrt(pmax(counts[, 1] + counts[, 2], 1))
  is_one_way <- pmin(counts[, 3], counts[, 4]) <= steps / 4
  is_sorted <- steps > 0 & (is_one_way | (steps < 20 & counts[, 1] > steps))
  list(is_sorted = is_sorted, scores = replace(scores, is_sorted, 0))
}

is_beyond_chance <- function(scores) {
  any(scores > stats::qnorm(order_level / length(scores), lower.tail = FALSE))
}
