# Giving a model's functions each column as it was in training.

# Make a sift model's functions follow its `levels` and `bit_columns`.
with_training_columns <- function(fields) {
  known <- fields[intersect(c("levels", "bit_columns"), names(fields))]
  functions <- grep("^(predict$|labels|survival|read)", names(fields), value = TRUE)
  for (name in if (length(known) > 0) functions) {
    fields[[name]] <- on_training_columns(fields[[name]], known, startsWith(name, "read"))
  }
  fields
}

# `with_training_columns()` for one function.
# * `fn`, a `function(object, x, ...)`: the function.
# * `is_reader`: whether it reads the model, and so cannot skip rows.
on_training_columns <- function(fn, known, is_reader) {
  list(fn, known, is_reader)
  function(object, x, ...) {
    if (!is.data.frame(x)) {
      return(fn(object, x, ...))
    }
    data <- as_model_frame(x)
    for (name in known$bit_columns) {
      data[[name]] <- unclass(bit64::as.integer64(data[[name]]))
    }
    unseen <- unseen_rows(data, known$levels)
    if (is_reader && any(unseen)) {
      stop_not_native("the model cannot predict rows with new levels", unseen)
    }
    predict_usable(restore_levels(data, known$levels), function(rows) fn(object, rows, ...), unseen)
  }
}

# The `integer64` columns that a tree model misread in training, taking their bits for doubles. Such
# doubles are tiny but in the right order, so the trees work if they get the same doubles again.
bit_columns <- function(x, names, column, threshold) {
  wide <- columns_where(x, names, function(values) inherits(values, "integer64"))
  Filter(x = wide, function(name) {
    sizes <- abs(threshold[column == match(name, names)])
    any(sizes > 0) && all(sizes < 1e-100)
  })
}
