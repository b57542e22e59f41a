# An engine's scores as estimates of importance. Returns a table with a row per group, metric and
# segment: the `group` by position, the `metric` and the segment `by` by name, the `baseline`, the
# matrices `permuted` and `changes` with a column per repeat, the `variance` and the `third` moment
# of the changes' mean, the number of independent `units` behind them, and the `weight` of the
# segment's rows.
importance_estimates <- function(scores, bound, sampler) {
  task <- bound$task
  rows <- seq_len(task$rows)
  segments <- if (is.null(sampler$segments)) list(rows) else unname(split(rows, sampler$segments))
  baselines <- vapply(segments, function(rows) {
    if (length(rows) == task$rows) {
      return(bound$score)
    }
    score_predictions(slice_task(task, rows), slice_cells(bound$baseline, task$rows, rows))
  }, numeric(length(task$metrics)))
  count <- ncol(scores)
  segment <- rep_len(seq_along(segments), count)
  metric <- rep_len(rep(seq_along(task$metrics), each = length(segments)), count)
  baseline <- baselines[metric + (segment - 1L) * length(task$metrics)]
  results <- nrow(scores) - 2
  shifts <- t(scores[seq_len(results), , drop = FALSE])
  permuted <- baseline + shifts
  direction <- vapply(task$metrics, `[[`, character(1), "direction", USE.NAMES = FALSE)[metric]
  # The slope of badness in the metric.
  sign <- ifelse(direction == "zero", sign(rowMeans(permuted)), 1 - 2 * (direction == "maximize"))
  changes <- shifts * sign + 0 * baseline
  changes[direction == "zero", ] <- (abs(permuted) - abs(baseline))[direction == "zero", ]
  units <- vapply(segments, function(rows) {
    if (is.null(sampler$units)) length(rows) else length(unique(sampler$units[rows]))
  }, integer(1))
  weights <- vapply(segments, function(rows) {
    if (is.null(task$weights)) length(rows) else sum(task$weights[rows])
  }, numeric(1))
  vctrs::new_data_frame(list(
    group = rep(seq_len(count / length(baselines)), each = length(baselines)),
    metric = names(task$metrics)[metric],
    by = if (is.null(sampler$segments)) segment else sort(unique(bound$data$by))[segment],
    baseline = baseline, permuted = permuted, changes = changes,
    variance = scores[results + 1, ], units = units[segment],
    # Independent rows are many enough for a symmetric interval.
    third = sign * scores[results + 2, ] * !is.null(sampler$units),
    blocks = unname(ifelse(is_builtin(task$metrics), Inf, jackknife_blocks))[metric],
    weight = weights[segment]
  ))
}
