#' The model's `prediction` before any shuffle, and whether it `edits_data` that it is given
#'
#' data.table's functions change a data frame in place, so the model's first call is on a copy.
#' @inheritParams run_engine
#' @noRd
predict_baseline <- function(job) {
  count <- nrow(job$x)
  job$edits_data <- is.data.frame(job$x)
  given <- job$x
  if (shuffles_itself(job)) {
    run <- function() {
      job$adapter$predict_shuffles(job$object, given, integer(), list(), job$batch_size)
    }
  } else if (count > (job$batch_size %||% Inf) || inherits(given, "data.table")) {
    prediction <- predict_mix(job, new_mixer(given), seq_len(count))
    return(list(prediction = prediction, edits_data = job$edits_data))
  } else {
    given <- own_copy(given, job)
    run <- function() job$adapter$predict(job$object, given)
  }
  prediction <- plain_predictions(call_model(run), count)
  # Comparing bits is several times quicker than comparing numbers.
  is_intact <- identical(given, job$x, num.eq = FALSE, single.NA = FALSE)
  list(prediction = prediction, edits_data = !is_intact)
}

#' Data for the model, which share nothing with the user's if the model edits them
#' @param data (any) Rows to predict. A data.table from `rebuild_frame()` is a copy already.
#' @inheritParams run_engine
#' @noRd
own_copy <- function(data, job) {
  if (isTRUE(job$edits_data) && !inherits(data, "data.table")) rlang::duplicate(data) else data
}

#' Call the model, and say where it failed
#' @param run (`function()`) Makes the call. A batch held in a variable here would count as kept,
#'   and could not be reused.
#' @param name (`NULL` or `character(1)`) The feature or group that is shuffled.
#' @noRd
call_model <- function(run, name = NULL) {
  withCallingHandlers(run(), error = function(cause) {
    if (inherits(cause, "featsift_error")) {
      return()
    }
    stop_featsift("model", parent = cause, if (is.null(name)) {
      c(
        "The model could not predict {.arg x}.",
        i = "{.arg x} needs the columns, types and levels that the model was trained on.",
        i = "For a model of an unusual class, give a {.arg predict_fn} of the model and new data."
      )
    } else {
      "The model failed after {.val {name}} was shuffled."
    })
  })
}

#' Predict rows of which some columns come from donors, in batches of at most `job$batch_size`
#' @inheritParams run_engine
#' @inheritParams call_model
#' @param mix (`function`) From `new_mixer()`.
#' @param rows,donors (`integer`) One of each per prediction.
#' @param columns (`list`) The columns that move in each of several segments of equal size. A stack
#'   of several must fit in one batch.
#' @noRd
predict_mix <- function(job, mix, rows, donors = rows, columns = list(integer()), name = NULL) {
  predict_batch <- function(rows, donors) {
    sizes <- rep(length(rows) %/% length(columns), length(columns))
    run <- function() {
      job$adapter$predict(job$object, own_copy(mix(rows, donors, sizes, columns), job))
    }
    plain_predictions(call_model(run, name), length(rows))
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
