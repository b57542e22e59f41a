# Build the result of `feature_effects()`.
# * `traced`: from `trace_curves()`.
# * `outputs`: from `effect_outputs()`.
# * `is_ranked`: whether to put the tallest curve first, and leave out the flat ones.
effects_result <- function(traced, bound, outputs, is_ranked) {
  by <- bound$data$by %||% factor(rep(NA, nrow(bound$x)))
  if (is_ranked) {
    heights <- vapply(traced, curve_height, numeric(1), by)
    traced <- traced[order(-heights)[seq_len(max(sum(heights > 0), 1))]]
  }
  # A table of all features' points, or of their marks.
  places <- function(rows, values) {
    rows <- lapply(unname(traced), `[[`, rows)
    values <- lapply(unname(traced), function(own) value_columns(own[[values]]))
    vctrs::new_data_frame(list(
      feature = rep(names(traced), lengths(rows)), value = unlist(lapply(values, `[[`, "value")),
      level = unlist(lapply(values, `[[`, "level")), by = by[unlist(rows)]
    ))
  }
  points <- places("points", "point_values")
  sizes <- lengths(lapply(unname(traced), `[[`, "points"))
  repeats <- rep(sizes, each = length(outputs$names))
  firsts <- rep(cumsum(sizes) - sizes + 1L, each = length(outputs$names))
  points <- vctrs::vec_slice(points, sequence(repeats, firsts))
  output <- rep(rep_len(seq_along(outputs$names), length(repeats)), repeats)
  curves <- do.call(cbind, lapply(traced, `[[`, "curves"))
  columns <- c(
    points[c("feature", "value", "level")],
    list(class = outputs$names[output], by = points$by),
    list(estimate = curves[1, ], low = curves[2, ], high = curves[3, ])
  )
  # A segment may have no row that is held out.
  is_shown <- !is.na(columns$estimate) & points$by %in% by[bound$receivers]
  if (bound$task$kind == "labels") {
    is_other <- output == length(outputs$names)
    is_shown <- is_shown & (!is_other | any(columns$estimate[is_other & is_shown] > 0))
  }
  types <- lapply(traced, function(own) vctrs::vec_ptype(plain_values(own$point_values)))
  new_result(
    lapply(columns, `[`, is_shown), "featsift_effects", effects_header(bound, outputs),
    engine = if (is.null(bound$reason)) "native" else "predict", axis = outputs$axis,
    event = outputs$event, is_share = outputs$is_share, marks = places("marks", "mark_values"),
    calendars = Filter(is_calendar, types)
  )
}

# The most that one of a feature's curves rises or falls, or its band is wide.
curve_height <- function(traced, by) {
  curves <- traced$curves
  output <- (seq_len(ncol(curves)) - 1L) %/% length(traced$points)
  segment <- if (nlevels(by) > 1) as.integer(by[traced$points]) else 0L
  spans <- lapply(split(curves[1, ], output * (nlevels(by) + 1L) + segment), range)
  max(vapply(spans, diff, numeric(1)), curves[3, ] - curves[2, ], 0, na.rm = TRUE)
}

effects_header <- function(bound, outputs) {
  about <- list(
    rows = sum(tabulate(bound$receivers) > 0), held_out = bound$held_out, folds = length(bound$fits)
  )
  c(
    Estimate = outputs$axis, Output = bound$fits[[1]]$caller$model$note,
    # It does not matter to a curve whether the model has seen the rows.
    Rows = if (about$held_out == "new") format_count(about$rows) else rows_line(about),
    Engine = engine_line(bound$reason)
  )
}

# What a bound model predicts: the `names` of its outputs, the words for an `axis`, the `event` of
# two classes, and whether it `is_share`, from 0 to 1.
effect_outputs <- function(bound, event, eval_time) {
  task <- bound$task
  model <- bound$fits[[1]]$caller$model
  y <- bound$data$y
  names <- sub("^\\.pred_", "", task$given_names)
  if (length(names) == 0 || task$width == 1) {
    names <- if (task$width > 1) as.character(seq_len(task$width)) else NA_character_
  }
  is_probability <- are_probabilities(bound$baseline) && (
    isTRUE(model$task %in% c("classification", "multilabel")) || is.factor(y) ||
      (task$width > 1 && sums_to_one(bound$baseline, task$rows))
  )
  axis <- if (!is.null(eval_time)) {
    check_survival_chances(bound, eval_time)
    names <- if (task$width > 1) paste("time", signif(eval_time, 6)) else NA_character_
    paste0("Mean chance of surviving", if (task$width == 1) paste(" to time", signif(eval_time, 6)))
  } else if (task$kind == "labels") {
    names <- c(as.character(task$classes), "(other)")
    "Share of predicted labels"
  } else if (identical(model$task, "survival") || inherits(y, "Surv")) {
    "Mean predicted risk"
  } else if (is_probability) {
    "Mean predicted probability"
  } else if (!is.null(bound$response)) {
    paste("Mean predicted", bound$response)
  } else {
    "Mean prediction"
  }
  classes <- if (task$kind == "labels") as.character(task$classes) else if (is_probability) names
  if (length(classes) == 2 && !identical(model$task, "multilabel")) {
    event <- check_event(event, classes) %||% intersect(c(model$event, classes[[2]]), classes)[[1]]
  } else if (!is.null(event)) {
    stop_featsift("event", "{.arg event} is for a model that predicts each of 2 classes.")
  }
  is_share <- is_probability || task$kind == "labels" || !is.null(eval_time)
  list(names = names, axis = axis, event = event, is_share = is_share)
}

check_survival_chances <- function(bound, eval_time) {
  declared <- bound$fits[[1]]$caller$model$task %||% "survival"
  fits <- bound$task$width == length(eval_time) && are_probabilities(bound$baseline)
  if (declared != "survival" || !fits) {
    stop_featsift("argument", c(
      "With {.arg eval_time}, the model must predict the chance of surviving each of those times.",
      i = "Leave it out, or give a {.arg predict_fn} that returns one column of chances per time."
    ))
  }
}

#' @export
print.featsift_effects <- function(x, ...) {
  whole <- x
  for (name in intersect(c("value", "level", "class", "by"), names(x))) {
    if (all(is.na(x[[name]]))) x[[name]] <- NULL
  }
  NextMethod()
  invisible(whole)
}
