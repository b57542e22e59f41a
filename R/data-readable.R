# Give a table one vector per column. A matrix or data frame column becomes several, named as
# [data.frame()] names them. Every data frame comes back plain or as a tibble, so that `[` takes
# columns and adds no grouping column.
flatten_table <- function(x, keep = character()) {
  if (is_sparse(x) || (holds_numbers(x) && !inherits(x, "integer64"))) {
    return(x)
  }
  names <- column_names(x)
  columns <- if (is.data.frame(x)) unclass(x) else lapply(seq_along(names), pull_column, x = x)
  attributes(columns) <- list(names = names)
  is_nested <- is_nested_column(columns) & !names %in% keep
  if (any(is_nested)) {
    pieces <- lapply(seq_along(columns), function(position) {
      if (is_nested[[position]]) unnest_column(columns[position]) else columns[position]
    })
    columns <- do.call(c, pieces)
  }
  class <- if (inherits(x, "tbl_df")) c("tbl_df", "tbl")
  row_names <- if (is.data.frame(x)) .row_names_info(x, 0L) else .set_row_names(nrow(x))
  attributes(columns) <- list(
    names = names(columns), class = c(class, "data.frame"), row.names = row_names
  )
  if (any(is_nested)) check_table(columns) else columns
}

# Which columns are matrices or data frames.
is_nested_column <- function(columns) {
  is_nested <- !cpp_is_plain_column(columns, NROW(columns[[1]]))
  is_nested[is_nested] <- lengths(lapply(.subset(columns, is_nested), dim)) > 1
  is_nested
}

# For each column of `flatten_table(x)`, the name of the column of `x` that it comes from.
source_columns <- function(x) {
  widths <- rep(1L, ncol(x))
  if (is.data.frame(x)) {
    nested <- which(is_nested_column(x))
    widths[nested] <- vapply(nested, function(at) length(unnest_column(.subset(x, at))), integer(1))
  }
  rep(column_names(x), widths)
}

# Split a matrix or data frame column into a named list of vectors.
# * `column`: the column, in a named list of one.
unnest_column <- function(column) {
  values <- column[[1]]
  if (length(dim(values)) > 2) {
    stop_column_type(values, names(column))
  }
  if (is.data.frame(values)) {
    values <- flatten_table(values)
  }
  positions <- seq_len(ncol(values))
  suffixes <- if (ncol(values) != 1) paste0(".", colnames(values) %||% positions)
  rlang::set_names(lapply(positions, pull_column, x = values), paste0(names(column), suffixes))
}

# Refuse a column that holds neither numbers nor categories.
stop_column_type <- function(values, name) {
  stop_featsift("data", c(
    "Column {.field {name}} is {describe(values)}, not one number or category per row.",
    i = "Convert it or leave it out."
  ))
}

# A table that C++ reads in place, and the positions of its ID-like columns.
# * `features`: the columns that are needed. Others may come back as `NA`.
readable_table <- function(x, features = seq_len(ncol(x))) {
  if (!is.data.frame(x)) {
    return(list(table = x, ids = integer()))
  }
  table <- .subset(x, TRUE)
  special <- which(!cpp_is_plain_column(table, nrow(x)))
  if (length(special) == 0) {
    return(list(table = table, ids = integer()))
  }
  needed <- special[special %in% features]
  table[needed] <- Map(readable_column, table[needed], names(table)[needed], nrow(x))
  ids <- needed[lengths(table[needed]) == 0]
  table[c(ids, special[!special %in% features])] <- list(rep(NA, nrow(x)))
  list(table = table, ids = ids)
}

# One column as numbers or a factor, or `NULL` if it is ID-like.
readable_column <- function(values, name, rows) {
  values <- plain_values(values)
  if (!(holds_numbers(values) || holds_labels(values)) || length(values) != rows) {
    stop_column_type(values, name)
  }
  if (is.ordered(values) || !holds_labels(values)) {
    return(values)
  }
  categories <- read_categories(values)
  labels <- used_labels(categories)
  if (is.character(values)) {
    is_id <- length(labels) >= 5 && length(labels) > 0.8 * sum(!is.na(categories))
    # Any reader would have taken bare digits for numbers, so these were kept as text on purpose.
    if (!is_id || any(matches_text("\\D", labels))) {
      check_not_numbers(labels, name, is_id)
    }
    if (is_id) {
      return(NULL)
    }
    inform_alike_labels(labels, name)
  }
  check_limit(length(labels), "levels", name)
  as_categories(categories, labels)
}
