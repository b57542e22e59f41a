# The part of a pair's joint effect that is only a curve in one feature plus a curve in the other.
#
# The mean second difference asks the model about rows in which two correlated features disagree.
# What it says there leaks into the joint effect as such curves, and so does any error of the donors
# that all rows share. Taking them out leaves what no additive model could give (Hooker 2007,
# Journal of Computational and Graphical Statistics 16, 709-732).

# Make a `function(joint, members)`, which gives the residuals of a matrix with a row per position
# from its least-squares curves in the columns of some groups.
# * `strata`: a code for each row. Each stratum has its own curves.
curve_remover <- function(bound, groups, strata) {
  parts <- lapply(split(seq_along(bound$receivers), strata[bound$receivers]), function(positions) {
    rows <- bound$receivers[positions]
    list(
      positions = positions, root = sqrt(bound$data$weights[rows] %||% 1),
      bases = lapply(groups, group_basis, bound$x, rows)
    )
  })
  function(joint, members) {
    for (part in parts) {
      basis <- do.call(cbind, c(list(rep(1, length(part$positions))), part$bases[members]))
      own <- joint[part$positions, , drop = FALSE]
      joint[part$positions, ] <- stats::.lm.fit(basis * part$root, own * part$root)$residuals / part$root
    }
    joint
  }
}

group_basis <- function(columns, x, rows) {
  pieces <- max(round(length(rows)^(1 / 3) / length(columns)), 1)
  most <- ceiling(sqrt(length(rows)))
  basis <- do.call(cbind, lapply(columns, function(column) {
    column_basis(slice_rows(pull_column(x, column), rows), pieces, most)
  }))
  if (NCOL(basis) > most) stats::prcomp(basis, rank. = most)$x else basis
}

column_basis <- function(values, pieces, most) {
  if (!is_plain_column(values)) {
    return(NULL)
  }
  keys <- sort_keys(values)
  if (is_categorical(plain_values(values))) {
    codes <- match(keys, unique(keys))
    return(outer(codes, utils::head(order(-tabulate(codes)), most), `==`) + 0)
  }
  is_known <- is.finite(keys)
  sorted <- sort(keys[is_known])
  knots <- unique(sorted)
  if (length(knots) > pieces + 1) knots <- unique(sorted[spread_rows(length(sorted), pieces + 1)])
  hinges <- outer(keys, knots[-length(knots)], function(key, knot) pmax(key - knot, 0))
  hinges[!is_known, ] <- 0
  cbind(hinges, if (!all(is_known)) !is_known)
}
