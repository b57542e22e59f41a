# The facts about a bound model that a result keeps, all plain values.
# * `score`: the metrics on all rows.
describe_run <- function(bound, sampler, score, is_refitted = FALSE) {
  task <- bound$task
  data <- bound$data
  scores <- rbind(model = score, constant = constant_scores(task, bound$guesses))
  colnames(scores) <- names(task$metrics)
  # Of the built-in metrics only one has a positive class.
  has_event <- function(metric) is.null(metric$summary) || metric$summary == "pr_auc"
  with_event <- Filter(has_event, task$metrics)
  with_event <- if (length(with_event) > 0) with_event else task$metrics[1]
  is_training <- bound$held_out == "new" && is_training_rows(bound)
  list(
    task = task_label(task), events = unique(unlist(lapply(with_event, metric_event, task))),
    mapping = task$mapping, response = bound$response, note = bound$fits[[1]]$caller$model$note,
    eval_time = task$eval_time, reason = bound$reason, scores = scores,
    measures = vapply(task$metrics, describe_measure, character(1)),
    rows = sum(tabulate(bound$receivers) > 0), units = sampler$label, caution = sampler$caution,
    strata = if (!is.null(data$strata)) max(data$strata),
    held_out = if (is_training) "training" else bound$held_out,
    folds = length(bound$fits), is_refitted = is_refitted,
    reference_rows = if (!is.null(bound$reference)) length(bound$reference$rows),
    rows_key = rows_key(bound, sampler)
  )
}

# A fingerprint of the rows, from some of their outcomes and units. Results that share it are
# paired.
rows_key <- function(bound, sampler) {
  positions <- row_positions(bound)
  rows <- which(positions > 0)
  some <- rows[spread_rows(length(rows), 1000)]
  y <- slice_rows(bound$task$y, positions[some])
  values <- if (is.factor(y)) match(y, unique(y)) else signif(c(unclass(y)), 8)
  rlang::hash(as.double(c(length(rows), values, sampler$units[some])))
}

# What a task is, in a few words.
task_label <- function(task) {
  if (!is.null(task$classes)) {
    paste0("classification, ", length(task$levels), " classes")
  } else if (inherits(task$y, "Surv")) {
    "survival"
  } else if (task$default == "brier") {
    paste0("classification, ", task$width, " labels")
  } else {
    paste0("regression", if (task$width > 1) paste0(", ", task$width, " outputs"))
  }
}

header_line <- function(values, ...) {
  if (length(values) > 0) paste0(..., toString(values, 200))
}

# The lines that say what a model predicts, how well, and for which rows.
model_header <- function(about) {
  numbers <- function(values) sprintf("%.4g", values)
  scores <- about$scores
  guesses <- ifelse(is.na(scores[2, ]), "", paste0(" (constant guess ", numbers(scores[2, ]), ")"))
  c(
    Task = about$task,
    Event = header_line(about$events),
    Columns = header_line(about$mapping, "taken in order as "),
    Outcome = header_line(about$response),
    Output = about$note,
    Times = header_line(numbers(about$eval_time)),
    Score = toString(paste0(colnames(scores), " ", numbers(scores[1, ]), guesses)),
    Rows = rows_line(about)
  )
}

rows_line <- function(about) {
  toString(c(
    format_count(about$rows), if (about$held_out != "training") about$units,
    if (!is.null(about$strata)) paste("in", format_count(about$strata), "strata"),
    switch(about$held_out,
      new = "assumed new to the model",
      training = "training rows",
      fitted = "on which every subset is fitted",
      bag = "out of bag",
      folds = cli::pluralize("held out in {about$folds} fold{?s}")
    )
  ))
}

engine_line <- function(reason) {
  header_line(reason, "predict, because ") %||% "native"
}

# The lines printed above an importance table.
# * `caution`: why some rows have no p-value.
importance_header <- function(about, settings, caution) {
  c(
    model_header(about),
    Donors = header_line(about$reference_rows, "reference rows: "),
    Method = about$method %||% if (about$is_refitted) "refitted without each feature",
    Given = if (!is.null(settings$conditioning)) {
      header_line(settings$conditioning$given) %||% "all other features"
    },
    Engine = if (!about$is_refitted) engine_line(about$reason),
    Repeats = about$repeats %||% if (is.infinite(settings$times)) {
      "exact, over all pairs of rows"
    } else if (!about$is_refitted) {
      format_count(settings$times)
    },
    Caution = if (length(caution) > 0) paste(c("No p-value.", caution), collapse = " ")
  )
}
