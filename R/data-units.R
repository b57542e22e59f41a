# Which rows are independent of each other.

# The units on which intervals rest. Returns a list:
# * `codes`: the unit of each row in use, from 1, or `NULL` where each row is one.
# * `label`: words for the header's line on the rows.
# * `caution`: `NULL`, or why there can be no p-value, and then the remedy.
independent_units <- function(data, strata) {
  if (!missing(strata)) {
    return(stratum_units(data, strata))
  }
  label <- if (!is.null(data$subjects)) paste("in", format_count(max(data$subjects)), "subjects")
  list(
    codes = stratum_units(data$subjects, data$strata), label = label %||% "taken as independent",
    caution = NULL
  )
}

# The rows of a small stratum swap values mostly with the same few others. So where it is one of
# many, and holds its subjects whole, it is one unit.
stratum_units <- function(subjects, strata) {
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
