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
    column_order = input$features
  )
}

#' Names of the selected features
#'
#' Reads the choice out of a result, ready for `x[, selected_features(result)]`.
#'
#' From a selector's result it gives the features whose `selected` is `TRUE`. From a permutation
#' importance result it gives the features or groups whose `conf_low` is above 0 for the first
#' metric; where there is no interval, `importance` takes its place.
#'
#' @param result A result of a `select_*()` function or of [permutation_importance()]. Its rows may
#'   have been filtered or reordered.
#' @param ... Must be empty.
#' @param tentative (`logical(1)`) Whether to include the features that Boruta left undecided.
#' @return A character vector, best first.
#' @export
#' @examples
#' selected_features(select_distance(Species ~ ., data = iris, num_terms = 2))
selected_features <- function(result, ..., tentative = FALSE) {
  check_no_dots(...)
  check_given(result)
  check_flag(tentative)
  makers <- "a selector or of permutation_importance()"
  if (inherits(result, "featsift_importance")) {
    check_result(
      result, "featsift_importance", makers, c("feature", "metric", "importance", "conf_low")
    )
    bound <- ifelse(is.na(result$conf_low), result$importance, result$conf_low)
    chosen <- which(result$metric == result$metric[1] & bound > 0)
    return(as.character(result$feature)[chosen][order(-result$importance[chosen])])
  }
  check_result(result, "featsift_selection", makers, c("feature", "rank", "selected"))
  is_chosen <- result$selected
  if (tentative && "decision" %in% names(result)) {
    is_chosen <- is_chosen | result$decision %in% "tentative"
  }
  chosen <- which(is_chosen)
  as.character(result$feature)[chosen][order(result$rank[chosen])]
}
