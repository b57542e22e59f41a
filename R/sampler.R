# Say which value each row gets, and how rows are summed up. Returns a list of the `times` and the
# `seed`, and of codes from 1 for each row, or `NULL`. A row gets the value of another row in its
# stratum of `strata`, and two rows of the same `kin` are no pair. Each of the `segments` gets its
# own results, and `units` are independent of each other. For conditional importance, the `sets` of
# each group's `neighbours` take the place of `strata`.
plain_sampler <- function(data, settings) {
  list(
    strata = data$strata, kin = data$kin, times = settings$times, seed = settings$seed,
    segments = if (!is.null(data$by)) as.integer(droplevels(data$by)),
    units = independent_units(data$subjects, data$strata),
    neighbours = find_neighbours(data, settings), by_group = !is.null(settings$conditioning)
  )
}

# A sampler under which every row keeps its own values, for models that are refitted.
still_sampler <- function(data, settings) {
  replace(plain_sampler(data, settings), "strata", list(seq_along(data$rows)))
}

# For each group its `name`, its `number`, its `columns` and, when exact, its `twins`. When exact, a
# group needs one prediction per row and distinct value, and too many are refused.
# * `most`: the most predictions that the engine takes on.
# * `needs_draws`: for each group, whether it is scored value by value.
sampled_groups <- function(sampler, x, groups, most, needs_draws = rep(TRUE, length(groups))) {
  groups <- Map(
    list,
    name = names(groups), number = seq_along(groups), columns = groups, USE.NAMES = FALSE
  )
  cost <- 0
  wanted <- if (is.infinite(sampler$times)) which(needs_draws)
  for (done in seq_along(wanted)) {
    strata <- sampler$neighbours[[wanted[[done]]]]$sets %||% sampler$strata
    twins <- twin_rows(x, groups[[wanted[[done]]]]$columns, strata)
    groups[[wanted[[done]]]]$twins <- twins - 1L
    is_first <- twins == seq_along(twins)
    kinds <- if (is.null(strata)) sum(is_first) else max(tabulate(strata[is_first]))
    cost <- cost + as.double(kinds) * length(twins)
    if (cost > most) {
      stop_featsift("limit", c(
        "{.code times = Inf} would need about
         {format_count(signif(cost / done * length(wanted), 2))} predictions here, and the limit for
         this model is {format_count(signif(most, 2))}.",
        i = "Give a number of repeats, such as {.code times = 50}, or use fewer rows."
      ))
    }
  }
  groups
}

# For each row, the first row of its stratum with the same values in some columns.
twin_rows <- function(x, columns, strata) {
  twins <- if (length(strata) > 0) strata
  for (column in columns) {
    key <- if (is_sparse(x)) {
      # A stored 0 is not an absent entry to every model.
      stored <- seq_len(x@p[[column + 1]] - x@p[[column]]) + x@p[[column]]
      replace(integer(nrow(x)), x@i[stored] + 1L, match(x@x[stored], x@x[stored]))
    } else {
      unname(pull_column(x, column))
    }
    if (!is.null(twins) || !is.atomic(key) || !is.null(attributes(key))) {
      key <- distinct_ids(c(if (!is.null(twins)) list(twins), list(key)))
    }
    twins <- match(key, key)
    if (identical(twins, seq_along(twins))) {
      break
    }
  }
  twins
}
