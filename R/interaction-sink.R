# The sink that averages each position's prediction over the draws.

# A sink for `run_engine()`, whose `listed_sampler()` has a `scale`. A group's result says how far
# the predictions move as they are, which is `plain`, and `on_scale`. C++ sums the first, and R the
# second where it differs.
move_sink <- function(bound, sampler, groups) {
  baseline <- matrix(bound$baseline, bound$task$rows)
  on_scale <- to_scale(baseline, sampler$scale)
  has_link <- sampler$scale$link != "identity"
  # A group that the model does not use gets no draws.
  moves <- rep(list(0 * on_scale), length(groups))
  on_draw <- function(group, draw, estimate) {
    dim(estimate) <- dim(baseline)
    moves[[group]] <<- moves[[group]] + (
      to_scale(estimate, sampler$scale) - on_scale
    ) / sampler$times
  }
  handle <- cpp_sum_sink_new(baseline, sampler, lists_of(sampler, groups))
  results <- function() {
    lapply(seq_along(groups), function(group) {
      plain <- cpp_sum_sink_means(handle, group)
      list(plain = plain, on_scale = if (has_link) moves[[group]] else plain)
    })
  }
  list(handle = handle, on_draw = if (has_link) on_draw, results = results)
}
