# The part of a task that is particular to classification. Its `mapping` says which class each
# column was taken for, where no name did.
class_task <- function(y, prediction, present, event, model, is_coded) {
  event <- check_event(event, present)
  read <- prediction_classes(prediction, y, present, event, is_coded)
  classes <- union(read$classes, present)
  levels <- union(intersect(levels(y), classes), classes)
  has_probabilities <- read$kind != "labels" && are_probabilities(prediction)
  # One column of two is enough, and halves the work.
  is_pair <- read$kind == "probabilities" && length(classes) == 2 && has_probabilities &&
    all(abs(rowSums(prediction) - 1) < 1e-6)
  decision <- if (read$kind != "labels") model$decision
  if (!is.null(dimnames(decision)) && !is.null(colnames(prediction))) {
    decision <- decision[colnames(prediction), colnames(prediction)]
  }
  model_event <- if (length(levels) == 2) levels[stats::na.omit(match_labels(model$event, levels))]
  model_event <- if (length(model_event) == 1) model_event
  list(
    kind = if (is_pair) "second_class" else read$kind, classes = classes, levels = levels,
    columns = if (is_pair) 2L else seq_len(NCOL(prediction)),
    decision = decision, user_event = event, model_event = model_event,
    event_code = if (length(levels) == 2) match(c(event, model_event, levels[2])[1], classes) - 1,
    mapping = if (read$by_position && NCOL(prediction) > 1) read$classes,
    has_probabilities = has_probabilities, default = if (has_probabilities) "brier" else "accuracy"
  )
}

# Check `event`, and return it as one of the classes.
check_event <- function(event, present) {
  if (is.null(event)) {
    return(NULL)
  }
  if (length(present) != 2) {
    stop_featsift("event", "{.arg event} is for 2 classes, but {.arg y} has {length(present)}.")
  }
  position <- if (is.atomic(event) && length(event) == 1) match_labels(event, present) else NA
  if (is.na(position)) {
    stop_argument(event, "event", paste(dQuote(present, FALSE), collapse = " or "))
  }
  present[[position]]
}

# The `kind` of predictions, the `classes` that they speak of, and whether those were matched
# `by_position`.
prediction_classes <- function(prediction, y, present, event, is_coded) {
  if (NCOL(prediction) > 1) {
    return(column_classes(prediction, y, present, event, is_coded))
  }
  is_score <- is.numeric(prediction) && length(present) == 2 &&
    (all(prediction >= 0 & prediction <= 1) || any(prediction != round(prediction)))
  if (is_score) {
    name <- sub("^\\.pred_", "", colnames(prediction))
    named <- present[present %in% name]
    second <- if (length(named) == 1) named else event %||% present[[2]]
    classes <- c(setdiff(present, second), second)
    return(list(kind = "second_class", classes = classes, by_position = length(named) == 0))
  }
  distinct <- unique(prediction)
  labels <- as.character(distinct)
  check_labels_match(labels, match_labels(distinct, levels(y)), present, is.numeric(prediction))
  extra <- labels[is.na(match_labels(distinct, present))]
  list(kind = "labels", classes = c(present, extra), by_position = FALSE)
}

# As `prediction_classes()`, for a matrix with a column per class.
column_classes <- function(prediction, y, present, event, is_coded) {
  width <- ncol(prediction)
  codes <- class_codes(width)
  names <- colnames(prediction)
  if (!all(present %in% names)) {
    names <- sub("^\\.pred_", "", names)
  }
  # Names such as 0, 1, 2 or V1, V2 do not name classes, unless the outcome has the same codes.
  is_placeholder <- identical(names, codes) || all(grepl("^([VX]|\\.\\.\\.)[0-9]+$|^$", names))
  if (is_placeholder && (is_coded || length(names) > 0) && length(present) < width) {
    return(coded_classes(prediction, y, present))
  }
  positions <- match_labels(names, levels(y))
  is_outcome_coded <- all(present %in% c(codes, "FALSE", "TRUE"))
  by_position <- !all(present %in% levels(y)[positions]) &&
    (is_placeholder || (is_outcome_coded && all(is.na(positions))))
  if (by_position && width %in% c(nlevels(y), length(present))) {
    classes <- if (width == length(present)) present else levels(y)
    if (width == 2 && !is.null(event)) {
      classes <- c(setdiff(classes, event), event)
    }
    return(list(kind = "probabilities", classes = classes, by_position = TRUE))
  }
  if (length(names) == 0 || anyDuplicated(names)) {
    stop_unmatched_columns(width, present)
  }
  check_labels_match(names, positions, present, FALSE, levels(y)[positions])
  classes <- ifelse(is.na(positions), names, levels(y)[positions])
  list(kind = "probabilities", classes = classes, by_position = FALSE)
}

# As `column_classes()`, for columns with no names of their own, of which `y` lacks some classes.
coded_classes <- function(prediction, y, present) {
  width <- ncol(prediction)
  from_0 <- class_codes(width)
  from_1 <- as.character(seq_len(width))
  classes <- if (nlevels(y) == width && !setequal(levels(y), from_0)) {
    levels(y)
  } else if (all(present %in% from_0)) {
    from_0
  } else if (all(present %in% from_1)) {
    from_1
  }
  hits <- function(classes) sum(classes[max.col(prediction, "first")] == y)
  # If `y` has neither 0 nor the last code, it may count from 0 or from 1. Models count from 0,
  # which is accepted only if it also fits better.
  is_in_doubt <- identical(classes, from_0) && !"0" %in% levels(y) && hits(from_1) >= hits(from_0)
  if (is.null(classes) || is_in_doubt) {
    stop_unmatched_columns(width, present)
  }
  list(kind = "probabilities", classes = classes, by_position = !identical(classes, from_0))
}

stop_unmatched_columns <- function(width, present) {
  stop_featsift("predictions", c(
    "The predictions have {width} unnamed columns, but {.arg y} has {length(present)} classes:
     {.val {utils::head(present, 10)}}.",
    i = "Make {.arg y} a factor with one level per column, in the model's order, or name each
         column after its class."
  ))
}

# Refuse predicted classes that are spelt differently from the outcome's. Either side alone may have
# a class more, as happens when a rare class misses a split.
# * `matched`: the outcome's classes that the model is known to predict.
check_labels_match <- function(labels, positions, present, is_numeric, matched = NULL) {
  strays <- labels[is.na(positions)]
  if (length(strays) == 0) {
    return(invisible())
  }
  covers_outcome <- if (is.null(matched)) {
    sum(!is.na(positions)) >= length(present)
  } else {
    all(present %in% matched)
  }
  if (!covers_outcome || (is_numeric && any(grepl(".", strays, fixed = TRUE)))) {
    stop_featsift("predictions", c(
      "The model predicts {.val {utils::head(strays, 5)}}, which {.arg y} does not have.",
      i = "The classes of {.arg y} include {.val {utils::head(present, 5)}}.",
      i = "Return labels or probability columns with those names.",
      i = "For regression make {.arg y} numeric, and give no {.arg event} and no metric of classes."
    ))
  }
}
