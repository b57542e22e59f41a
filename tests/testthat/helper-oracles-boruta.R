# One source's importances for the columns of `x`, with no shadow unless `shadowed` asks for some.
score_once <- function(source, x, y, weights = NULL, shadowed = integer(), seed = 1, threads = 2L) {
  view <- selector_data(x, y, weights = weights, outcome = "any")
  round <- new_round(seq_along(view$columns), shadowed, seed, 1L)
  prepare_source(as_source(source), view, threads)(round, function(share) NULL)
}

robot_sensors <- function() {
  x <- noise_matrix(300, 8)
  risk <- stats::plogis(1.6 * x[, 1] + 1.2 * x[, 3] + 0.8 * x[, 6])
  list(x = x, y = stats::runif(300) < risk)
}

madelon_relevant <- c(
  29, 49, 65, 106, 129, 154, 242, 282, 319, 337, 339, 379, 434, 443, 452, 454, 456, 473, 476, 494
)

standardise_columns <- function(x, weights = rep(1, nrow(x))) {
  centred <- sweep(x, 2, colSums(x * weights) / sum(weights))
  sweep(centred, 2, sqrt(colSums(centred^2 * weights) / sum(weights)), "/")
}

absolute_correlation <- function(x, y) {
  abs(drop(stats::cor(as.matrix(x), as.numeric(y))))
}

# Boruta's bookkeeping, one feature at a time, from a table of hits with a row per round.
naive_boruta <- function(hit_table, alpha, tests, sequential) {
  last <- nrow(hit_table)
  outcome <- lapply(seq_len(ncol(hit_table)), function(feature) {
    for (round in if (sequential) seq_len(last) else last) {
      hits <- sum(hit_table[seq_len(round), feature])
      for (side in c("greater", "less")) {
        if (stats::binom.test(hits, round, alternative = side)$p.value * tests < alpha) {
          return(list(if (side == "greater") "confirmed" else "rejected", round))
        }
      }
    }
    list("tentative", last)
  })
  decision <- vapply(outcome, `[[`, character(1), 1)
  decided_in <- vapply(outcome, `[[`, integer(1), 2)
  rounds <- ifelse(decision == "rejected", decided_in, max(decided_in))
  hits <- vapply(seq_along(rounds), function(at) sum(hit_table[seq_len(rounds[at]), at]), 1L)
  list(decision = decision, rounds = rounds, hits = hits)
}

# The calibrated test's unadjusted p-values, one shadow at a time. `real` is an array of units by
# rounds by views, and `null` one of units by shadows by views.
naive_calibration <- function(real, null) {
  places <- lapply(seq_len(dim(real)[[3]]), function(view) {
    own <- null[, , view]
    common <- exp(mean(log(apply(own, 1, stats::sd))))
    floored <- function(spread) max(spread, common / 10)
    halves <- apply(own - rowMeans(own), 1, function(row) {
      log(c(floored(sqrt(mean(row[c(TRUE, FALSE)]^2))), floored(sqrt(mean(row[c(FALSE, TRUE)]^2)))))
    })
    trust <- max(1 - mean((halves[1, ] - halves[2, ])^2) / stats::var(colSums(halves)), 0)
    standard <- function(value, others) {
      (value - mean(others)) / (floored(stats::sd(others))^trust * common^(1 - trust))
    }
    shadows <- mapply(function(unit, at) {
      standard(own[unit, at], own[unit, -at])
    }, row(own), col(own))
    units <- vapply(seq_len(nrow(own)), function(unit) {
      standard(stats::median(real[unit, , view]), own[unit, ])
    }, numeric(1))
    place <- function(value, others) c(1, 10)[[view]] * sum(others >= value) - atan(value) / 4
    list(
      units = vapply(units, place, numeric(1), shadows),
      shadows = vapply(seq_along(shadows), function(at) place(shadows[at], shadows[-at]), 1)
    )
  })
  best <- function(part) do.call(pmin, lapply(places, `[[`, part))
  shadows <- best("shadows")
  vapply(best("units"), function(place) (1 + sum(shadows <= place)) / (1 + length(shadows)), 1)
}

# The share of noise among the confirmed features, and the number of true finds, over seeds.
# `draw` gives a list of select_boruta()'s arguments, whose first `relevant` features matter.
discovery_rates <- function(seeds, relevant, draw) {
  rowMeans(vapply(seeds, function(seed) {
    set.seed(seed)
    arguments <- draw()
    result <- do.call(select_boruta, c(arguments, threads = 1))
    units <- names(arguments$groups) %||% colnames(arguments$x)
    found <- match(result$feature[result$selected], units)
    c(false = sum(found > relevant) / max(length(found), 1), true = sum(found <= relevant))
  }, numeric(2)))
}

undecided_boruta <- function() {
  set.seed(1)
  x <- noise_matrix(200, 12)
  y <- drop(x %*% seq(0.6, 0, length.out = 12)) + stats::rnorm(200)
  select_boruta(x, y, test = "hits", importance = absolute_correlation, rounds = 14)
}

wide_boruta <- function(columns, rounds = 25) {
  set.seed(1)
  x <- noise_matrix(60, columns)
  colnames(x)[1:3] <- c(paste0(strrep("a", 30), 1:2, strrep("z", 30)), "(best shadow)")
  y <- rowSums(x[, 1:3])
  suppressWarnings(
    select_boruta(x, y, test = "hits", importance = absolute_correlation, rounds = rounds)
  )
}
