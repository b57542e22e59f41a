#' Point out labels that were probably meant as one, such as Yes and yes
#' @inheritParams check_not_measurements
#' @noRd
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

#' Drop the spaces around labels, which `read.csv()` keeps and other readers do not
#' @inheritParams matches_text
#' @noRd
trim_text <- function(labels) {
  pattern <- "^[ \t\r\n]+|[ \t\r\n]+$"
  padded <- which(matches_text(pattern, labels))
  if (length(padded) > 0) {
    trimmed <- gsub(pattern, "", labels[padded], perl = TRUE, useBytes = TRUE)
    labels[padded] <- `Encoding<-`(trimmed, Encoding(labels[padded]))
  }
  labels
}

#' Which labels match a pattern, whatever their encoding
#' @param pattern (`character(1)`) A Perl-style regular expression in ASCII.
#' @param labels (`character`) The labels.
#' @noRd
matches_text <- function(pattern, labels) {
  grepl(pattern, labels, perl = TRUE, useBytes = TRUE)
}

#' Which labels are numbers, perhaps with separators or with a unit that many of them share
#' @inheritParams matches_text
#' @noRd
is_number_text <- function(labels) {
  number <- "^\\s*[-+]?[$]?[.,]?\\d[\\d.,]*([eE][-+]?\\d+)?\\s*"
  is_number <- matches_text(paste0(number, "%?\\s*$"), labels)
  has_unit <- matches_text(paste0(number, "[^\\d\\s.,]+\\s*$"), labels)
  units <- sub(number, "", labels[has_unit], perl = TRUE, useBytes = TRUE)
  is_number | (has_unit & length(units) > 12 & all(units == units[1]))
}

#' Refuse text that is really a column of numbers
#' @param labels (`character`) The distinct values.
#' @param name (`character(1)`) The column's name.
#' @param maybe_codes (`logical(1)`) Whether labels that are all well-formed numbers are likely to
#'   be meant as labels.
#' @noRd
check_not_measurements <- function(labels, name, maybe_codes) {
  if (length(labels) <= 3 || !any(matches_text("\\d", labels))) {
    return(invisible())
  }
  is_number <- is_number_text(labels)
  numbers <- labels[is_number]
  strays <- labels[!is_number]
  has_decimals <- any(matches_text("[.,]\\d", numbers))
  is_many <- length(numbers) > if (has_decimals) 3 else 12
  # Such as 0042, or C118 among whole numbers.
  are_codes <- any(matches_text("^0\\d", numbers)) ||
    (!has_decimals && any(matches_text("^[A-Za-z]+-?\\d{2,}$", strays)))
  if (!is_many || are_codes || length(strays) > max(2, length(numbers) / 20)) {
    return(invisible())
  }
  odd <- c(numbers[is.na(suppressWarnings(as.double(numbers)))], strays)
  is_measured <- has_decimals && length(numbers) > 50
  if (maybe_codes && length(odd) == 0 && !is_measured) {
    return(invisible())
  }
  cause <- if (any(matches_text(",", numbers))) {
    "Values such as {.val {odd[[1]]}} have a decimal comma or a thousands separator."
  } else if (length(odd) > 0) {
    "A unit, or a blank or stray cell, keeps a column from being read: here {.val {odd[[1]]}}."
  }
  stop_featsift("text", c(
    "{.field {name}} holds numbers stored as text.",
    i = cause,
    i = "Convert it to numbers, or read the file with the right {.arg dec} and {.arg na.strings}.",
    i = "If the values are categories, make a factor whose labels start with a letter."
  ))
}
