# The facts about a bound model that a result keeps, all plain values.
describe_run <- function(bound) {
  task <- bound$task
  data <- bound$data
  scores <- rbind(
    model = bound$score, constant = constant_scores(task),
    perfect = if (!is.null(data$whole)) perfect_scores(task)
  )
  colnames(scores) <- names(task$metrics)
  # Of the built-in metrics only one has a positive class.
  has_event <- function(metric) is.null(metric$summary) || metric$summary == "pr_auc"
  with_event <- Filter(has_event, task$metrics)
  with_event <- if (length(with_event) > 0) with_event else task$metrics[1]
  list(
    task = task_label(task), events = unique(unlist(lapply(with_event, metric_event, task))),
    mapping = task$mapping, response = bound$response, note = bound$caller$model$note,
    eval_time = task$eval_time, reason = bound$reason, scores = scores, rows = task$rows,
    measures = vapply(task$metrics, describe_measure, character(1)),
    subjects = if (!is.null(data$subjects)) max(data$subjects),
    strata = if (!is.null(data$strata)) max(data$strata),
    is_training = is.null(data$whole) && is_training_rows(bound)
  )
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

# The lines printed above an importance table.
importance_header <- function(about, settings) {
  line <- function(values, ...) if (length(values) > 0) paste0(..., toString(values, 200))
  numbers <- function(values) sprintf("%.4g", values)
  scores <- about$scores
  is_refitted <- identical(about$method, "drop")
  c(
    Task = about$task,
    Event = line(about$events),
    Columns = line(about$mapping, "taken in order as "),
    Outcome = line(about$response),
    Output = about$note,
    Times = line(numbers(about$eval_time)),
    Score = toString(paste0(
      colnames(scores), " ", numbers(scores[1, ]), " (constant guess ", numbers(scores[2, ]), ")"
    )),
    Method = if (is_refitted) "refitted without each feature",
    Given = if (!is.null(settings$conditioning)) {
      line(settings$conditioning$given) %||% "all other features"
    },
    Engine = if (!is_refitted) line(about$reason, "predict, because ") %||% "native",
    Rows = toString(c(
      format_count(about$rows),
      if (about$is_training) "training rows",
      if (!is.null(about$subjects)) paste("in", format_count(about$subjects), "subjects"),
      if (is.null(about$subjects) && !about$is_training) "taken as independent",
      if (!is.null(about$strata)) paste("in", format_count(about$strata), "strata"),
      if (!is.null(about$folds)) paste("held out in", format_count(about$folds), "folds")
    )),
    Repeats = if (is.infinite(settings$times)) {
      "exact, over all pairs of rows"
    } else if (!is_refitted) {
      format_count(settings$times)
    }
  )
}
