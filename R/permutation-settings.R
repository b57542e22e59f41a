# Check the arguments that say how importance is measured, and draw the call's `seed`.
importance_settings <- function(data, groups, predict_fn, metrics, times, event, conf_level,
                                engine, batch_size, threads, eval_time) {
  if (!is.null(predict_fn) && !is.function(predict_fn)) {
    stop_argument(predict_fn, "predict_fn", "a function of the model and new data")
  }
  metrics <- as_metrics(metrics)
  eval_time <- check_eval_time(eval_time, data$y)
  if (outcome_task(data$y) == "survival") {
    metrics <- metrics %||% builtin_metrics[if (is.null(eval_time)) "concordance" else "brier"]
  }
  no_mean <- names(metrics)[!metrics_have(metrics, "loss")]
  if (!identical(times, Inf)) {
    times <- check_count(times, max = size_limits$repeats)
    check_limit(as.double(times) * length(groups), "shuffles", "times")
  } else if (length(no_mean) > 0) {
    stop_featsift("metric", c(
      "{.code times = Inf} needs a metric that is a mean over rows, which {.val {no_mean}}
       {?is/are} not known to be.",
      i = "Give a number of repeats, or use a metric such as {.val rmse} or {.val brier}."
    ))
  }
  list(
    predict_fn = predict_fn, metrics = metrics, times = times, event = event, eval_time = eval_time,
    conf_level = check_number(conf_level, 0, 1, open = TRUE),
    engine = check_choice(engine, c("auto", "native", "predict")),
    batch_size = check_count(batch_size, allow_null = TRUE), threads = resolve_threads(threads),
    seed = portable_seed(draw_seed())
  )
}
