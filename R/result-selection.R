# Build a selector's result: one row per feature, best first. Ties keep column order, and features
# with no score come last.
# * `score`: one score per usable feature. The others get `NA`.
# * `selected`: one choice per usable feature. The others get `FALSE`.
# * `sort_by`: keys with one value per usable feature, the smallest best.
# * `extra`: further named columns, with one value per usable feature.
# * `fill`: by name, what a further column holds for the others; by default `NA`.
# * `groups`: from `selector_groups()`. The rows are then groups, and the values are for those that
#   have a usable feature.
new_selection <- function(data, score, selected, class, header, ..., sort_by = list(-score),
                          extra = list(), fill = list(), groups = NULL) {
  features <- names(groups) %||% data$features
  usable <- data$usable
  if (!is.null(groups)) {
    usable <- match(names(usable_members(groups, data)), features)
  }
  unusable <- which(!seq_along(features) %in% usable)
  best_first <- do.call(order, c(unname(sort_by), method = "radix"))
  arrange <- function(values, other) {
    values <- values[best_first]
    names(values) <- NULL
    values[length(best_first) + seq_along(unusable)] <- other %||% NA
    values
  }
  columns <- list(
    feature = features[c(usable[best_first], unusable)],
    score = arrange(as.double(score), NA),
    rank = seq_along(features),
    selected = arrange(selected, FALSE)
  )
  for (name in names(extra)) columns[[name]] <- arrange(extra[[name]], fill[[name]])
  if (!is.null(groups)) {
    columns$members <- group_members(groups[columns$feature], data$features)
  }
  counts <- paste(format_count(sum(columns$selected)), "of", format_count(length(columns$rank)))
  new_result(
    columns, c(class, "featsift_selection"), c(header, Selected = counts), ...,
    column_order = features, made_up_names = made_up_names(data$x),
    groups_members = if (!is.null(groups)) lapply(groups, function(at) data$features[at])
  )
}

# The outcome's kind and the rows in use, for a header. Rows that depend on each other, where that
# was not declared, get a warning here.
describe_task <- function(data) {
  units <- if (is.null(data$time_index) || !is.null(data$subjects)) {
    independent_units(replace(data, "time_index", list(NULL)))
  }
  notes <- c(if (!is.null(units$codes)) units$label, if (!is.null(data$time_index)) "in time order")
  rows <- paste(count_rows(data), if (identical(units$kind, "copies")) "rows," else "rows")
  paste(c(paste0(data$task, ","), rows, notes), collapse = " ")
}

# The number of rows in use, for a header.
count_rows <- function(data) {
  format_count(length(data$rows))
}
