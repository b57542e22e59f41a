#' An outcome in plain form: doubles, a double matrix, a `Surv` object, or a factor
#'
#' A factor keeps its unused levels, because unnamed probability columns may count them.
#' @param y (any) The outcome's values.
#' @param rows (`integer(1)`) The rows of `x`.
#' @noRd
plain_outcome <- function(y, rows) {
  if (length(dim(y)) == 2 && ncol(y) == 1) {
    y <- pull_column(y, 1)
  }
  y <- if (is.data.frame(y)) as.matrix(list2DF(lapply(y, plain_values))) else plain_values(y)
  is_vector <- length(dim(y)) < 2 && typeof(y) %in% c("double", "integer", "logical", "character")
  if (NROW(y) != rows || !(is_vector || (is.matrix(y) && is.numeric(y)))) {
    stop_argument(y, "y", paste("a column name, or classes or numbers for", rows, "rows"))
  }
  if (is.factor(y)) {
    labels <- levels(y)
    as_categories(y, labels[!is.na(labels) & !is_blank_text(labels)])
  } else if (is.character(y) || is.logical(y)) {
    as_classes(y)
  } else if (is_vector) {
    as.double(unclass(y))
  } else {
    `storage.mode<-`(y, "double")
  }
}

#' Which rows of an outcome or of predictions are missing or infinite
#' @param values (vector or `matrix`) One entry or row per observation.
#' @noRd
is_unusable_row <- function(values) {
  if (!is.numeric(values)) {
    return(is.na(values))
  }
  unusable <- !is.finite(unclass(values))
  if (is.matrix(unusable)) rowSums(unusable) > 0 else unusable
}
