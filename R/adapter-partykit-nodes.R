# The nodes of a partykit tree, as steps for `native_chains()`.

# A node's steps, as from `split_steps()` but with the id of each `kid`, and the id of the child
# that a row goes to `otherwise`. A leaf has no step.
# * `has_missing`: for each variable of the tree, whether it has missing values.
party_chain <- function(node, has_missing) {
  if (is.null(node$kids)) {
    return(list(otherwise = NA))
  }
  splits <- c(list(node$split), node$surrogates)
  decides_all <- vapply(splits, function(split) {
    !has_missing[[split$varid]] && !anyNA(split$index)
  }, logical(1))
  splits <- splits[seq_len(match(TRUE, decides_all, length(splits)))]
  steps <- Reduce(function(first, second) Map(c, first, second), lapply(splits, split_steps))
  otherwise <- if (any(decides_all)) utils::tail(steps$kid, 1) else which.max(node$split$prob)
  steps <- lapply(steps, utils::head, max(which(steps$kid != otherwise), 1))
  kids <- vapply(node$kids, function(kid) kid$id, numeric(1))
  c(replace(steps, "kid", list(kids[steps$kid])), otherwise = kids[[otherwise]])
}

# The steps of one split: the `variable`, the `threshold` or `set`, and the `kid` of each.
split_steps <- function(split) {
  if (is.null(split$breaks)) {
    kids <- sort(unique(split$index))
    sets <- lapply(kids, function(kid) which(split$index == kid))
    thresholds <- numeric(length(kids))
  } else {
    breaks <- as.double(split$breaks[is.finite(split$breaks)])
    thresholds <- c(if (split$right) breaks else cpp_last_below(breaks, FALSE), Inf)
    kids <- (split$index %||% seq_along(thresholds))[seq_along(thresholds)]
    sets <- vector("list", length(kids))
    if (anyNA(kids)) {
      stop_not_native("a split leaves a range of numbers undecided")
    }
  }
  list(variable = rep(split$varid, length(kids)), threshold = thresholds, set = sets, kid = kids)
}
