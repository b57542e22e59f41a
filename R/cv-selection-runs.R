# Running a selector, and fitting a learner to its choice, in each resample.

# Select, fit and predict in some resamples. Gives for each the `chosen` positions among the usable
# features, and what `predict_held_out()` returns for the `selection` (`NULL` if it is empty) and
# for `all` features (or why that failed).
# * `jobs`: folds, each with its `number` and a `seed`.
run_resamples <- function(jobs, shared, threads, progress) {
  data <- shared$data
  features <- slice_columns(data$x, data$columns)
  run <- function(job) {
    result <- run_selector(shared$selector, features, data, job, threads)
    chosen <- chosen_positions(result, column_names(features), job$number)
    learner <- with_tuned_penalty(shared$learner, result)
    selection <- if (length(chosen) > 0) {
      blame_learner(
        predict_held_out(data, learner, data$columns[chosen], job, threads),
        job$number, length(chosen)
      )
    }
    # A learner that cannot take all features is a reason to select, not a fault.
    all <- tryCatch(
      predict_held_out(data, shared$learner, data$columns, job, threads),
      error = function(cause) if (is_time_limit(cause)) stop(cause) else conditionMessage(cause)
    )
    list(chosen = chosen, selection = selection, all = all)
  }
  lapply(seq_along(jobs), function(index) {
    progress((index - 1) / length(jobs))
    with_seed(jobs[[index]]$seed, run(jobs[[index]]))
  })
}

# What the selector returns for a resample's training rows.
run_selector <- function(selector, features, data, job, threads) {
  y <- outcome_of(data, job$training)
  if (!can_be_explained(y)) {
    return(character())
  }
  # A bootstrap's copies of one row must share a fold of the selector's too.
  subjects <- data$subjects[job$training] %||% if (anyDuplicated(job$training)) job$training
  given <- list(
    x = slice_rows(features, data$rows[job$training]), y = y, subjects = subjects,
    threads = threads
  )
  named <- rlang::set_names(intersect(c("subjects", "threads"), names(formals(selector))))
  arguments <- c("x", if (!identical(selector, select_variance)) "y", named)
  # The data go by name, so that an error's call does not print them.
  call <- rlang::call2("selector", !!!rlang::syms(arguments))
  withCallingHandlers(
    eval(call, given),
    error = function(cause) {
      stop_featsift("selector", "{.arg selector} failed in fold {job$number}.", parent = cause)
    },
    # Every fold would say the same, and the data set of all rows has spoken of the labels.
    featsift_message = function(message) {
      is_said <- job$number > 1 || inherits(message, "featsift_message_alike_labels")
      if (is_said) invokeRestart("muffleMessage")
    }
  )
}

# Whether some rows' outcome differs, as it may not in a fold that lacks a rare class.
can_be_explained <- function(y) {
  if (outcome_task(y) == "survival") any(unclass(y)[, 2] == 1) else any(y != y[[1]])
}

# The ascending positions of the columns that a selector chose.
chosen_positions <- function(result, names, number) {
  chosen <- if (is_ranked_result(result)) selected_features(result) else result %||% character()
  positions <- if (is.character(chosen)) {
    match(chosen, names)
  } else if (is.numeric(chosen)) {
    match(chosen, seq_along(names))
  }
  if (is.null(positions) || anyNA(positions)) {
    stop_featsift("selector", c(
      "{.arg selector} must return a selector's result, or names of the columns that it is given.",
      x = if (is.null(positions)) {
        "In fold {number} it returned {describe(result)}."
      } else {
        "In fold {number} it chose {.val {chosen[is.na(positions)]}}."
      }
    ))
  }
  which(seq_along(names) %in% positions)
}

# Give a ridge learner with no penalty the one that hybrid ranking chose. Rows that chose the
# features make those look too good, so a penalty tuned on them afresh would be too small.
with_tuned_penalty <- function(learner, result) {
  spec <- learner$spec
  tuned <- attr(result, "ridge")
  if (inherits(spec, "featsift_ridge") && identical(spec$standardize, tuned$standardize)) {
    learner$spec$penalty <- spec$penalty %||% tuned$penalty
  }
  learner
}
