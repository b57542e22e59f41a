# Metrics that R computes have no formula for a row's influence. So the units are dealt into blocks,
# and each block is dropped in turn, both as receivers and as donors.

# The draws of a small data set are stacked up to this many rows, which spares calls.
jackknife_stack_rows <- 4096

# Score the metrics that R computes, as the scorer in C++ does for the others. Returns `add(group,
# draw, estimate)`, and `results()`, which lays them out as `scoring_sink()`.
jackknife_scorer <- function(task, baseline, sampler, scorer, count) {
  units <- sampler$units %||% seq_len(sampler$table_rows)
  blocks <- min(influence_blocks, max(units))
  block_of <- cpp_deal_blocks(max(units))[units]
  segments <- sampler$segments %||% rep(1L, task$rows)
  times <- sampler$times
  depth <- stack_depth(task, baseline)
  # For each repeat and then each dropped block, by segment, metric and group.
  changes <- array(0, c(times + blocks, max(segments), length(task$metrics), count))
  rounding <- rounding_of(baseline)
  waiting <- vector("list", count)
  unshuffled <- list()

  flush <- function(group, draws) {
    donors <- lapply(draws, cpp_sink_donors, handle = scorer, groups = group, credited = TRUE)
    weights <- unlist(lapply(donors, cpp_scorer_weights, handle = scorer, group = group))
    rows <- rep(seq_len(task$rows), length(draws))
    stack <- slice_task(task, rows)
    stack$weights <- if (length(weights) > 0) weights else stack$weights
    pairs <- list(
      draw = rep(seq_along(draws), each = task$rows), segment = segments[rows],
      receiver = block_of[sampler$receivers[rows]], donor = block_of[unlist(donors)]
    )
    key <- rlang::hash(donors)
    unshuffled[[key]] <<- unshuffled[[key]] %||%
      score_stack(stack, slice_cells(baseline, task$rows, rows), pairs, blocks)
    estimate <- do.call(rbind, waiting[[group]])
    change <- score_stack(stack, estimate, pairs, blocks) - unshuffled[[key]]
    places <- c(draws, times + seq_len(blocks))
    shares <- rep(c(1, length(draws) / times), c(length(draws), blocks))
    changes[places, , , group] <<- c(changes[places, , , group]) + shares * change
  }

  add <- function(group, draw, estimate) {
    waiting[[group]] <<- c(waiting[[group]], list(matrix(estimate, task$rows)))
    if (draw %% depth == 0 || draw == times) {
      is_same <- function(values) all(abs(values - baseline) <= rounding)
      if (!all(vapply(waiting[[group]], is_same, logical(1)))) {
        flush(group, draw - rev(seq_along(waiting[[group]])) + 1)
      }
      waiting[group] <<- list(NULL)
    }
  }

  results <- function() {
    values <- matrix(changes, times + blocks)
    dropped <- values[times + seq_len(blocks), , drop = FALSE]
    influence <- sqrt((blocks - 1) / blocks) * (rep(colMeans(dropped), each = blocks) - dropped)
    rbind(
      values[seq_len(times), , drop = FALSE], colSums(influence^2), colSums(influence^3),
      colSums(influence^4), NA, influence, matrix(0, influence_blocks - blocks, ncol(values))
    )
  }
  list(add = add, results = results)
}

# How many draws are stacked: one, unless the metrics stay the same when every row is repeated.
stack_depth <- function(task, baseline) {
  depth <- jackknife_stack_rows %/% task$rows
  twice <- rep(seq_len(task$rows), 2)
  is_kept <- depth > 1 && isTRUE(all.equal(
    try_scores(task, baseline),
    try_scores(slice_task(task, twice), slice_cells(baseline, task$rows, twice)),
    tolerance = 0.01
  ))
  if (is_kept) depth else 1
}

# The metrics on each draw of a stack and then without each block, by segment and metric.
# * `pairs`: for each row of the stack its `draw`, its `segment`, and the blocks of its `receiver`
#   and its `donor`.
score_stack <- function(task, estimate, pairs, blocks) {
  scorers <- lapply(task$metrics, row_scorer, task, estimate)
  score <- function(rows, guard = function(value, otherwise) value) {
    if (length(rows) == 0) {
      return(rep(NA_real_, length(scorers)))
    }
    vapply(scorers, function(scorer) guard(scorer(rows), NA_real_), numeric(1))
  }
  by_segment <- lapply(seq_len(max(pairs$segment)), function(segment) {
    rows <- which(pairs$segment == segment)
    draws <- pairs$draw[rows]
    c(
      lapply(seq_len(max(pairs$draw)), function(draw) score(rows[draws == draw])),
      # What is left without a block may defeat a metric.
      suppressWarnings(lapply(seq_len(blocks), function(block) {
        score(cpp_pairs_outside(rows, pairs$receiver, pairs$donor, block), or_else)
      }))
    )
  })
  c(t(matrix(unlist(by_segment), length(scorers))))
}
