# dplyr rebuilds a grouped table without its subclass and attributes. These put them back, so that
# `group_by(metric) |> slice_max(importance)` can still be plotted.

# Give a table made from a result that result's class and attributes. One with nothing left to say
# of features or sizes, such as a count, becomes a plain tibble.
restore_result <- function(table, result) {
  if (!is.data.frame(table)) {
    return(table)
  }
  own <- setdiff(names(attributes(result)), c("names", "row.names", "class", "groups"))
  is_result <- any(c("feature", "size") %in% names(table))
  for (name in own) {
    attr(table, name) <- if (is_result) attr(result, name)
  }
  is_ours <- function(classes) startsWith(classes, "featsift_")
  class(table) <- c(
    if (is_result) Filter(is_ours, class(result)), Filter(Negate(is_ours), class(table))
  )
  table
}

# nolint start: object_name_linter, object_length_linter. The generics are dplyr's.

#' @exportS3Method dplyr::group_by
group_by.featsift_result <- function(.data, ...) restore_result(NextMethod(), .data)

#' @exportS3Method dplyr::ungroup
ungroup.featsift_result <- function(x, ...) restore_result(NextMethod(), x)

#' @exportS3Method dplyr::dplyr_row_slice
dplyr_row_slice.featsift_result <- function(data, i, ...) restore_result(NextMethod(), data)

#' @exportS3Method dplyr::dplyr_col_modify
dplyr_col_modify.featsift_result <- function(data, cols) restore_result(NextMethod(), data)

#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.featsift_result <- function(data, template) restore_result(NextMethod(), template)

# nolint end

#' @export
`[.featsift_result` <- function(x, ...) {
  if (inherits(x, "grouped_df")) restore_result(NextMethod(), x) else NextMethod()
}

#' @export
`names<-.featsift_result` <- function(x, value) {
  if (inherits(x, "grouped_df")) restore_result(NextMethod(), x) else NextMethod()
}
