# The sink that averages each position's prediction over the draws.

# A sink for `run_engine()`, whose `listed_sampler()` has a `scale`. A group's result says how far
# the predictions move `on_scale`. With `keeps_plain`, it also has how far they move as they are.
move_sink <- function(bound, sampler, groups) {
  baseline <- matrix(bound$baseline, bound$task$rows)
  on_scale <- to_scale(baseline, sampler$scale)
  # A group that the model does not use gets no draws.
  moves <- rep(list(list(on_scale = 0 * on_scale, plain = 0)), length(groups))
  on_draw <- function(group, draw, estimate) {
    dim(estimate) <- dim(baseline)
    add <- function(before, after, name) moves[[group]][[name]] + (after - before) / sampler$times
    moves[[group]] <<- list(
      on_scale = add(on_scale, to_scale(estimate, sampler$scale), "on_scale"),
      plain = if (sampler$keeps_plain) add(baseline, estimate, "plain")
    )
  }
  handle <- cpp_watched_sink_new(baseline, sampler, lists_of(sampler, groups))
  list(handle = handle, on_draw = on_draw, results = function() moves)
}
