# The part of a task that is particular to survival times.
survival_task <- function(prediction, eval_time) {
  columns <- seq_len(NCOL(prediction))
  if (is.null(eval_time) && is.numeric(prediction)) {
    return(list(kind = "risk", columns = columns, default = "concordance"))
  }
  if (length(columns) != length(eval_time) || !are_probabilities(prediction)) {
    stop_featsift("predictions", c(
      "The predictions, {describe(prediction)}, do not fit the survival times in {.arg y}.",
      i = "Return a risk, higher for earlier events. With {.arg eval_time}, return the probability
           of surviving each of those times instead, in one column each."
    ))
  }
  list(
    kind = "numbers", columns = columns, eval_time = eval_time, has_probabilities = TRUE,
    default = "brier"
  )
}

# `censoring_weights()` within each segment, which may be followed for longer than the others.
segment_weights <- function(y, eval_time, weights, segments, whole) {
  if (is.null(segments)) {
    return(censoring_weights(y, eval_time, whole %||% list(y = y, weights = weights)))
  }
  cells <- matrix(0, NROW(y), length(eval_time))
  for (rows in split(seq_len(NROW(y)), segments)) {
    own <- list(y = slice_rows(y, rows), weights = weights[rows])
    cells[rows, ] <- censoring_weights(own$y, eval_time, own)
  }
  as.vector(cells)
}

# For each time and row, one over the chance of being followed long enough to know its state then. A
# row that was censored before the time gets 0. The chance is Kaplan and Meier's estimate, in which
# an event comes before a censoring at the same time.
censoring_weights <- function(y, eval_time, whole) {
  table <- life_table(whole$y, whole$weights)
  hazard <- ifelse(table$censored > 0, table$censored / (table$at_risk - table$events), 0)
  followed <- c(1, cumprod(1 - hazard))
  times <- unclass(y)
  of_event <- times[, 2] / followed[match(times[, 1], table$time)]
  as.vector(vapply(eval_time, function(time) {
    ifelse(times[, 1] > time, 1 / followed[findInterval(time, table$time) + 1], of_event)
  }, numeric(nrow(times))))
}

# Check the times at which survival is scored, and return them.
check_eval_time <- function(eval_time, y) {
  if (is.null(eval_time)) {
    return(NULL)
  }
  if (!is.null(y) && outcome_task(y) != "survival") {
    stop_featsift("argument", "{.arg eval_time} needs a right-censored {.fn Surv} as {.arg y}.")
  }
  is_times <- rlang::is_bare_numeric(eval_time) && length(eval_time) > 0
  if (!is_times || !isTRUE(all(eval_time >= 0)) || anyDuplicated(eval_time)) {
    stop_argument(eval_time, "eval_time", "distinct times from 0")
  }
  check_limit(length(eval_time), "classes", "eval_time")
  if (is.null(y)) {
    return(as.double(eval_time))
  }
  last <- max(unclass(y)[, 1])
  if (any(eval_time >= last)) {
    stop_featsift("argument", c(
      "{.arg eval_time} has {max(eval_time)}, but follow-up ends at {last}.",
      i = "Choose times at which some rows are still followed, in the units of {.arg y}."
    ))
  }
  # An event that is later only by rounding has happened by then.
  times <- unclass(y)[, 1]
  latest <- function(time) max(time, times[times <= time * (1 + 1e-12)])
  vapply(unname(eval_time), latest, numeric(1))
}
