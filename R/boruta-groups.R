# Groups of features that Boruta tests as one.

# Make the function that turns a matrix with a row per feature into the sums of each group.
group_adder <- function(members) {
  if (is.null(members)) {
    return(identity)
  }
  features <- unlist(members, use.names = FALSE)
  group <- rep(seq_along(members), lengths(members))
  function(scores) unname(rowsum(scores[features, , drop = FALSE], group, reorder = FALSE))
}
