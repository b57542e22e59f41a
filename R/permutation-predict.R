predict_limits <- list(
  # Small jobs are stacked into one call, up to both of these.
  stack_rows = 2^15, stack_cells = 2^21,
  # A larger array goes to the model in batches.
  array_cells = 2^22,
  kept_donors = 2^23,
  exact_predictions = 5e8
)

#' The predict engine
#' @inheritParams run_engine
#' @noRd
score_by_predicting <- function(job, threads, progress) {
  job$batch_size <- job$batch_size %||% job$adapter$batch_size
  repeat {
    prediction <- with_seed(job$model_seed, predict_baseline(job))
    unusable <- is_unusable_row(prediction)
    if (!any(unusable)) {
      break
    }
    job <- drop_unpredictable(job, unusable, threads)
  }
  job$gives_logits <- isTRUE(job$adapter$may_give_logits) && are_logits(prediction, job$y)
  job <- settle_task(job, if (job$gives_logits) from_logits(prediction) else prediction)
  job$by_row <- predicts_by_row(job)
  if (job$by_row && is.null(job$batch_size) && length(dim(job$x)) > 2) {
    job$batch_size <- max(predict_limits$array_cells %/% length(job$features), 1)
  }
  groups <- job_groups(job, predict_limits$exact_predictions)
  shared <- job[setdiff(names(job), c("adapter", "groups"))]
  shared$user_functions <- c(job$predict_fn, lapply(job$task$metrics, `[[`, "fn"), recursive = TRUE)
  scores <- map_jobs(groups, predict_groups, shared, threads, progress, job$adapter$packages)
  list(job = job, scores = scores)
}

#' The model's predictions before any shuffle
#' @inheritParams run_engine
#' @noRd
predict_baseline <- function(job) {
  # A data.table is copied, so that a predict function cannot change the user's.
  if (nrow(job$x) > (job$batch_size %||% Inf) || inherits(job$x, "data.table")) {
    return(predict_mix(job, new_mixer(job$x), seq_len(nrow(job$x))))
  }
  plain_predictions(call_model(job, function() job$x), nrow(job$x))
}

#' Call the model, and say where it failed
#' @inheritParams run_engine
#' @param make_data (`function()`) Returns what the model is given. Held in a variable here, a
#'   batch would count as kept, and could not be reused.
#' @param name (`NULL` or `character(1)`) The feature or group that is shuffled.
#' @noRd
call_model <- function(job, make_data, name = NULL) {
  withCallingHandlers(job$adapter$predict(job$object, make_data()), error = function(cause) {
    if (inherits(cause, "featsift_error")) {
      return()
    }
    stop_featsift("model", parent = cause, if (is.null(name)) {
      c(
        "The model could not predict {.arg x}.",
        i = "{.arg x} needs the columns that the model was trained on. For a model of an unusual
             class, give a {.arg predict_fn}."
      )
    } else {
      "The model failed after {.val {name}} was shuffled."
    })
  })
}

#' Predict rows of which some columns come from donors, in batches of at most `job$batch_size`
#' @inheritParams call_model
#' @param mix (`function`) From `new_mixer()`.
#' @param rows,donors (`integer`) One of each per prediction.
#' @param columns (`list`) The columns that move in each of several segments of equal size. A stack
#'   of several must fit in one batch.
#' @noRd
predict_mix <- function(job, mix, rows, donors = rows, columns = list(integer()), name = NULL) {
  predict_batch <- function(rows, donors) {
    sizes <- rep(length(rows) %/% length(columns), length(columns))
    prediction <- call_model(job, function() mix(rows, donors, sizes, columns), name)
    prediction <- plain_predictions(prediction, length(rows))
    if (isTRUE(job$gives_logits)) from_logits(prediction) else prediction
  }
  count <- ceiling(length(rows) / (job$batch_size %||% length(rows)))
  if (count == 1) {
    return(predict_batch(rows, donors))
  }
  # Even batches, because many models treat a last batch of one row differently.
  ends <- ceiling(length(rows) * as.double(0:count) / count)
  bind_predictions(lapply(seq_len(count), function(batch) {
    places <- seq(ends[[batch]] + 1, ends[[batch + 1]])
    predict_batch(rows[places], donors[places])
  }))
}

#' Whether a row's prediction does not depend on the rows beside it, so that jobs can be stacked
#'
#' A model whose predictions do not follow the rows at all is refused.
#' @inheritParams run_engine
#' @noRd
predicts_by_row <- function(job) {
  count <- nrow(job$x)
  baseline <- matrix(job$baseline, count)
  predict_rows <- function(rows) {
    tryCatch(
      suppressWarnings(with_seed(job$model_seed, conform_predictions(
        predict_mix(job, new_mixer(job$x), rows), job$task, length(rows)
      ))),
      error = function(cause) NA
    )
  }
  agrees <- function(found, rows) {
    isTRUE(all(abs(found - as.vector(baseline[rows, ])) <= 1e-6 * diff(range(baseline))))
  }
  # Some rows twice, out of order and mostly from one end, so that any summary of the batch moves.
  rows <- rev(unique(as.integer(seq(1, count, length.out = 24))))
  rows <- c(rows, rep(c(which.max(baseline[, 1]), rows[[1]]), c(6, 2)))
  if (agrees(as.vector(predict_rows(rows)), rows)) {
    return(TRUE)
  }
  rotated <- c(seq_len(count)[-1], 1L)
  found <- as.vector(predict_rows(rotated))
  if (agrees(found, seq_len(count)) && !agrees(found, rotated)) {
    stop_featsift("predictions", c(
      "The predictions do not follow the rows: the model ignores the data that it is given.",
      i = "Pass the second argument of {.arg predict_fn} on under the name that the model expects,
           such as {.arg newdata}, and check that its formula has no {.code data$column} terms."
    ))
  }
  FALSE
}

#' How many shuffles go to the model in one call
#' @inheritParams run_engine
#' @noRd
stack_size <- function(job) {
  cells <- if (is_sparse(job$x)) length(job$x@x) + 1 else nrow(job$x) * as.double(length(job$features))
  rows <- min(predict_limits$stack_rows, job$batch_size)
  if (job$by_row) max(min(rows %/% nrow(job$x), predict_limits$stack_cells %/% cells), 1) else 1
}

#' Score some groups by calling the model: the work of one process
#' @inheritParams collect_scores
#' @inheritParams run_engine
#' @noRd
predict_groups <- function(groups, job, threads, progress) {
  job$adapter <- job_adapter(job, threads)
  collect_scores(job, groups, function(scorer, on_draw) {
    run_stack <- stack_runner(job, groups, scorer, on_draw)
    draws <- cpp_scorer_draws(scorer)
    group_of <- rep(seq_along(groups), draws)
    draw_of <- sequence(draws)
    size <- stack_size(job)
    for (first in seq(1, length(group_of), by = size)) {
      stack <- seq(first, min(first + size - 1, length(group_of)))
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
  run_stack <- function(group_of, draw_of) {
    if (length(rows) != count * length(group_of)) {
      rows <<- rep(seq_len(count), length(group_of))
    }
    estimate <- withCallingHandlers(
      conform_predictions(predict_mix(
        job, mix, rows, donors_of(group_of, draw_of), columns[group_of],
        groups[[group_of[[1]]]]$name
      ), job$task, length(rows)),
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
  if (nrow(job$x) * as.double(job$times) > predict_limits$kept_donors) {
    return(read)
  }
  # A repeat is the same for every group, and allocating it anew costs as much as a cheap model.
  repeats <- lapply(seq_len(job$times), read, group_of = 1L)
  function(group_of, draw_of) {
    if (length(draw_of) == 1) repeats[[draw_of]] else unlist(repeats[draw_of])
  }
}
