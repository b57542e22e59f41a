# The sink that averages each draw over the rows, which makes a curve of a group's listed donors.

# A quartile of this many rows has a standard error of 1.4% of their standard deviation, and more
# would only fill the memory.
most_band_rows <- 10000

# A sink for `run_engine()`. A group's result has the rows `estimate`, `low` and `high`, and a
# column for each output and donor, the donor varying fastest. Labels have an output for each class,
# and one more for any other.
curve_sink <- function(bound, sampler, groups) {
  task <- bound$task
  strata <- sampler$strata %||% rep(1L, sampler$table_rows)
  positions <- split(seq_len(task$rows), factor(strata[sampler$receivers], seq_len(max(strata))))
  handle <- cpp_curve_sink_new(
    matrix(bound$baseline, task$rows), sampler, lists_of(sampler, groups),
    as.double(sampler$weights[sampler$receivers]),
    lapply(positions, function(own) own[spread_rows(length(own), most_band_rows)]),
    if (task$kind == "labels") length(task$classes) + 1L else 0L
  )
  results <- function() {
    lapply(seq_along(groups), function(group) matrix(cpp_curve_points(handle, group), 3))
  }
  list(handle = handle, on_draw = NULL, results = results)
}
