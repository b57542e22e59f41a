# Turn any form of `folds` into a list of folds. Each has ascending `training` and `held_out`
# positions in `y`, and a `repeat_id`. Within one repeat no row is held out twice.
# * `repeats`: how often a count of folds is dealt. Given folds are used once.
resample_folds <- function(folds, data, repeats = 1) {
  repeats <- check_count(repeats, max = size_limits$repeats)
  if (is.numeric(folds) && length(folds) == 1) {
    return(deal_folds(folds, data, repeats))
  }
  from_rsample <- is_rsample(folds)
  splits <- if (from_rsample) rsample_splits(folds, data) else listed_splits(folds, data)
  position <- match(seq_len(data$row_count), data$rows)
  folds <- lapply(splits, lapply, function(rows) sort(position[rows]))
  is_empty <- lengths(lapply(folds, `[[`, "held_out")) == 0
  # A window may fall in a gap of the record, or on rows with no outcome.
  if (from_rsample && !all(is_empty)) {
    folds <- folds[!is_empty]
  }
  is_held <- logical(length(data$rows))
  repeat_id <- 1L
  for (number in seq_along(folds)) {
    held_out <- check_fold(folds[[number]], number, data)$held_out
    if (any(is_held[held_out])) {
      repeat_id <- repeat_id + 1L
      is_held[] <- FALSE
    }
    is_held[held_out] <- TRUE
    folds[[number]]$repeat_id <- repeat_id
  }
  folds
}

# Refuse a fold that is too small or not honest, and return it.
check_fold <- function(fold, number, data) {
  if (length(fold$held_out) < 1 || length(fold$training) < 2) {
    stop_featsift("folds", c(
      "Fold {number} of {.arg folds} trains on {length(fold$training)} row{?s} and holds out
       {length(fold$held_out)}.",
      i = "Each fold needs at least 2 and 1, counting only rows with an outcome."
    ))
  }
  if (any(fold$held_out %in% fold$training)) {
    stop_featsift("folds", "Fold {number} of {.arg folds} is validated on rows it trains on.")
  }
  if (!is.null(data$subjects) && !is_subjects_future(fold, data)) {
    stop_featsift("folds", c(
      "Fold {number} of {.arg folds} is validated on {.arg subjects} that it trains on.",
      i = "Give {.arg folds} as a count, or make them with {.fn rsample::group_vfold_cv}.",
      i = "Folds may share subjects only if they go forward in {.arg time_index}, as those of
           {.fn rsample::sliding_period} do."
    ))
  }
  fold
}

# Whether each held-out row comes after all training rows of its subject, if there are any.
is_subjects_future <- function(fold, data) {
  time <- data$time_index %||% numeric(length(data$subjects))
  training <- fold$training[order(time[fold$training])]
  latest <- replace(rep(-Inf, max(data$subjects)), data$subjects[training], time[training])
  all(time[fold$held_out] > latest[data$subjects[fold$held_out]])
}

# Make `folds` folds in each repeat. They hold whole subjects, or else unbroken stretches of time,
# or else rows with their copies.
deal_folds <- function(folds, data, repeats) {
  cases <- seq_len(NROW(data$y))
  count <- check_count(folds, min = 2, max = length(cases))
  check_limit(count * as.double(repeats), "repeats", "folds")
  # A few subjects in time are cut into stretches, as they are for intervals.
  is_timed <- !is.null(data$time_index) && max(data$subjects, 0) < min(count, fewest_blocks)
  units <- if (is_timed) time_places(data) else data$subjects %||% copy_codes(data) %||% cases
  if (count > max(units) && (is_timed || !is.null(data$subjects))) {
    stop_featsift("folds", c(
      "{count} {.arg folds} need as many {if (is_timed) 'distinct times' else 'subjects'}, but there
       {cli::qty(max(units))}{?is/are} {max(units)}.",
      i = "Use fewer folds, or check {.arg {if (is_timed) 'time_index' else 'subjects'}}."
    ))
  }
  count <- min(count, max(units))
  strata <- if (!is_timed) subject_strata(data$y, units)
  unlist(recursive = FALSE, lapply(seq_len(repeats), function(repeat_id) {
    dealt <- if (is_timed) {
      time_stretches(units, count, shift = (repeat_id - 1) / repeats / count)
    } else {
      deal_units(max(units), count, strata)[units]
    }
    lapply(seq_len(count), function(number) {
      is_held <- dealt == number
      fold <- list(training = cases[!is_held], held_out = cases[is_held], repeat_id = repeat_id)
      if (length(fold$training) < 2) check_fold(fold, number, NULL) else fold
    })
  }))
}

# The fold of each of `units` shuffled units, dealt class by class.
deal_units <- function(units, count, strata) {
  shuffled <- sample.int(units)
  if (!is.null(strata)) {
    shuffled <- shuffled[order(strata[shuffled])]
  }
  replace(shuffled, shuffled, rep_len(seq_len(count), units))
}

# Each subject's rarest class, or whether it had an event; `NULL` for other outcomes.
subject_strata <- function(y, subjects) {
  codes <- switch(outcome_task(y),
    classification = as.integer(y),
    survival = unclass(y)[, "status"],
    return(NULL)
  )
  # Classes go in order of appearance, so that the order of the levels changes nothing.
  codes <- match(codes, unique(codes))
  rarest_first <- order(tabulate(codes)[codes], codes)
  codes[rarest_first][match(seq_len(max(subjects)), subjects[rarest_first])]
}

# The user's rows in each split of a list of held-out rows.
listed_splits <- function(folds, data) {
  if (!rlang::is_bare_list(folds) || length(folds) == 0) {
    stop_argument(folds, "folds", "a count, a list of held-out row numbers or an rsample object")
  }
  count <- data$row_count
  splits <- lapply(seq_along(folds), function(number) {
    rows <- folds[[number]]
    if (!is_positions(rows, count) || anyDuplicated(as.vector(rows))) {
      stop_featsift(
        "folds", "Fold {number} of {.arg folds} must be distinct row numbers from 1 to {count}."
      )
    }
    list(training = seq_len(count)[-rows], held_out = as.integer(rows))
  })
  if (length(folds) > 1 && all(lengths(folds) > count / 2)) {
    stop_featsift("folds", c(
      "{.arg folds} lists held-out rows, but each fold has most of the rows, as training rows do.",
      i = "Give the other rows: {.code lapply(folds, function(rows) setdiff(1:{count}, rows))}.",
      i = "To train on so few rows, make the folds with {.fn rsample::mc_cv}."
    ))
  }
  splits
}

# Give each fold its `number` and a `seed`, so that it runs alike on any worker.
fold_jobs <- function(folds) {
  lapply(seq_along(folds), function(number) {
    c(folds[[number]], list(number = number, seed = portable_seed(draw_seed())))
  })
}
