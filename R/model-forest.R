# What ranger and randomForest share: the mean over trees, and leaves that vote.

# The output of a forest that averages its trees.
# * `classes`: the classes. Two need only the second's output.
forest_output <- function(trees, classes) {
  outputs <- if (length(classes) > 2) length(classes) else 1
  native_output(numeric(outputs), 1 / trees, classes = classes)
}

# The `value` and `first_output` of leaves that each cast one vote.
# * `votes`: every node's class, from 1; anything in an inner node.
vote_leaves <- function(votes, count) {
  votes[is.na(votes) | votes < 1] <- 1L
  if (count == 2) {
    return(list(value = votes - 1))
  }
  list(value = rep(1, length(votes)), first_output = votes - 1L)
}
