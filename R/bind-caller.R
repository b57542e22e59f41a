# All that it takes to call a model on the rows of a data set. Returns a list of the `object`, its
# `model` from `as_sift_model()`, the features `x`, the `batch_size`, and `predict_fn` as given.
# `bind_model()` adds what it learns of the model: whether it `edits_data` in place, and whether it
# predicts `by_row`.
new_caller <- function(object, x, settings, threads = settings$threads) {
  model <- if (is.null(settings$predict_fn)) {
    as_sift_model(object, x = x, threads = threads)
  } else if (is_layer(x)) {
    stop_featsift("argument", "Give either {.arg predict_fn} or a {.arg layer}, not both.")
  } else {
    new_sift_model(settings$predict_fn)
  }
  if (is_inputs(x)) {
    # The native engine takes one table.
    model$read <- NULL
  }
  list(
    object = object, model = model, x = x, predict_fn = settings$predict_fn,
    batch_size = settings$batch_size %||% model$batch_size
  )
}

# Whether a model builds its shuffled batches itself.
shuffles_itself <- function(caller) {
  !is.null(caller$model$predict_shuffles)
}

# The model's `prediction` before any shuffle, and whether it `edits_data` that it is given.
# data.table's functions change a data frame in place, so the model's first call is on a copy.
predict_baseline <- function(caller) {
  x <- caller$x
  careful <- replace(caller, "edits_data", is.data.frame(x) || is_inputs(x))
  given <- x
  if (shuffles_itself(caller)) {
    run <- function() {
      caller$model$predict_shuffles(caller$object, x, integer(), list(), caller$batch_size)
    }
  } else if (nrow(x) > (caller$batch_size %||% Inf)) {
    prediction <- predict_mix(careful, new_mixer(x), seq_len(nrow(x)))
    return(list(prediction = prediction, edits_data = careful$edits_data))
  } else {
    given <- own_copy(model_data(x), careful)
    run <- function() caller$model$predict(caller$object, given)
  }
  prediction <- plain_predictions(call_model(run), nrow(x))
  list(prediction = prediction, edits_data = !is_intact(model_data(given), model_data(x)))
}

# Whether the tables that the model was given still equal the user's.
is_intact <- function(given, x) {
  if (rlang::is_bare_list(x)) {
    return(all(mapply(is_intact, given, x)))
  }
  # Comparing bits is several times quicker than comparing numbers.
  !is.data.frame(x) || identical(given, slice_columns(x, TRUE), num.eq = FALSE, single.NA = FALSE)
}

# Data for the model, which share nothing with the user's if the model edits them.
own_copy <- function(data, caller) {
  if (!isTRUE(caller$edits_data)) {
    return(data)
  }
  if (rlang::is_bare_list(data)) {
    return(lapply(data, own_copy, caller))
  }
  if (is.data.frame(data)) rebuild_frame(rlang::duplicate(.subset(data, TRUE)), data) else data
}

# Call the model, and say where it failed.
# * `run`: makes the call. A batch held in a variable here would count as kept, and could not be
#   reused.
call_model <- function(run, name = NULL) {
  withCallingHandlers(run(), error = function(cause) {
    if (inherits(cause, c("featsift_error", "featsift_not_native"))) {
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

# Predict rows of which some columns come from donors, in batches of at most `caller$batch_size`.
# * `columns`: the columns that move in each of several segments of equal size. A stack of several
#   must fit in one batch.
predict_mix <- function(caller, mix, rows, donors = rows, columns = list(integer()), name = NULL) {
  predict_places <- function(rows, donors) {
    sizes <- rep(length(rows) %/% length(columns), length(columns))
    predict_batch(caller, mix, rows, donors, sizes, columns, name)
  }
  if (length(rows) <= (caller$batch_size %||% Inf)) {
    return(predict_places(rows, donors))
  }
  bind_predictions(lapply(even_batches(length(rows), caller$batch_size), function(places) {
    predict_places(rows[places], donors[places])
  }))
}

# Predict one batch.
predict_batch <- function(caller, mix, rows, donors, sizes, columns, name) {
  run <- function() {
    caller$model$predict(caller$object, own_copy(mix(rows, donors, sizes, columns), caller))
  }
  plain_predictions(call_model(run, name), length(rows))
}

# The positions in each batch: even ones, as many models treat a last batch of one row differently.
# * `count`, `most`: the number of rows, and the most in one batch.
even_batches <- function(count, most) {
  batches <- ceiling(count / most)
  ends <- ceiling(count * as.double(0:batches) / batches)
  lapply(seq_len(batches), function(batch) seq.int(ends[[batch]] + 1, ends[[batch + 1]]))
}
