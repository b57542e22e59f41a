# An importance result in today's format, whichever release saved it. Format 1 had no `p_value`,
# which follows from its interval, and one baseline per row.
migrate_importance <- function(result) {
  if (!inherits(result, "featsift_importance") || !identical(attr(result, "format_version"), 1L)) {
    return(result)
  }
  if (all(c("importance", "conf_low") %in% names(result))) {
    df <- as.double(gsub("\\D", "", sub(", in .*", "", attr(result, "header")[["Rows"]]))) - 1
    quantile <- stats::qt((1 + attr(result, "conf_level")) / 2, df)
    ratio <- quantile * result$importance / (result$importance - result$conf_low)
    result$p_value <- stats::pt(replace(ratio, is.nan(ratio), -Inf), df, lower.tail = FALSE)
  }
  if (!is.null(attr(result, "repeats"))) {
    attr(result, "repeats")$baseline <- t(attr(result, "repeats")$baseline)
  }
  attr(result, "measures") <- vapply(builtin_metrics, describe_measure, character(1))
  `attr<-`(result, "format_version", 2L)
}
