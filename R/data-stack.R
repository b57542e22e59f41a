# Putting the rows of `reference` below those of `x`.

# The rows of `x` and then those of `other`, with no row names. The result has the class and the
# columns of `x`, and `other` may have more columns or another order.
stack_rows <- function(x, other) {
  UseMethod("stack_rows")
}

#' @export
stack_rows.data.frame <- function(x, other) {
  more <- lapply(shared_columns(x, other), pull_column, x = without_missing_codes(other))
  columns <- Map(stack_values, .subset(x, TRUE), more, column_names(x))
  rebuild_frame(columns, x, nrow(x) + nrow(other))
}

#' @export
stack_rows.default <- function(x, other) {
  other <- as_matrix_like(x, other)
  # `x` may be too large to copy twice.
  is_bare <- is.matrix(x) && !is.object(x) && identical(typeof(x), typeof(other))
  stacked <- if (is_bare) {
    rbind(x, unclass(other))
  } else {
    stack_values(matrix(x, nrow(x)), matrix(other, nrow(other)))
  }
  kept <- attributes(x)
  kept[c("names", "tsp", if (stats::is.ts(x)) "class")] <- NULL
  kept$dim[[1]] <- nrow(stacked)
  if (!is.null(kept$dimnames)) {
    kept$dimnames[1] <- list(NULL)
  }
  attributes(stacked) <- kept
  stacked
}

#' @export
stack_rows.dgCMatrix <- function(x, other) {
  other <- Matrix::Matrix(as_matrix_like(x, other), sparse = TRUE, doDiag = FALSE)
  `dimnames<-`(rbind(x, other), list(NULL, colnames(x)))
}

# Where `other` has each column of the table `x`. If either has no names, the order decides.
shared_columns <- function(x, other) {
  check_table(other, arg = "reference")
  if (is.null(colnames(x)) || is.null(colnames(other))) {
    check_same_shape(x, other)
    return(seq_len(ncol(x)))
  }
  positions <- match(column_names(x), column_names(other))
  if (anyNA(positions)) {
    stop_featsift(c("reference", "names"), c(
      "{.arg reference} lacks the column{?s} {.val {column_names(x)[is.na(positions)]}}.",
      i = "It needs every feature of {.arg x}."
    ))
  }
  positions
}

check_same_shape <- function(x, other) {
  if (!identical(dim(x)[-1], dim(other)[-1])) {
    stop_featsift("reference", c(
      "{.arg reference} is {describe(other)}, but {.arg x} is {describe(x)}.",
      i = "Without column names to match, they may differ only in their rows."
    ))
  }
}

# `other` as a matrix or an array with the columns of the matrix or array `x`.
as_matrix_like <- function(x, other) {
  if (!is_table(x)) {
    check_same_shape(x, check_table(other, TRUE, "reference"))
    return(other)
  }
  other <- slice_columns(without_missing_codes(other), shared_columns(x, other), plain = TRUE)
  if (!is.character(x) && !is_sparse(other)) {
    columns <- if (is.data.frame(other)) other else list(other[, 1])
    refused <- which(!vapply(columns, function(own) is.numeric(own) || is.logical(own), logical(1)))
    for (at in refused) stop_other_type(pull_column(x, at), columns[[at]], column_names(x)[[at]])
  }
  if (is_sparse(x) && is_sparse(other)) other else as.matrix(other)
}

# One column of each. It keeps its type unless that would lose values, as whole numbers would lose
# fractions. A factor gets any further levels after its own.
stack_values <- function(values, more, name = "its cells") {
  if (is.factor(values) && holds_labels(more)) {
    levels(values) <- union(levels(values), used_labels(more))
    return(replace(values, length(values) + seq_along(more), as.character(more)))
  }
  # A column with no values is read from a file as logical, whatever it stands for.
  if (!is.logical(values) || !all(is.na(values))) {
    more <- or_else(vctrs::vec_cast(more, values), more)
  }
  or_else(vctrs::vec_c(values, more), stop_other_type(values, more, name))
}

stop_other_type <- function(values, more, name) {
  stop_featsift("reference", c(
    "{.arg reference} has {.cls {vctrs::vec_ptype_full(more)}} for {.field {name}}, where {.arg x}
     has {.cls {vctrs::vec_ptype_full(values)}}.",
    i = "Give both the same type."
  ))
}
