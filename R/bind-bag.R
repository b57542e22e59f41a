# A forest on its own training rows, where each row is predicted by the trees that did not draw it.

# Switch a forest's reading to those trees, if that gives the predictions that the forest stored.
# This proves that the rows are its training rows, in order. Returns the `prediction` and the user's
# `rows` that the forest was trained on, or else `NULL`.
# * `trained`: those `rows`, if an earlier call has found them.
predict_out_of_bag <- function(fit, data, trained, threads) {
  caller <- fit$caller
  bag <- if (!is.null(fit$handle) && !is.null(caller$model$bag)) {
    caller$model$bag(caller$object, if (caller$output$name == "survival") caller$output$eval_time)
  }
  count <- NROW(bag$predictions)
  # A forest may have left out the same incomplete rows as were left out here.
  trained <- trained %||% if (count == data$row_count) seq_len(count) else data$rows
  if (is.null(bag$counts) || count != length(trained)) {
    return(NULL)
  }
  rows <- match(data$rows, trained)
  if (!cpp_native_leave_out(fit$handle, bag$counts, rows, threads)) {
    return(NULL)
  }
  predict <- function() cpp_native_predict(fit$handle, integer(), integer(), integer(), threads)
  ours <- predict()[seq_along(rows), , drop = FALSE]
  colnames(ours) <- colnames(fit$prediction)
  if (!matches_stored(ours, slice_rows(bag$predictions, rows))) {
    cpp_native_leave_out(fit$handle, NULL, integer(), threads)
    predict()
    return(NULL)
  }
  list(prediction = plain_predictions(ours, length(rows)), rows = trained)
}

# Whether our out-of-bag predictions are the stored ones. A stored label must have the most votes.
matches_stored <- function(ours, stored) {
  rows <- which(!is_unusable_row(ours))
  ours <- ours[rows, , drop = FALSE]
  stored <- slice_rows(stored, rows)
  if (is.character(stored)) {
    votes <- function(columns) ours[cbind(seq_along(rows), columns)]
    chosen <- match_labels(stored, sub("^\\.pred_", "", colnames(ours)))
    return(length(rows) > 0 && nearly_equal(votes(chosen), votes(max.col(ours, "first")), 1))
  }
  length(rows) > 0 && length(stored) == length(ours) && nearly_equal(ours, stored)
}

# Refuse out-of-bag rows that are not held out, because the trees drew other rows of their unit.
check_whole_units <- function(bound, units) {
  data <- bound$data
  # Small strata are units too, but only because of their shuffles.
  codes <- if (is.null(data$strata)) {
    units$codes[seq_along(data$rows)]
  } else {
    independent_units(replace(data, "strata", list(NULL)))$codes
  }
  if (units$kind != "rows" && !cpp_native_draws_whole(bound$fits[[1]]$handle, codes)) {
    stop_featsift("out_of_bag", c(
      "The forest drew its rows one by one, but they belong together: {units$label}.",
      x = "A tree that did not draw a row has seen others like it, so noise would look important.",
      i = "Hold them out together: give {.arg object} as {.code cross_fit(object, x, y)}, with the
           same {.arg subjects} or {.arg time_index}."
    ))
  }
}

# Say that a forest is scored on the rows that it has learnt, and show the calls that would work.
warn_training_rows <- function(bound) {
  caller <- bound$fits[[1]]$caller
  bag <- if (!is.null(caller$model$bag)) caller$model$bag(caller$object)
  frame <- user_frame()
  call <- rlang::frame_call(frame)
  user_env <- rlang::eval_bare(quote(parent.frame()), frame)
  call <- rlang::call_match(call, rlang::frame_fn(frame), dots_env = user_env)
  # Arguments that came as values, through do.call() or dots, are shown by their names.
  given <- Map(function(value, name) {
    is_code <- is.language(value) && !grepl("^[.][.][0-9]+$", deparse1(value))
    if (is_code || rlang::is_syntactic_literal(value)) value else as.name(name)
  }, as.list(call)[-1], names(call)[-1])
  verb <- if (is.function(call[[1]])) quote(permutation_importance) else call[[1]]
  is_input <- names(given) %in% c("object", "x", "y")
  given <- c(unname(given[is_input]), given[!is_input])
  is_fitted <- seq_along(given) <= sum(is_input) | names(given) %in% c("data", "subjects")
  text <- function(...) deparse1(rlang::call2(...))
  # nolint start: object_usage_linter. The message uses them.
  across <- text(verb, rlang::call2("cross_fit", !!!given[is_fitted]), !!!given[!is_fitted])
  refit <- if (is.call(or_else(stats::getCall(caller$object))) && !is.null(bag)) {
    kept <- str2lang(paste0("update(object, ", bag$argument, ")"))
    text(verb, replace(kept, 2, given[1]), !!!given[-1])
  }
  # nolint end
  warn_featsift("training_rows", c(
    "These are rows that the forest was trained on, where even noise looks important, so there are
     no intervals or p-values.",
    i = if (!is.null(bag$counts)) {
      "It is scored out of bag on all its training rows, in their order, by the native engine."
    } else if (!is.null(refit)) {
      "To score each row with the trees that did not draw it: {.code {refit}}"
    } else if (!is.null(bag)) {
      "To score each row with the trees that did not draw it, fit with {.code {bag$argument}}."
    },
    i = "To fit it again in folds: {.code {across}}"
  ))
}
