# A pair's joint effect: the part of the predictions that no model without it could give.
#
# The mean second difference asks the model about rows in which two correlated features disagree,
# and what it says there leaks into the difference. So does any error of the donors, which all rows
# share. Both look like effects that need only one of the two features, and least squares takes
# those out. This follows Hooker (2007, Journal of Computational and Graphical Statistics 16,
# 709-732).

# The sizes of a group's curves, which only bound the cost: on the data of
# bench/interaction-designs.R, 1, 4 and 10 pieces find the same pairs.
curve_limits <- list(pieces = 4, columns = 12)

# Make a `function(on_scale, moves, members)` that gives a pair's joint effect. All are matrices
# with a row per position. The function takes:
# * `on_scale`: the predictions.
# * `moves`: how far they move on average when the `first`, the `second` and `both` are replaced.
# * `members`: the pair's two places among `groups`.
#
# Each stratum has a fit of its own.
# * `strata`: a code for each row.
joint_finder <- function(bound, groups, strata) {
  parts <- lapply(split(seq_along(bound$receivers), strata[bound$receivers]), function(positions) {
    rows <- bound$receivers[positions]
    list(
      positions = positions, root = sqrt(bound$data$weights[rows] %||% 1),
      curves = lapply(groups, group_curves, bound$x, rows)
    )
  })
  function(on_scale, moves, members) {
    joint <- second_difference(moves)
    for (part in parts) {
      for (output in seq_len(ncol(joint))) {
        own <- function(values) values[part$positions, output]
        # None of these predictions depends on both features.
        replaced <- lapply(moves, function(move) own(on_scale) + own(move))
        allowed <- do.call(cbind, c(1, replaced, part$curves[members])) * part$root
        fit <- stats::.lm.fit(allowed, own(joint) * part$root)
        joint[part$positions, output] <- fit$residuals / part$root
      }
    }
    joint
  }
}

second_difference <- function(moves) {
  moves$both - moves$first - moves$second
}

# A matrix whose columns span curves in some columns of `x`. It has few columns for its rows, as
# each also takes one row's worth of a real joint effect.
group_curves <- function(columns, x, rows) {
  most <- min(round(length(rows)^(1 / 3)), curve_limits$columns)
  columns <- columns[spread_rows(length(columns), most)]
  do.call(cbind, lapply(columns, function(column) {
    column_curves(slice_rows(pull_column(x, column), rows), most %/% length(columns))
  }))
}

# For levels, an indicator of each of the `most` commonest. For numbers, a line that may bend at
# some quantiles, and an indicator of missing values.
column_curves <- function(values, most) {
  if (!is_plain_column(values)) {
    return(NULL)
  }
  keys <- sort_keys(values)
  if (is_categorical(plain_values(values))) {
    codes <- match(keys, unique(keys))
    return(outer(codes, utils::head(order(-tabulate(codes)), most), `==`))
  }
  is_known <- is.finite(keys)
  sorted <- sort(keys[is_known])
  ends <- sorted[spread_rows(length(sorted), min(most, curve_limits$pieces) + 1)]
  hinges <- pmax(outer(keys, unique(ends[-length(ends)]), `-`), 0)
  hinges[!is_known, ] <- 0
  cbind(hinges, if (!all(is_known)) !is_known)
}
