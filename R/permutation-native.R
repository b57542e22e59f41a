# The most work that `times = Inf` takes on, in predictions times trees or outputs.
native_exact_limit <- 5e10

#' Why the native engine cannot even try a job, or `NULL`
#' @inheritParams run_engine
#' @noRd
native_obstacle <- function(job) {
  if (!is.null(job$predict_fn)) {
    "`predict_fn` was given"
  } else if (is.null(job$adapter$read) || length(dim(job$x)) > 2) {
    paste0("there is no reader for a model of class <", class(job$object)[[1]], ">")
  }
}

#' The `job` and either its `scores` or the `reason` why the native engine has none
#' @inheritParams run_engine
#' @noRd
try_native <- function(job, engine, threads, progress) {
  native <- tryCatch(open_native(job, threads), featsift_not_native = conditionMessage)
  if (is.character(native)) {
    return(list(job = job, reason = native))
  }
  tryCatch(
    score_natively(native, threads, progress),
    # A linear sum cannot be updated once it is infinite, though its prediction may be finite.
    featsift_error_shuffled = function(error) {
      if (engine == "native") rlang::cnd_signal(error)
      list(job = native$job, reason = "a shuffle gave it values that are not finite")
    }
  )
}

#' Read a job's model and check the reading against the model itself
#'
#' Returns the `job`, with its task settled, and the `handle` of the model in C++. Whatever goes
#' wrong on the way is a `featsift_not_native` condition: the predict engine can still do the job,
#' or else gives the better message.
#' @inheritParams run_engine
#' @noRd
open_native <- function(job, threads) {
  read <- tryCatch(read_checked(job, threads), error = function(cause) {
    if (!is.null(cause$unusable)) {
      return(cause)
    }
    if (inherits(cause, c("featsift_not_native", "featsift_error"))) {
      rlang::cnd_signal(cause)
    }
    stop_not_native(sub("[.]?\n.*|[.]$", "", conditionMessage(cause)))
  })
  if (any(read$unusable)) {
    return(open_native(drop_unpredictable(job, read$unusable, threads), threads))
  }
  job <- settle_task(job, plain_predictions(read$prediction, nrow(job$x)))
  if (job$task$kind == "labels" || any(diff(job$task$columns) != 1)) {
    stop_not_native("the model's outputs do not line up with `y`")
  }
  list(job = job, handle = read$handle)
}

#' The `handle` of the model in C++, its `prediction` for every row, and the `unusable` rows
#' @inheritParams run_engine
#' @noRd
read_checked <- function(job, threads) {
  model <- job$adapter$read(job$object, job$x)
  groups <- design_groups(job$groups, model$design$sources, length(job$features))
  handle <- cpp_native_new(model, nrow(job$x), groups, threads)
  prediction <- cpp_native_predict(handle, integer(), integer(), integer(), threads)
  colnames(prediction) <- model$output$classes
  colnames(prediction) <- check_reading(job, handle, prediction, model$output$tolerance, threads)
  list(handle = handle, prediction = prediction, unusable = is_unusable_row(prediction))
}

#' The design columns that move with each group, from 0
#' @param groups (`list`) From `resolve_groups()`.
#' @param sources (`list`) From `native_design()`.
#' @param feature_count (`integer(1)`) The columns of `x`.
#' @noRd
design_groups <- function(groups, sources, feature_count) {
  source_of <- structure(
    unlist(sources, use.names = FALSE) %||% integer(),
    levels = as.character(seq_len(feature_count)), class = "factor"
  )
  fed <- split(rep(seq_along(sources), lengths(sources)), source_of)
  mixes <- any(lengths(sources) > 1)
  lapply(groups, function(members) {
    columns <- unique(unlist(fed[members], use.names = FALSE))
    if (mixes && !all(unlist(sources[columns]) %in% members)) {
      stop_not_native("the model computes a column from features that are shuffled apart")
    }
    columns - 1L
  })
}

#' Compare the native predictions with the model's own, and return the latter's column names
#' @inheritParams run_engine
#' @param handle (`externalptr`) From `cpp_native_new()`.
#' @param prediction (`matrix`) The native predictions for all rows.
#' @param tolerance (`numeric(1)`) From `native_output()`.
#' @noRd
check_reading <- function(job, handle, prediction, tolerance, threads) {
  probe <- probe_rows(job, is_unusable_row(prediction), cpp_native_describe(handle)$used)
  group_of <- rep(probe$groups, probe$sizes)
  ours <- cpp_native_predict(handle, probe$rows, probe$donors, group_of, threads)
  columns <- c(list(integer()), job$groups)[probe$groups + 1L]
  new_data <- new_mixer(job$x)(probe$rows, probe$donors, probe$sizes, columns)
  theirs <- as.matrix(plain_predictions(job$adapter$predict(job$object, new_data), nrow(ours)))
  names <- colnames(prediction) %||% colnames(theirs)
  is_known <- is.finite(ours)
  agree <- identical(dim(ours), dim(theirs)) && identical(names, colnames(theirs)) &&
    all(is_known == is.finite(theirs)) &&
    all(abs(ours - theirs)[is_known] <= tolerance * max(abs(ours[is_known]), 0))
  if (!agree) {
    stop_not_native("the model's own predictions differ from its trees or coefficients")
  }
  names
}

#' Rows on which to check a reading: some as they are, and some with one group shuffled
#' @inheritParams run_engine
#' @param unusable (`logical`) The rows whose native prediction is missing.
#' @param used (`logical`) The groups that the model uses, which are tried first.
#' @noRd
probe_rows <- function(job, unusable, used) {
  count <- nrow(job$x)
  # Models differ most in what they do with missing values.
  incomplete <- if (!is_sparse(job$x) && anyNA(job$x)) which(!vctrs::vec_detect_complete(job$x))
  some <- function(rows, most) rows[sample.int(length(rows), min(length(rows), most))]
  plain <- c(some(seq_len(count), 48), some(which(unusable), 8), some(incomplete, 16))
  groups <- some(which(used), 96)
  groups <- c(groups, some(which(!used), 96 - length(groups)))
  size <- 96L %/% length(groups)
  shuffled <- function() sample.int(count, size * length(groups), replace = TRUE)
  list(
    rows = c(plain, shuffled()), donors = c(plain, shuffled()), groups = c(0L, groups),
    sizes = c(length(plain), rep(size, length(groups)))
  )
}

#' The native engine
#' @param native (`list`) From `open_native()`.
#' @inheritParams run_engine
#' @noRd
score_natively <- function(native, threads, progress) {
  on.exit(cpp_native_free(native$handle))
  job <- native$job
  model <- cpp_native_describe(native$handle)
  groups <- job_groups(job, native_exact_limit / model$row_cost, model$used & !model$step)
  scores <- collect_scores(job, groups, function(scorer, on_draw) {
    cpp_native_score(native$handle, scorer, job$task$columns[[1]], on_draw, progress, threads)
  })
  list(job = job, scores = scores)
}
