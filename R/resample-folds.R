# Turn any form of `folds` into a list of folds. Each has ascending `training` and `held_out`
# positions in `y`, and a `repeat_id`. Within one repeat no row is held out twice.
# * `repeats`: how often a count of folds is dealt. Given folds are used once.
resample_folds <- function(folds, data, repeats = 1) {
  repeats <- check_count(repeats, max = size_limits$repeats)
  if (is.numeric(folds) && length(folds) == 1) {
    return(deal_folds(folds, data, repeats))
  }
  splits <- if (is_rsample(folds)) rsample_splits(folds, data) else listed_splits(folds, data)
  position <- match(seq_len(data$row_count), data$rows)
  folds <- lapply(splits, lapply, function(rows) sort(position[rows]))
  is_held <- logical(length(data$rows))
  repeat_id <- 1L
  for (number in seq_along(folds)) {
    held_out <- check_fold(folds[[number]], number, data$subjects)$held_out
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
check_fold <- function(fold, number, subjects) {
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
  if (any(subjects[fold$held_out] %in% subjects[fold$training])) {
    stop_featsift("folds", c(
      "Fold {number} of {.arg folds} is validated on {.arg subjects} that it trains on.",
      i = "Give {.arg folds} as a count, or make them with {.fn rsample::group_vfold_cv}."
    ))
  }
  fold
}

# Deal shuffled subjects, or else rows, into folds, class by class.
deal_folds <- function(folds, data, repeats) {
  cases <- seq_len(NROW(data$y))
  subjects <- data$subjects %||% cases
  units <- max(subjects)
  count <- check_count(folds, min = 2, max = length(cases))
  if (count > units) {
    stop_featsift("folds", c(
      "{count} {.arg folds} need as many {.arg subjects}, but there {?is/are} {units}.",
      i = "Use fewer folds, or check {.arg subjects}."
    ))
  }
  check_limit(count * as.double(repeats), "repeats", "folds")
  strata <- subject_strata(data$y, data$subjects)
  unlist(recursive = FALSE, lapply(seq_len(repeats), function(repeat_id) {
    shuffled <- sample.int(units)
    if (!is.null(strata)) {
      shuffled <- shuffled[order(strata[shuffled])]
    }
    dealt <- integer(units)
    dealt[shuffled] <- rep_len(seq_len(count), units)
    dealt <- dealt[subjects]
    lapply(seq_len(count), function(number) {
      is_held <- dealt == number
      fold <- list(training = cases[!is_held], held_out = cases[is_held], repeat_id = repeat_id)
      if (length(fold$training) < 2) check_fold(fold, number, NULL) else fold
    })
  }))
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
  if (is.null(subjects)) {
    return(codes)
  }
  rarest_first <- order(tabulate(codes)[codes], codes)
  codes[rarest_first][match(seq_len(max(subjects)), subjects[rarest_first])]
}

# The user's rows in each split of a list of held-out rows.
listed_splits <- function(folds, data) {
  if (!rlang::is_bare_list(folds) || length(folds) == 0) {
    stop_argument(folds, "folds", "a count, a list of held-out row numbers or an rsample object")
  }
  count <- data$row_count
  lapply(seq_along(folds), function(number) {
    rows <- folds[[number]]
    if (!is_positions(rows, count) || anyDuplicated(as.vector(rows))) {
      stop_featsift(
        "folds", "Fold {number} of {.arg folds} must be distinct row numbers from 1 to {count}."
      )
    }
    list(training = seq_len(count)[-rows], held_out = as.integer(rows))
  })
}

# Give each fold its `number` and a `seed`, so that it runs alike on any worker.
fold_jobs <- function(folds) {
  lapply(seq_along(folds), function(number) {
    c(folds[[number]], list(number = number, seed = portable_seed(draw_seed())))
  })
}
