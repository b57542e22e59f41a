# Predicting less. A row whose donor has the same value needs no prediction, and a pair of a row and
# a value needs only one across all repeats.
pair_limits <- list(
  # How many rows show whether values repeat.
  sample = 300,
  # Such batches are built anew, where whole shuffles share their work, so the gain must be clear.
  share = 0.8,
  # The fewest rows saved that make up for the further calls.
  saved = 4000,
  # At these seconds per cell, building them may cost more than a quick model. So from `built` cells
  # in all, the model is timed on `timed` cells.
  build = 2e-9, built = 1e7, timed = 2^18,
  # The most cells of rows by shuffles that are held at once.
  cells = 2^22
)

# Which groups repeat their values so often that predicting only distinct pairs pays.
has_few_pairs <- function(bound, sampler, groups) {
  caller <- bound$caller
  if (!caller$by_row || shuffles_itself(caller)) {
    return(logical(length(groups)))
  }
  rows <- spread_rows(bound$task$rows, pair_limits$sample)
  sample <- slice_rows(caller$x, rows)
  costs <- vapply(groups, function(group) {
    # A value that the sample has once may be as rare as any.
    counts <- tabulate(twin_rows(sample, group$columns, NULL))
    shares <- counts[counts > 1] / length(rows)
    times <- if (is.finite(sampler$times)) sampler$times else sum(counts > 0)
    of_common <- sum((1 - shares) * (1 - (1 - shares)^times))
    c(whole = times, pairs = (1 - sum(shares)) * times + of_common)
  }, numeric(2))
  gains <- costs["pairs", ] < pair_limits$share * costs["whole", ]
  saved <- bound$task$rows * sum(costs["whole", gains] - costs["pairs", gains])
  built <- bound$task$rows * sum(costs["pairs", gains])
  pays <- saved > pair_limits$saved && outweighs_building(caller, saved, built)
  # Such batches may lack some values, which must then not be coded anew.
  unname(gains) & (pays && isTRUE(agrees_alone(bound)))
}

# Whether the predictions that are spared take longer than building the others' rows. Either way
# gives the same result.
# * `saved`, `built`: the rows that are spared, and those that are built.
outweighs_building <- function(caller, saved, built) {
  width <- stored_cells(caller$x) / nrow(caller$x)
  if (built * width < pair_limits$built) {
    return(TRUE)
  }
  count <- min(max(pair_limits$timed %/% width, 2), caller$batch_size)
  rows <- spread_rows(nrow(caller$x), count)
  mix <- new_mixer(caller$x)
  mix(rows)
  is_slow <- function() {
    started <- unclass(Sys.time())
    or_else(suppressWarnings(predict_mix(caller, mix, rows)))
    seconds <- unclass(Sys.time()) - started
    seconds / length(rows) * saved > pair_limits$build * width * built
  }
  # One call may have waited for R's collector.
  is_slow() && is_slow()
}

# Predict and score some groups by their distinct pairs.
# * `report`, a `function(draws)`: is told how many more draws are done.
score_pairs <- function(wanted, shared, groups, scorer, score, report) {
  count <- shared$task$rows
  # Each batch is new, and stays in memory until R collects it.
  affordable <- ceiling(predict_limits$wide_stack_cells * count / stored_cells(shared$caller$x))
  batch_rows <- min(stack_size(shared) * count, max(affordable, 2), shared$caller$batch_size)
  draws <- cpp_scorer_draws(scorer)
  most_draws <- max(pair_limits$cells %/% length(shared$baseline), 1)
  mix <- new_mixer(shared$caller$x)
  baseline <- matrix(shared$baseline, count)
  # Parts wait until they fill a batch. A part is some draws of one group.
  parts <- list()
  waiting <- c(pairs = 0, places = 0)
  flush <- function() {
    predictions <- predict_parts(parts, shared, groups, mix, batch_rows)
    before <- 0L
    for (part in parts) {
      estimate <- cpp_fill_shuffles(baseline, length(part$draws), part, predictions, before)
      before <- before + length(part$rows)
      score(rep(part$group, length(part$draws)), part$draws, estimate)
      report(length(part$draws))
    }
    parts <<- list()
    waiting[] <<- 0
  }
  for (group in wanted) {
    twins <- twin_rows(shared$caller$x, groups[[group]]$columns, NULL)
    for (first in seq.int(1, draws[[group]], by = most_draws)) {
      some <- seq.int(first, min(first + most_draws - 1, draws[[group]]))
      pairs <- cpp_distinct_pairs(cpp_scorer_donors(scorer, rep(group, length(some)), some), twins)
      parts[[length(parts) + 1]] <- c(pairs, list(group = group, draws = some))
      waiting <- waiting + lengths(pairs[c("rows", "places")])
      if (any(waiting >= c(batch_rows, pair_limits$cells))) flush()
    }
  }
  flush()
}

# The predictions for the pairs of some parts, as a matrix.
predict_parts <- function(parts, shared, groups, mix, batch_rows) {
  joined <- function(name) unlist(lapply(parts, `[[`, name))
  rows <- joined("rows")
  donors <- joined("donors")
  group_of <- rep.int(joined("group") %||% integer(), lengths(lapply(parts, `[[`, "rows")))
  predict_places <- function(places) {
    # Many models treat a batch of one row differently.
    padded <- rep_len(places, max(length(places), min(2, batch_rows)))
    segments <- rle(group_of[padded])
    moved <- groups[segments$values]
    prediction <- withCallingHandlers(
      predict_batch(
        shared$caller, mix, rows[padded], donors[padded], segments$lengths,
        lapply(moved, `[[`, "columns"), moved[[1]]$name
      ),
      # One of the groups is at fault: alone, it fails under its own name.
      featsift_error_model = function(cause) {
        if (any(segments$values != segments$values[[1]])) {
          lapply(split(places, group_of[places]), predict_places)
        }
      }
    )
    estimate <- matrix(conform_predictions(prediction, shared$task, length(padded)), length(padded))
    estimate[seq_along(places), , drop = FALSE]
  }
  batches <- lapply(even_batches(length(rows), batch_rows), predict_places)
  do.call(rbind, c(list(matrix(0, 0, shared$task$width)), batches))
}
