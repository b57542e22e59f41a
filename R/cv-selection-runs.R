# Running a selector, and fitting a learner to its choice, in each resample.

# Select, fit and predict in one resample. Gives the `chosen` positions among the usable features,
# and what `predict_fold()` returns for the `selection` and for `all` features (or why that failed).
run_resample <- function(job, shared, threads) {
  data <- shared$data
  features <- slice_columns(data$x, data$columns)
  result <- run_selector(shared$selector, features, data, job, threads)
  chosen <- chosen_positions(result, column_names(features), job$number)
  # Each fit starts from the fold's seed, as it would in any other verb.
  predict <- function(learner, columns) {
    with_seed(job$seed, predict_fold(data, learner, job, columns, list(threads = threads)))
  }
  # A learner that cannot take all features is a reason to select, not a fault.
  all <- tryCatch(predict(shared$learner, data$columns), error = function(cause) {
    if (is_time_limit(cause)) stop(cause) else conditionMessage(cause$parent %||% cause)
  })
  selection <- predict(with_tuned_penalty(shared$learner, result), data$columns[chosen])
  list(chosen = chosen, selection = selection, all = all)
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
