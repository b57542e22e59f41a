# Copies of a row, as upsampling and the bootstrap make them.

# Copies are told from chance by a factor of ten (`bench/dependence.R copies`).
copies_over_chance <- 10

# Copies that raise the variance of a mean by less than a tenth are left alone, since real tables
# often have a few.
least_copy_inflation <- 1.1

# Codes from 1 that are equal for the copies of a row, or `NULL` if there are none.
copy_codes <- function(data) {
  equal <- equal_rows(data)
  if (equal$are_copies) equal$codes
}

# The `codes` of rows that are equal in every feature, the outcome and the stratum, which are `NULL`
# if none are, and whether those rows `are_copies`.
equal_rows <- function(data) {
  tables <- number_tables(data$x)
  hash <- function(columns, only_repeats = FALSE) {
    cpp_row_hashes(tables, data$rows, columns, only_repeats)
  }
  # A few columns nearly always tell all rows apart.
  for (count in c(3, 30, Inf)) {
    if (is.null(hash(data$columns[spread_rows(length(data$columns), count)], TRUE))) {
      return(list(codes = NULL, are_copies = FALSE))
    }
  }
  is_first_half <- seq_along(data$columns) <= (length(data$columns) + 1) / 2
  first <- distinct_ids(list(hash(data$columns[is_first_half])))
  outcome <- if (inherits(data$y, "Surv")) unclass(data$y) else data$y
  rest <- list(hash(data$columns[!is_first_half]), outcome, data$strata)
  second <- distinct_ids(Filter(Negate(is.null), rest))
  codes <- distinct_ids(list(first, second))
  # Rows that are equal by chance have near twins, which share only half of the columns. Those say
  # how many pairs of rows would be equal in both halves.
  is_distinct <- !duplicated(codes)
  chance <- choose(length(codes), 2) * twin_share(first[is_distinct]) *
    twin_share(second[is_distinct])
  sizes <- tabulate(codes)
  list(
    codes = if (any(sizes > 1)) codes,
    are_copies = sum(sizes > 1) > copies_over_chance * chance &&
      sum(sizes^2) > least_copy_inflation * length(codes)
  )
}

# The share of pairs with equal codes. One pair is added, so that few rows prove little.
twin_share <- function(codes) {
  (sum(choose(tabulate(codes), 2)) + 1) / (choose(length(codes), 2) + 1)
}
