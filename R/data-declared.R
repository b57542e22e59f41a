# What a column's class declares about its values.

# A table, or several inputs, with `NA` in place of SPSS's missing codes. The columns keep their
# labels, and the other columns are not copied. Anything else is returned as it is.
without_missing_codes <- function(x) {
  if (inherits(x, "featsift_inputs")) {
    return(`oldClass<-`(lapply(x, without_missing_codes), oldClass(x)))
  }
  if (inherits(x, "haven_labelled_spss")) {
    return(`attributes<-`(plain_values(x), attributes(x)))
  }
  coded <- columns_of_class(x, "haven_labelled_spss")
  if (length(coded) == 0) {
    return(x)
  }
  columns <- .subset(x, TRUE)
  columns[coded] <- lapply(columns[coded], without_missing_codes)
  rebuild_frame(columns, x)
}

# A table's column of tidymodels' case weights, in a named list of one; or an empty list.
case_weights_column <- function(x) {
  position <- columns_of_class(x, "hardhat_case_weights")
  if (length(position) > 1) {
    stop_featsift("data", c(
      "The columns {.field {names(x)[position]}} all hold case weights.",
      i = "Leave only one in the table."
    ))
  }
  if (length(position) == 1) .subset(x, position) else list()
}

# The positions of a data frame's columns that have a class.
columns_of_class <- function(x, class) {
  if (!is.data.frame(x)) {
    return(integer())
  }
  special <- which(!cpp_is_plain_column(x, nrow(x)))
  special[vapply(.subset(x, special), inherits, logical(1), class)]
}
