#' Build a selector's result: one row per feature, best first
#'
#' Ties keep column order, and features with no score come last.
#' @param input (`list`) From `selector_view()`.
#' @param score (`numeric`) One score per usable feature. The others get `NA`.
#' @param selected (`logical`) One choice per usable feature. The others get `FALSE`.
#' @param class (`character(1)`) The selector's own class.
#' @param header (`character`) Named lines to print above the table.
#' @param ... Further attributes.
#' @param sort_by (`list`) Keys with one value per usable feature, the smallest best.
#' @param extra (`list`) Further named columns, with one value per usable feature.
#' @param fill (`list`) By name, what a further column holds for the others; by default `NA`.
#' @noRd
new_selection <- function(input, score, selected, class, header, ..., sort_by = list(-score),
                          extra = list(), fill = list()) {
  unusable <- which(!seq_along(input$features) %in% input$usable)
  best_first <- do.call(order, c(unname(sort_by), method = "radix"))
  arrange <- function(values, other) {
    values <- values[best_first]
    names(values) <- NULL
    values[length(best_first) + seq_along(unusable)] <- other %||% NA
    values
  }
  columns <- list(
    feature = input$features[c(input$usable[best_first], unusable)],
    score = arrange(as.double(score), NA),
    rank = seq_along(input$features),
    selected = arrange(selected, FALSE)
  )
  for (name in names(extra)) columns[[name]] <- arrange(extra[[name]], fill[[name]])
  counts <- paste(format_count(sum(columns$selected)), "of", format_count(length(columns$rank)))
  new_result(
    columns, c(class, "featsift_selection"), c(header, Selected = counts), ...,
    column_order = input$features, made_up_names = made_up_names(input$x)
  )
}

#' The outcome's kind and the rows in use, for a header
#' @inheritParams tidy_scores
#' @noRd
describe_task <- function(input) {
  paste0(
    input$task, ", ", count_rows(input), " rows",
    if (!is.null(input$subjects)) paste(" in", format_count(max(input$subjects)), "subjects")
  )
}

#' The number of rows in use, for a header
#' @inheritParams tidy_scores
#' @noRd
count_rows <- function(input) {
  format_count(length(input$rows))
}
