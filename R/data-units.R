# Which rows are independent of each other.

# The sets of rows that are independent of each other; `NULL` if each row is. These are the
# subjects. But the rows of a small stratum swap values mostly with the same few others, so where it
# is one of many, and holds its subjects whole, it is one unit.
independent_units <- function(subjects, strata) {
  if (is.null(strata)) {
    return(subjects)
  }
  units <- subjects %||% seq_along(strata)
  home <- strata[match(seq_len(max(units)), units)]
  is_small <- tabulate(home, max(strata)) <= min(30, length(home) / 10)
  if (!any(is_small) || any(home[units] != strata)) {
    return(subjects)
  }
  distinct_ids(list(ifelse(is_small[strata], -strata, units)))
}
