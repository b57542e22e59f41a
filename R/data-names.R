# The names of columns: in results, in messages and on axes.

# The names that results use for a table's columns: `V<position>` where there is none.
column_names <- function(x) {
  UseMethod("column_names")
}

#' @export
column_names.default <- function(x) {
  names <- (if (is.data.frame(x)) names(x) else dimnames(x)[[2]]) %||% character(ncol(x))
  is_blank <- is.na(names) | !nzchar(names)
  if (any(is_blank)) replace(names, is_blank, paste0("V", which(is_blank))) else names
}

# The name of each column of a table, or of each cell of an array's observations.
feature_names <- function(x) {
  if (length(dim(x)) == 2) column_names(x) else grid_names("cell", dim(x)[-1])
}

# A name such as `patch_2_1` for each place in a grid, the first axis varying fastest.
grid_names <- function(prefix, extent) {
  Reduce(function(names, size) {
    paste(names, rep(seq_len(size), each = length(names)), sep = "_")
  }, extent, prefix)
}

# The positions of columns that the user named.
# * `wanted`, `names`: the names asked for, and those of the table.
match_columns <- function(wanted, names) {
  positions <- match(wanted, names)
  if (anyNA(positions)) {
    stop_featsift("names", c(
      "The data have no column {.val {unique(wanted[is.na(positions)])}}.",
      i = "They have {length(names)} column{?s}: {.val {shorten_names(utils::head(names, 10))}}.",
      i = if (length(names) == 1) {
        "If they come from a file, read it with its own {.arg sep}."
      } else if (mean(matches_text("^(X|X\\.\\d+|\\.\\.\\.\\d+)$", names)) > 0.5) {
        "If they come from a file, {.arg skip} the lines above its header."
      }
    ))
  }
  positions
}

# Whether an argument names columns of `x`, and is no vector with one value per row.
names_columns <- function(value, x) {
  is.character(value) && is.null(dim(value)) && length(dim(x)) == 2 && length(value) > 0 &&
    length(value) != nrow(x) && (length(value) == 1 || any(value %in% column_names(x)))
}

# Shorten long names for an axis, keeping both ends because either may tell them apart.
shorten_names <- function(names, width = 40L) {
  names <- as.character(names)
  size <- nchar(names, allowNA = TRUE)
  long <- which(size > width)
  half <- (width - 3L) %/% 2L
  ends <- substring(names[long], size[long] - half + 1L)
  short <- replace(names, long, paste0(substr(names[long], 1L, half), "...", ends))
  for (alike in split(long, short[long])) {
    if (length(unique(names[alike])) > 1) {
      short[alike] <- excerpt_difference(names[alike], width)
    }
  }
  short
}

# Shorten names whose ends are alike to their start and the place where they first differ.
excerpt_difference <- function(names, width) {
  shared <- sum(vapply(seq_len(min(nchar(names))), function(count) {
    all(startsWith(names, substr(names[[1]], 1L, count)))
  }, logical(1)))
  start <- width %/% 4L
  from <- max(shared - start, start) + 1L
  paste0(substr(names, 1L, start), "...", substr(names, from, from + width - start - 7L), "...")
}

# `column_names()` for a matrix in which some column has no name; `NULL` for any other `x`.
made_up_names <- function(x) {
  names <- if (length(dim(x)) == 2 && !is.list(x)) column_names(x)
  if (!is.null(names) && !identical(names, colnames(x))) names
}
