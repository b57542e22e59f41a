# Text and factors as categories.

# Point out labels that were probably meant as one, such as Yes and yes.
inform_alike_labels <- function(labels, name) {
  stems <- gsub("([A-Z])|[.]$", "\\L\\1", labels, perl = TRUE, useBytes = TRUE)
  repeated <- anyDuplicated(stems)
  if (repeated > 0) {
    inform_featsift("alike_labels", c(
      "{.field {name}} has {.val {labels[stems == stems[[repeated]]]}}, which count as different.",
      i = "If they are the same, spell them alike. If not, make it a factor to silence this."
    ))
  }
}

# Drop the spaces around labels, which `read.csv()` keeps and other readers do not.
trim_text <- function(labels) {
  pattern <- "^[ \t\r\n]+|[ \t\r\n]+$"
  padded <- which(matches_text(pattern, labels))
  if (length(padded) > 0) {
    trimmed <- gsub(pattern, "", labels[padded], perl = TRUE, useBytes = TRUE)
    labels[padded] <- `Encoding<-`(trimmed, Encoding(labels[padded]))
  }
  labels
}

# Which labels match a pattern, whatever their encoding.
matches_text <- function(pattern, labels) {
  grepl(pattern, labels, perl = TRUE, useBytes = TRUE)
}

# Which labels are empty: `read.csv()` gives these where other readers give `NA`.
is_blank_text <- function(labels) {
  matches_text("^\\s*$", labels)
}

# The labels that occur in text or a factor.
used_labels <- function(values) {
  labels <- if (is.factor(values)) {
    levels(values)[tabulate(values, nlevels(values)) > 0]
  } else {
    unique(as.vector(values))
  }
  labels[!is.na(labels)]
}

# A factor with only the given labels as its levels.
# * `labels`: the labels to keep; a factor's stay in their order.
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

# Text as a factor, without the spaces around its values; a factor only loses its blank levels.
read_categories <- function(values) {
  if (is.factor(values)) {
    labels <- levels(values)
    return(as_categories(values, labels[!is.na(labels) & !is_blank_text(labels)]))
  }
  labels <- used_labels(values)
  trimmed <- trim_text(labels)
  as_categories(trimmed, unique(trimmed[nzchar(trimmed)]))[match(values, labels)]
}

# Text that starts with a digit, after any symbol.
starts_as_number <- "^[^A-Za-z0-9]{0,5}\\d"

# Such text that goes on as a number or a date, and may end in a unit. Its only other letters are an
# exponent's, the T before a time, and a month's. So `301_1` and `12AB34` are not.
reads_as_number <- paste0(
  starts_as_number, "(?:[^A-Za-z_]|[eET](?=[-+\\d])|(?i:", paste(month.abb, collapse = "|"),
  ")[a-z]*)*+[^\\d_]*$"
)

# Refuse text that holds numbers or dates that were not read as such: over 80% of its values do.
# * `is_id`: whether nearly every row has its own value. Otherwise up to 20 values are categories.
check_not_numbers <- function(labels, name, is_id = FALSE) {
  pattern <- if (is_id) reads_as_number else starts_as_number
  is_number <- (is_id || length(labels) > 20) & matches_text(pattern, labels)
  if (sum(is_number) > 0.8 * length(labels)) {
    # A value that cannot be read as a number shows the cause best.
    labels <- c(labels[is.na(suppressWarnings(as.double(iconv(labels, to = "ASCII"))))], labels)
    stop_featsift("text", c(
      "{.field {name}} is text, but holds numbers or dates such as {.val {labels[[1]]}}.",
      i = "Convert it, or read the file with the right {.arg dec} and {.arg na.strings}.",
      i = "If the values are categories, make it a factor with {.fn factor}."
    ))
  }
}
