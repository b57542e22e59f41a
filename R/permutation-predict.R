predict_limits <- list(
  # Small jobs are stacked into one call, up to both of these. Wide ones may take more cells, until
  # their stack is high enough to make up for the fixed cost of a call.
  stack_rows = 2^15, stack_cells = 2^21, wide_stack_cells = 2^23, wide_stack = 16,
  # Where the adapter builds the batches itself, only the predictions are stacked.
  stack_predictions = 2^22,
  # A larger array goes to the model in batches.
  array_cells = 2^22,
  kept_donors = 2^23,
  exact_predictions = 5e8
)

#' The predict engine; run it from `job$model_seed`
#' @inheritParams run_engine
#' @noRd
score_by_predicting <- function(job, threads, progress) {
  job$batch_size <- job$batch_size %||% job$adapter$batch_size
  baseline <- predict_baseline(job)
  job$edits_data <- baseline$edits_data
  prediction <- baseline$prediction
  again <- function(job) with_seed(job$model_seed, score_by_predicting(job, threads, progress))
  unusable <- is_unusable_row(prediction)
  if (any(unusable)) {
    return(again(drop_unpredictable(job, unusable, threads)))
  }
  revised <- if (!is.null(job$adapter$revise)) job$adapter$revise(prediction, job$y)
  if (!is.null(revised)) {
    return(again(replace(job, "adapter", list(revised))))
  }
  job <- settle_task(job, prediction)
  job$by_row <- predicts_by_row(job)
  check_rows_apart(job)
  if (job$by_row && is.null(job$batch_size) && length(dim(job$x)) > 2) {
    job$batch_size <- max(predict_limits$array_cells %/% length(job$features), 1)
  }
  groups <- job_groups(job, predict_limits$exact_predictions)
  shared <- job
  shared$groups <- NULL
  shared$on_arrival <- arrived_job
  shared$user_functions <- c(job$predict_fn, lapply(job$task$metrics, `[[`, "fn"), recursive = TRUE)
  scores <- map_jobs(groups, predict_groups, shared, threads, progress, job$adapter$packages)
  list(job = job, scores = scores)
}

#' Whether the job's adapter builds the shuffled batches itself
#' @inheritParams run_engine
#' @noRd
shuffles_itself <- function(job) {
  !isFALSE(job$by_row) && is.array(job$x) && !is.null(job$adapter$predict_shuffles)
}

#' How many shuffles go to the model in one call
#' @inheritParams run_engine
#' @noRd
stack_size <- function(job) {
  if (shuffles_itself(job)) {
    return(max(predict_limits$stack_predictions %/% length(job$baseline), 1))
  }
  cells <- if (is_sparse(job$x)) length(job$x@x) + 1 else prod(dim(job$x))
  rows <- min(predict_limits$stack_rows, job$batch_size)
  wide <- min(predict_limits$wide_stack, predict_limits$wide_stack_cells %/% cells)
  most <- max(predict_limits$stack_cells %/% cells, wide)
  if (job$by_row) max(min(rows %/% nrow(job$x), most), 1) else 1
}

#' Score some groups by calling the model: the work of one process
#' @inheritParams collect_scores
#' @inheritParams run_engine
#' @noRd
predict_groups <- function(groups, job, threads, progress) {
  collect_scores(job, groups, function(scorer, on_draw) {
    run_stack <- stack_runner(job, groups, scorer, on_draw)
    draws <- cpp_scorer_draws(scorer)
    group_of <- rep(seq_along(groups), draws)
    draw_of <- sequence(draws)
    size <- stack_size(job)
    for (first in seq.int(1, length(group_of), by = size)) {
      stack <- seq.int(first, min(first + size - 1, length(group_of)))
      if (job$by_row) {
        run_stack(group_of[stack], draw_of[stack])
      } else {
        # The model may be random. Each group gets the same streams, wherever it runs.
        seed <- portable_seed(job$seed + draw_of[[first]], job$model_seed$kinds)
        with_seed(seed, run_stack(group_of[stack], draw_of[stack]))
      }
      progress(max(stack) / length(group_of))
    }
  })
}

#' Make a `function(group_of, draw_of)` that predicts and scores some shuffles in one call
#' @inheritParams collect_scores
#' @param scorer (`externalptr`) From `cpp_scorer_new()`.
#' @param on_draw (`NULL` or `function`) See `collect_scores()`.
#' @noRd
stack_runner <- function(job, groups, scorer, on_draw) {
  count <- nrow(job$x)
  mix <- new_mixer(job$x)
  columns <- lapply(groups, `[[`, "columns")
  rounding <- 16 * .Machine$double.eps * max(abs(job$baseline))
  donors_of <- donor_reader(job, scorer)
  rows <- NULL
  predict_stack <- function(group_of, donors) {
    name <- groups[[group_of[[1]]]]$name
    if (shuffles_itself(job)) {
      return(call_model(name = name, function() {
        job$adapter$predict_shuffles(job$object, job$x, donors, columns[group_of], job$batch_size)
      }))
    }
    if (length(rows) != length(donors)) {
      rows <<- rep(seq_len(count), length(group_of))
    }
    predict_mix(job, mix, rows, donors, columns[group_of], name)
  }
  run_stack <- function(group_of, draw_of) {
    donors <- donors_of(group_of, draw_of)
    estimate <- withCallingHandlers(
      conform_predictions(predict_stack(group_of, donors), job$task, length(donors)),
      # One of the stack's groups is at fault: alone, it fails under its own name.
      featsift_error_model = function(cause) {
        if (any(group_of != group_of[[1]])) Map(run_stack, group_of, draw_of)
      }
    )
    failed <- cpp_scorer_add(scorer, group_of, draw_of, estimate, job$baseline, rounding)
    if (failed > 0) {
      stop_shuffled_missing(groups[[group_of[[failed]]]]$name)
    }
    if (!is.null(on_draw)) {
      dim(estimate) <- c(count, length(group_of), job$task$width)
      for (job_index in seq_along(group_of)) {
        on_draw(group_of[[job_index]], draw_of[[job_index]], estimate[, job_index, ])
      }
    }
  }
  run_stack
}

#' Make a `function(group_of, draw_of)` that gives each row's donor in some shuffles
#' @inheritParams stack_runner
#' @noRd
donor_reader <- function(job, scorer) {
  read <- function(group_of, draw_of) cpp_scorer_donors(scorer, group_of, draw_of)
  if (stack_size(job) > 1 || nrow(job$x) * as.double(job$times) > predict_limits$kept_donors) {
    return(read)
  }
  # A repeat is the same for every group, and allocating it anew costs as much as a cheap model.
  repeats <- lapply(seq_len(job$times), read, group_of = 1L)
  function(group_of, draw_of) repeats[[draw_of]]
}
