#' Groups from sets whose members the data may lack
#'
#' A name in `groups` that is no column of `x` is an error, because it is usually a typing mistake.
#' Gene sets and other published lists, though, nearly always name features that were not measured.
#' `groups_from_sets()` drops those, and then the sets that have become too small. A message counts
#' both.
#'
#' @inheritParams groups_from_names
#' @param sets (`list`) A named list of character vectors. Sets may overlap.
#' @param min_size (`integer(1)`) The fewest members that a set must have in `x`.
#' @return A named list of character vectors of column names, for any `groups` argument.
#' @export
#' @examples
#' sets <- list(
#'   size = c("wt", "disp", "length"), power = c("hp", "torque"), comfort = c("seats", "noise")
#' )
#' groups_from_sets(mtcars, sets)
groups_from_sets <- function(x, sets, min_size = 1) {
  names <- group_candidates(x)
  check_given(sets)
  min_size <- check_count(min_size)
  if (!is.list(sets) || !rlang::is_named(sets) || !all(vapply(sets, holds_labels, logical(1)))) {
    stop_argument(sets, "sets", "a named list of character vectors")
  }
  sets <- lapply(sets, function(set) unique(as.character(set)))
  members <- unlist(sets, use.names = FALSE)
  is_present <- members %in% names
  owners <- factor(rep(seq_along(sets), lengths(sets)), seq_along(sets))
  groups <- rlang::set_names(split(members[is_present], owners[is_present]), names(sets))
  groups <- groups[lengths(groups) >= min_size]
  if (length(groups) == 0) {
    stop_featsift("groups", c(
      "No set has {min_size} or more members among the columns of {.arg x}.",
      i = if (any(members %in% rownames(x))) {
        "Its rows have these names: give {.code t(x)}, with one row per observation."
      } else {
        "The sets have names such as {.val {utils::head(members, 3)}}, and {.arg x} such as
         {.val {utils::head(names, 3)}}."
      }
    ))
  }
  absent <- length(unique(members[!is_present]))
  dropped <- length(sets) - length(groups)
  if (absent + dropped > 0) {
    inform_featsift("absent_members", c(
      if (absent > 0) "Leaving out {absent} member{?s} that {.arg x} lacks.",
      if (dropped > 0) "Leaving out {dropped} set{?s} with fewer than {min_size} member{?s}."
    ))
  }
  groups
}
