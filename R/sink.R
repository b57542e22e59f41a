# Giving predictions to a sink: see `run_engine()`.

# What follows the changes in a column of scores: the fields of `Spread` in C++.
influence_blocks <- 20L
spread_fields <- c("variance", "third", "fourth", "row_variance", rep("block", influence_blocks))

# Let `fill(sink)` give a sink all its predictions, and return its results.
fill_sink <- function(sink, groups, fill) {
  on.exit(cpp_sink_free(sink$handle))
  fill(sink)
  failed <- cpp_sink_failed(sink$handle)
  if (failed > 0) {
    stop_shuffled_missing(groups[[failed]]$name)
  }
  sink$results()
}

# Make a `function(group_of, draw_of, estimate)` that gives a sink the stacked predictions of some
# draws.
# * `on_missing`, a `function(name)`: raises the error for a prediction that is not finite.
draw_adder <- function(bound, groups, sink, on_missing = stop_shuffled_missing) {
  rounding <- rounding_of(bound$baseline)
  function(group_of, draw_of, estimate) {
    failed <- cpp_sink_add(sink$handle, group_of, draw_of, estimate, rounding)
    if (failed > 0) {
      on_missing(groups[[group_of[[failed]]]]$name)
    }
    if (!is.null(sink$on_draw)) {
      dim(estimate) <- c(bound$task$rows, length(group_of), bound$task$width)
      for (at in seq_along(group_of)) sink$on_draw(group_of[[at]], draw_of[[at]], estimate[, at, ])
    }
  }
}

stop_shuffled_missing <- function(name) {
  stop_featsift("predictions", c(
    "Shuffling {.val {name}} gave a prediction that is missing or infinite.",
    i = "Group it with the features that it must agree with, or shuffle within {.arg strata}."
  ))
}
