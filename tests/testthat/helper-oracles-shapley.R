# Shapley values from the worth of every subset. `worth(known)` takes a logical for each player.
naive_shapley <- function(players, worth) {
  subsets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), players)))
  values <- apply(subsets, 1, worth)
  sizes <- rowSums(subsets)
  vapply(seq_len(players), function(player) {
    without <- which(!subsets[, player])
    weights <- 1 / (players * choose(players - 1, sizes[without]))
    sum(weights * (values[without + 2^(player - 1)] - values[without]))
  }, numeric(1))
}

# The loss that each group saves, with every row of `donors` as a donor.
# * `predict`: gives a number or a row of numbers for each row.
# * `loss`: takes the matrix of mean predictions, and gives the loss of each row.
naive_shares <- function(predict, x, loss, groups = as.list(seq_len(ncol(x))), donors = x,
                         weights = rep(1, nrow(x)), donor_weights = rep(1, nrow(donors))) {
  rows <- rep(seq_len(nrow(x)), each = nrow(donors))
  own <- x[rows, , drop = FALSE]
  donated <- donors[rep(seq_len(nrow(donors)), nrow(x)), , drop = FALSE]
  shares <- naive_shapley(length(groups), function(known) {
    mixed <- own
    for (column in unlist(groups[!known])) mixed[, column] <- donated[, column]
    means <- rowsum(as.matrix(predict(mixed)) * donor_weights, rows) / sum(donor_weights)
    -stats::weighted.mean(loss(means), weights)
  })
  stats::setNames(shares, names(groups) %||% colnames(x))
}
