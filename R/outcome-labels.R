# Class labels.

# Whole numbers as a factor, without turning each into text as `factor()` does.
numbers_as_classes <- function(y) {
  labels <- sort(unique(y))
  check_limit(length(labels), "classes", "y")
  structure(match(y, labels), levels = as.character(labels), class = "factor")
}

# The positions of labels among classes. Padding is ignored, `TRUE` matches `1`, and `FALSE` `0`.
match_labels <- function(labels, classes) {
  if (is.factor(labels)) {
    return(match_labels(levels(labels), classes)[labels])
  }
  distinct <- unique(labels)
  text <- as.character(if (is.integer(distinct)) as.double(distinct) else distinct)
  positions <- match(text, classes)
  positions[is.na(positions)] <- match(trim_text(text[is.na(positions)]), trim_text(classes))
  aliases <- c("TRUE" = "1", "FALSE" = "0", "1" = "TRUE", "0" = "FALSE")
  unmatched <- is.na(positions)
  positions[unmatched] <- match(aliases[text[unmatched]], classes)
  positions[match(labels, distinct)]
}

# The names of classes that a model knows only by their codes.
class_codes <- function(count) {
  as.character(seq_len(count) - 1L)
}
