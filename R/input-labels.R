# Class labels and the levels of categories.

#' The labels that occur in text or a factor
#' @param values (`character` or `factor`) The values.
#' @noRd
used_labels <- function(values) {
  labels <- if (is.factor(values)) {
    levels(values)[tabulate(values, nlevels(values)) > 0]
  } else {
    unique(as.vector(values))
  }
  labels[!is.na(labels)]
}

#' Which labels are empty: `read.csv()` gives these where other readers give `NA`
#' @param labels (`character`) The labels.
#' @noRd
is_blank_text <- function(labels) {
  matches_text("^\\s*$", labels)
}

#' A factor with only the given labels as its levels
#' @inheritParams used_labels
#' @param labels (`character`) The labels to keep; a factor's stay in their order.
#' @noRd
as_categories <- function(values, labels) {
  if (!is.factor(values)) {
    labels <- sort(labels)
    return(structure(match(values, labels), levels = labels, class = "factor"))
  }
  if (length(labels) == nlevels(values)) {
    return(values)
  }
  structure(match(levels(values), labels)[values], levels = labels, class = class(values))
}

#' An outcome of labels as a factor with no unused or blank level
#' @param y (`factor`, `character` or `logical`) The outcome.
#' @noRd
as_classes <- function(y) {
  if (is.logical(y)) {
    y <- structure(as.vector(y) + 1L, levels = c("FALSE", "TRUE"), class = "factor")
  }
  labels <- used_labels(y)
  check_not_measurements(labels, "y", maybe_codes = TRUE)
  check_limit(length(labels), "classes", "y")
  labels <- labels[!is_blank_text(labels)]
  if (is.character(y)) {
    inform_alike_labels(labels, "y")
  }
  as_categories(y, labels)
}

#' Whole numbers as a factor, without turning each into text as `factor()` does
#' @param y (`numeric`) The outcome.
#' @noRd
numbers_as_classes <- function(y) {
  labels <- sort(unique(y))
  check_limit(length(labels), "classes", "y")
  structure(match(y, labels), levels = as.character(labels), class = "factor")
}

#' The positions of labels among classes, where `TRUE` is also `1` and `FALSE` is also `0`
#' @param labels (vector) Labels of any type.
#' @param classes (`character`) The classes.
#' @noRd
match_labels <- function(labels, classes) {
  distinct <- unique(labels)
  text <- as.character(if (is.integer(distinct)) as.double(distinct) else distinct)
  positions <- match(text, classes)
  aliases <- c("TRUE" = "1", "FALSE" = "0", "1" = "TRUE", "0" = "FALSE")
  unmatched <- is.na(positions)
  positions[unmatched] <- match(aliases[text[unmatched]], classes)
  positions[match(labels, distinct)]
}

#' The names of classes that a model knows only by their codes
#' @param count (`integer(1)`) The number of classes.
#' @noRd
class_codes <- function(count) {
  as.character(seq_len(count) - 1L)
}
