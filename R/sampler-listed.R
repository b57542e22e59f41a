# Donors that are chosen and not drawn: in a draw, all rows of a stratum take the same donor's
# value.

# A sampler for `run_engine()`.
# * `lists`: for each group its donors, which are rows of `bound$x` sorted by stratum.
# * `strata`: a code for each row of `bound$x`, or `NULL`.
# * `...`: what else its sink needs.
listed_sampler <- function(bound, lists, strata, seed, ...) {
  check_takes_one_value(bound)
  most <- function(rows) if (is.null(strata)) length(rows) else max(tabulate(strata[rows]))
  list(
    receivers = bound$receivers, table_rows = nrow(bound$x), strata = strata, lists = lists,
    times = max(vapply(lists, most, numeric(1))), seed = seed, by_group = TRUE, ...
  )
}

# The lists of some of `sampled_groups()`.
lists_of <- function(sampler, groups) {
  sampler$lists[vapply(groups, `[[`, integer(1), "number")]
}

# Refuse a model that scales or codes each call's rows anew, which would undo a value that all
# share. A model that is only random may pass.
check_takes_one_value <- function(bound) {
  if (bound$by_row || !isFALSE(agrees_alone(bound))) {
    return(invisible())
  }
  positions <- bound$fits[[1]]$positions
  if (identical(try_rows(bound, positions), try_rows(bound, positions))) {
    stop_featsift("coupled_rows", c(
      "A row's prediction depends on the rows beside it, so they can't all be given one value.",
      i = "Code and scale the features as in training, and not by the rows of each call."
    ))
  }
}

# Refuse features that have no columns to set.
check_one_table <- function(x) {
  if (!is_table(x)) {
    stop_featsift("argument", c(
      "{.arg x} must be one table, not an array, several inputs or a layer.",
      i = "For those, use {.fn permutation_importance}."
    ))
  }
}

# Whether a column has one number, date or label in each row.
is_plain_column <- function(values) {
  values <- plain_values(values)
  is.null(dim(values)) && (holds_numbers(values) || is.character(values))
}

# Whether the values of a plain column are kinds and not amounts.
is_categorical <- function(values) {
  holds_labels(values) || is.logical(values)
}

# Numbers that sort as the values of a plain column do, and are `NA` where those are.
sort_keys <- function(values) {
  values <- plain_values(values)
  if (is.character(values)) {
    values <- vctrs::vec_rank(values, ties = "dense", incomplete = "na")
  }
  as.double(unclass(values))
}
