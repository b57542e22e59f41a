# Conditional importance of groups. No row is near another in all of a large group's predictions, so
# each part of the group gets its own prediction plus one donor's residual, moved to a value that
# occurs. Those values are put in further rows of the table: a copy of `x` for each draw.

# The most cells in all those copies, unless one draw needs more. Later draws reuse earlier ones.
layer_cells <- 2^24

# For `draw_shares()`. The `sweeps` and `parts` bound its time, and a normal `score` stays finite.
copula_limits <- list(sweeps = 8, parts = 256, score = 6)

# Groups with no column in common share a layer of copies. Returns the layer `of_group`, which is
# `NA` where the values of one row will do, and the `draws` of a layer.
plan_layers <- function(parts, members, shape, times, most_cells) {
  needs_layer <- vapply(parts, function(own) {
    is_fixed <- vapply(own, is_determined, NA)
    is_free <- vapply(own, function(part) isTRUE(nrow(part$axes) == 0), NA)
    length(own) > 1 && !all(is_fixed) && !all(is_free)
  }, NA)
  if (is.infinite(times) && any(needs_layer)) {
    stop_featsift("argument", c(
      "With {.arg conditional}, {.code times = Inf} takes single columns only.",
      i = "Give a number of repeats, such as {.code times = 30}."
    ))
  }
  of_group <- rep(NA_integer_, length(parts))
  last_layer <- integer(shape[[2]])
  for (group in which(needs_layer)) {
    of_group[[group]] <- max(last_layer[members[[group]]]) + 1L
    last_layer[members[[group]]] <- of_group[[group]]
  }
  cells <- prod(shape) * max(last_layer)
  if (cells > most_cells) {
    stop_featsift("limit", c(
      "With {.arg conditional}, overlapping groups need {max(last_layer)} copies of {.arg x}.",
      i = "Give fewer {.arg groups} in each call."
    ))
  }
  draws <- min(max(layer_cells %/% cells, 1), times)
  list(of_group = of_group, count = max(last_layer), draws = draws)
}

# The further rows of the table, layer after layer; `NULL` if there are none.
layer_rows <- function(data, settings) {
  conditioning <- settings$conditioning
  layers <- conditioning$layers
  if (is.null(conditioning) || layers$count == 0) {
    return(NULL)
  }
  own <- rep(seq_along(data$rows), layers$draws)
  sets <- match_parts(list(unplaced_part(conditioning)), character(), data, settings)[[1]]
  donors <- cpp_neighbour_donors(sets, settings$seed$full, layers$draws)
  x <- data_features(data)
  sources <- rep(list(rep(own, layers$count)), max(unlist(conditioning$members)))
  for (group in which(!is.na(layers$of_group))) {
    parts <- Filter(Negate(is_determined), conditioning$parts[[group]])
    name <- conditioning$names[[group]]
    rows <- with_seed(settings$seed, draw_parts(parts, name, x, own, donors, data, settings))
    in_layer <- seq_along(own) + (layers$of_group[[group]] - 1) * length(own)
    for (at in seq_along(parts)) {
      for (column in parts[[at]]$columns) sources[[column]][in_layer] <- rows[[at]]
    }
  }
  take_by_column(slice_rows(x, rep(own, layers$count)), sources)
}

# For each of a group's parts, the rows whose values the rows `own` get from their `donors`.
draw_parts <- function(parts, name, x, own, donors, data, settings) {
  used <- match(data$rows, settings$conditioning$rows)
  axes <- vapply(parts, function(part) nrow(part$axes), 1L)
  is_ranked <- axes > 0 & lengths(lapply(parts, `[[`, "residuals")) == 0
  sets <- rep(list(rep(1L, length(used))), length(parts))
  sets[is_ranked] <- match_parts(parts[is_ranked], rep(name, sum(is_ranked)), data, settings)
  if (any(is_ranked)) {
    flat <- flatten_table(x)
    ranks <- Map(function(part, sets) {
      if (length(part$residuals) > 0) {
        return(rank_in_sets(part$residuals[used], sets))
      }
      values <- slice_columns(flat, part$columns)
      rank_in_sets(if (is_sparse(values)) as.matrix(values) else values, sets)
    }, parts, sets)
    shares <- draw_shares(ranks, which(is_ranked))
  }
  lapply(seq_along(parts), function(at) {
    if (is_ranked[[at]]) {
      with_donors_rank(ranks[[at]], shares[donors, at], own)
    } else if (axes[[at]] > 0) {
      with_donors_residual(parts[[at]], own, donors, used, data$strata)
    } else {
      donors
    }
  })
}

# For a number: the row of the stratum whose value is nearest to a row's prediction plus its donor's
# residual. A donor whose value is missing gives that.
with_donors_residual <- function(part, own, donors, used, strata) {
  predictions <- part$axes[1, used]
  residuals <- part$residuals[used]
  values <- predictions + residuals
  limits <- range(values, 0, na.rm = TRUE)
  # Strata are laid end to end, too far apart for one to hold another's nearest value.
  starts <- (strata %||% 0) * 3 * diff(limits) + numeric(length(used))
  wanted <- pmin(pmax(predictions[own] + residuals[donors], limits[[1]]), limits[[2]])
  ranked <- order(values + starts, na.last = NA)
  sorted <- (values + starts)[ranked]
  borders <- (sorted[-1] + sorted[-length(sorted)]) / 2
  found <- ranked[findInterval(wanted + starts[own], borders) + 1L]
  ifelse(is.na(found), donors, found)
}

# For other values a residual is a rank among neighbours: a row gets the values of the neighbour
# that stands at its donor's share of them. It does not give to itself unless it is alone.
with_donors_rank <- function(ranks, shares, own) {
  wanted <- ceiling(shares * (ranks$size[own] - 1L))
  wanted <- pmax(wanted + (wanted >= ranks$own[own]), 1)
  ranks$ordered[ranks$before[own] + wanted]
}

# The rows `ordered` by set and value. For each row: the rows `before` its set and the set's `size`,
# its `own` rank there, and the shares of the set that lie `below` its value and `up_to` it.
rank_in_sets <- function(values, sets) {
  keys <- vctrs::data_frame(sets = sets, values = values)
  lowest <- vctrs::vec_rank(keys, ties = "min")
  ordered <- order(lowest)
  size <- tabulate(sets)[sets]
  before <- match(sets, sets[ordered]) - 1L
  # A missing residual could lie anywhere, while a missing value is one more level.
  is_known <- if (is.null(dim(values))) !is.na(values) else TRUE
  list(
    ordered = ordered, before = before, size = size, own = order(ordered) - before,
    below = is_known * (lowest - before - 1) / size,
    up_to = pmax((vctrs::vec_rank(keys, ties = "max") - before) / size, !is_known)
  )
}

# A share for each row and part, between `below` and `up_to`. A level that fills a donor's whole set
# hides how it goes with the other parts, so `unknown` shares are drawn given those of the others.
# This is Gibbs sampling from a normal copula, whose correlations are estimated as it runs.
draw_shares <- function(ranks, unknown) {
  below <- stats::qnorm(vapply(ranks, `[[`, ranks[[1]]$below, "below"))
  up_to <- stats::qnorm(vapply(ranks, `[[`, ranks[[1]]$up_to, "up_to"))
  draw <- function(at, mean, sd) {
    ends <- lapply(list(below[, at], up_to[, at]), stats::pnorm, mean, sd)
    drawn <- stats::qnorm(stats::runif(nrow(below), ends[[1]], ends[[2]]), mean, sd)
    pmin(pmax(drawn, below[, at], -copula_limits$score), up_to[, at], copula_limits$score)
  }
  scores <- vapply(seq_along(ranks), draw, below[, 1], mean = 0, sd = 1)
  for (sweep in seq_len(if (ncol(scores) <= copula_limits$parts) copula_limits$sweeps else 0)) {
    # Each part adds as much to the diagonal as chance does to the correlations.
    precision <- solve(stats::cor(scores) + diag(ncol(scores) / nrow(scores), ncol(scores)))
    for (at in unknown) {
      slopes <- replace(-precision[, at] / precision[at, at], at, 0)
      scores[, at] <- draw(at, c(scores %*% slopes), sqrt(min(1 / precision[at, at], 1)))
    }
  }
  stats::pnorm(scores)
}

# Give each flattened column of a table, up to the last of `sources`, the values of those rows.
take_by_column <- function(x, sources) {
  if (!is.data.frame(x)) {
    x <- if (is_sparse(x)) as.matrix(x) else x
    for (column in seq_along(sources)) x[, column] <- x[sources[[column]], column]
    return(x)
  }
  owners <- match(source_columns(x), column_names(x))[seq_along(sources)]
  columns <- .subset(x, TRUE)
  columns[unique(owners)] <- Map(function(values, own) {
    if (is.null(dim(values))) slice_rows(values, own[[1]]) else take_by_column(values, own)
  }, columns[unique(owners)], split(sources, owners))
  rebuild_frame(columns, x, nrow(x))
}
