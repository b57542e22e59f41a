# What the plots of importance say about their rows.

# What each row's importance is, such as "Increase in RMSE", as a factor in order of appearance.
# * `object`: the result, or its repeats with its attribute `measures`.
importance_measures <- function(object) {
  metric <- as.character(object$metric)
  measure <- unname(c(character(), attr(object, "measures"))[metric])
  measure[is.na(measure)] <- paste("Change for the worse in", metric[is.na(measure)])
  factor(measure, unique(measure))
}

# Which of several bound results each row is from, as a factor; `NULL` if there is only one. The
# first column that the user added and that tells them apart names them.
series_of <- function(object) {
  table <- vctrs::new_data_frame(as.list(object))
  keys <- table[intersect(c("feature", "metric", "by"), names(table))]
  own <- c(
    names(keys), "importance", "std_dev", "conf_low", "conf_high", "p_value", "baseline",
    "permuted", "predictability", "members", "std_error", "share"
  )
  if (!vctrs::vec_duplicate_any(keys)) {
    return(NULL)
  }
  added <- setdiff(names(table), own)
  tells_apart <- function(names) !vctrs::vec_duplicate_any(table[c(names(keys), names)])
  id <- Find(tells_apart, c(as.list(added), list(added)))
  series <- if (is.null(id)) {
    paste("Result", stats::ave(seq_len(nrow(keys)), vctrs::vec_group_id(keys), FUN = seq_along))
  } else {
    do.call(paste, c(unname(as.list(table[id])), sep = ", "))
  }
  factor(series, unique(series))
}

# The method, the model's score and the rows, where all of a plot shares them; else `NULL`.
baseline_caption <- function(object) {
  if (!is.null(series_of(object))) {
    return(NULL)
  }
  first <- !duplicated(object$metric)
  metrics <- as.character(object$metric[first])
  stored <- attr(object, "scores")
  is_stored <- all(metrics %in% colnames(stored))
  scores <- if (is_stored) stored[1, metrics] else object[["baseline"]][first]
  header <- attr(object, "header")
  # Without these lines, other kinds of importance would pass for a plain shuffle.
  kinds <- header[intersect(c("Method", "Given", "Times"), names(header))]
  c(
    paste0(names(kinds), ": ", kinds, recycle0 = TRUE),
    if (length(scores) > 0) paste("Baseline:", toString(paste(metrics, signif(scores, 3)))),
    paste("Rows:", header[["Rows"]])
  )
}

# A column's value for each feature, by name, where a plot has only one; else `NULL`.
feature_values <- function(object, column) {
  known <- which(!is.na(object[[column]]))
  pairs <- vctrs::vec_unique(vctrs::data_frame(
    feature = as.character(object$feature[known]), value = object[[column]][known]
  ))
  if (length(known) > 0 && !anyDuplicated(pairs$feature)) {
    stats::setNames(pairs$value, pairs$feature)
  }
}

# Names for an axis, each followed by its predictability or its Shapley share if it has one.
feature_labels <- function(names, object) {
  predictability <- c(numeric(), feature_values(object, "predictability"))[names]
  # Only a feature that is determined shows as 100%.
  percent <- ifelse(predictability < 1, pmin(round(100 * predictability), 99), 100)
  share <- round(100 * c(numeric(), feature_values(object, "share"))[names])
  paste0(
    axis_names(names), ifelse(is.na(percent), "", paste0(" (", percent, "% predictable)")),
    ifelse(is.na(share), "", paste0(" (share ", share, "%)"))
  )
}
