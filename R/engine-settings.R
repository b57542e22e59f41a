# Check the arguments that say how importance is measured, and draw the call's `seed`.
# * `strata`, `subjects`, `time_index`: as the user gave them, since names also serve `reference`.
importance_settings <- function(data, groups, predict_fn = NULL, metrics = NULL, times = 1,
                                event = NULL, eval_time = NULL, conf_level = 0.95, engine = "auto",
                                batch_size = NULL, threads = NULL, conditional = FALSE,
                                reference = NULL, strata = NULL, subjects = NULL, time_index = NULL,
                                seed = portable_seed(draw_seed())) {
  if (!is.null(predict_fn) && !is.function(predict_fn)) {
    stop_argument(predict_fn, "predict_fn", "a function of the model and new data")
  }
  metrics <- as_metrics(metrics)
  eval_time <- check_eval_time(eval_time, data$y)
  if (inherits(data$y, "Surv") && outcome_task(data$y) == "survival") {
    metrics <- metrics %||% builtin_metrics[if (is.null(eval_time)) "concordance" else "brier"]
  }
  if (!is.null(reference) && !isFALSE(conditional)) {
    stop_featsift("argument", c(
      "{.arg conditional} takes each row's values from its neighbours, not from {.arg reference}.",
      i = "Use one or the other."
    ))
  }
  settings <- list(
    predict_fn = predict_fn, metrics = metrics, times = check_times(times, metrics, groups),
    event = event, eval_time = eval_time, conf_level = check_number(conf_level, 0, 1, open = TRUE),
    engine = check_choice(engine, c("auto", "native", "predict")),
    batch_size = check_count(batch_size, allow_null = TRUE), threads = resolve_threads(threads),
    reference = reference_data(reference, data, subjects = subjects, time_index = time_index),
    has_reference = !is.null(reference), strata_names = if (names_columns(strata, data$x)) strata,
    # A model that fails on rows unlike the reference is a finding.
    checks_predictions = is.null(reference) && !is.null(data$y), seed = seed, conditioning = NULL,
    is_scored = TRUE
  )
  conditioning <- fit_conditioning(conditional, with_donor_strata(data, settings), groups, settings)
  replace(settings, "conditioning", list(conditioning))
}

check_times <- function(times, metrics, groups) {
  if (!identical(times, Inf)) {
    times <- check_count(times, max = size_limits$repeats)
    check_limit(as.double(times) * length(groups), "shuffles", "times")
    return(times)
  }
  check_row_means(
    metrics, "{.code times = Inf}",
    "Give a number of repeats, or use a metric such as {.val rmse} or {.val brier}."
  )
  times
}

# Refuse metrics that are no mean over rows.
# * `what`, `remedy`: who needs one, and what to do, both as templates for cli.
check_row_means <- function(metrics, what, remedy) {
  no_mean <- names(metrics)[!metrics_have(metrics, "loss")]
  if (length(no_mean) > 0) {
    problem <- "needs a metric that is a mean over rows, which {.val {no_mean}} {?is/are} not known
                to be."
    stop_featsift("metric", c(paste(what, problem), i = remedy))
  }
}
