# Tables as the modelling frameworks take them.

# glmnet refuses a single column, so it gets a second that is all 0.
padding_name <- "featsift_padding"

# Any table as a data frame, under the names that results use.
learner_frame <- function(x) {
  if (is.data.frame(x)) {
    return(slice_columns(x, seq_along(x), plain = TRUE))
  }
  rlang::set_names(as.data.frame(as.matrix(check_table(x))), column_names(x))
}

# A `function(x)` that makes a table fit for a learner, or `NULL` where `x` is as it should be.
frame_preparer <- function(learner, x) {
  pads <- "glmnet" %in% learner$packages && identical(dim(x)[-1], 1L)
  if (learner$takes == "any") {
    return(if (pads) pad_table)
  }
  frame <- learner_frame(x)
  is_plain <- learner$takes == "plain"
  is_taken <- function(values) {
    is_typed <- (is.logical(values) && is.vector(values)) || inherits(values, c("Date", "POSIXct"))
    is.factor(values) || (is.numeric(values) && is.vector(values)) || (is_typed && !is_plain)
  }
  cleans <- (learner$takes != "frame" && !all(vapply(frame, is_taken, logical(1)))) ||
    (is_plain && !identical(make.names(names(frame)), names(frame)))
  if (cleans || pads || is_sparse(x) || !identical(colnames(x), names(frame))) {
    new_frame_preparer(if (cleans) column_prototypes(frame), is_plain, pads)
  }
}

# It is made apart, so that it holds no table when it is sent to a worker.
new_frame_preparer <- function(prototypes, is_plain, pads) {
  list(prototypes, is_plain, pads)
  function(x) {
    x <- learner_frame(x)
    if (!is.null(prototypes)) {
      x <- vctrs::new_data_frame(conform_columns(x, prototypes))
    }
    if (!is.null(prototypes) && is_plain) {
      as_plain <- function(values) if (is.factor(values)) values else as.double(unclass(values))
      x[] <- lapply(x, as_plain)
      names(x) <- make.names(names(x), unique = TRUE)
    }
    if (pads) pad_table(x) else x
  }
}

# Any table with the padding column added.
pad_table <- function(x) {
  do.call(cbind, rlang::set_names(list(x, 0), c("", padding_name)))
}

# Each column as the selectors read it, with no rows.
column_prototypes <- function(x) {
  # The verb has said what there is to say of these columns, and every fold would repeat it.
  table <- suppressMessages(readable_table(flatten_table(x))$table, "featsift_message")
  lapply(table, `[`, 0)
}

# The columns of any rows, with the levels of training; another level is a missing value.
conform_columns <- function(x, prototypes) {
  x <- flatten_table(x)
  Map(function(prototype, values) {
    if (!holds_labels(values) && !is.factor(prototype)) {
      return(plain_values(values))
    }
    if (identical(attributes(values), attributes(prototype)) && is.factor(values)) {
      return(values)
    }
    values <- read_categories(if (is.factor(values)) values else as.character(values))
    `attributes<-`(match(levels(values), levels(prototype))[values], attributes(prototype))
  }, prototypes, .subset(x, match_columns(names(prototypes), column_names(x))))
}

# `name`, changed if a table already has such a column.
free_name <- function(name, x) {
  make.unique(c(column_names(x), name))[[ncol(x) + 1]]
}
