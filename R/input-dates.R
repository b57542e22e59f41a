#' Text as the dates or times that other readers than `read.csv()` would give, or else `NULL`
#' @param labels (`character`) The distinct values, with no blank.
#' @noRd
parse_iso_times <- function(labels) {
  pattern <- "^\\d{4}[-/]\\d\\d[-/]\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?Z?)?$"
  if (length(labels) == 0 || !all(matches_text(pattern, labels))) {
    return(NULL)
  }
  labels <- chartr("/", "-", labels)
  if (all(nchar(labels) == 10)) {
    return(as.Date(labels, "%Y-%m-%d"))
  }
  # Midnight is often written as the date alone, and parsing ignores what is left over.
  labels <- sub("Z", "", chartr("T", " ", labels), fixed = TRUE)
  labels <- paste0(labels, ifelse(nchar(labels) == 10, " 00:00:00", ":00"))
  as.POSIXct(labels, "UTC", format = "%Y-%m-%d %H:%M:%OS")
}

#' Point out dates whose order of day and month is not guessed
#' @inheritParams check_not_measurements
#' @noRd
inform_text_dates <- function(labels, name) {
  pattern <- paste0(
    "^(\\d\\d?[-/.]\\d\\d?[-/.]|\\d\\d?[- ][A-Za-z]{3,9}[- ]|[A-Za-z]{3,9} \\d\\d?, )",
    "\\d\\d(\\d\\d)?( |$)"
  )
  if (length(labels) > 3 && all(matches_text(pattern, utils::head(labels, 100)))) {
    inform_featsift("dates", c(
      "{.field {name}} looks like dates, such as {.val {labels[[1]]}}, but counts as text.",
      i = "Convert it with {.fn as.Date} and its {.arg format}."
    ))
  }
}
