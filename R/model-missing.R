# Rows with missing values, for models that refuse or drop them.

# Which rows have a missing value.
is_incomplete <- function(table) {
  if (is_sparse(table)) {
    return(seq_len(nrow(table)) %in% (table@i[is.na(table@x)] + 1L))
  }
  !stats::complete.cases(table)
}

# Predict the rows that a model can take, and give `NA` for the others.
# * `predict`, a `function(data)`: returns a vector or matrix.
predict_complete <- function(data, predict, needed = data) {
  predict_usable(data, predict, if (anyNA(needed)) is_incomplete(needed))
}

# `predict_complete()` for any choice of rows.
predict_usable <- function(data, predict, unusable) {
  if (!any(unusable)) {
    return(predict(data))
  }
  rows <- which(!unusable)
  if (length(rows) == 0) {
    return(rep(NA_real_, nrow(data)))
  }
  vctrs::vec_slice(predict(slice_rows(data, rows)), match(seq_len(nrow(data)), rows))
}

# Refuse to read a model whose `predict` gives `NA` for some of the rows.
check_native_complete <- function(needed) {
  if (anyNA(needed)) {
    stop_not_native("the model cannot predict rows with missing values", is_incomplete(needed))
  }
}
