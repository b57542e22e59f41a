# Intervals and p-values for some estimates. Returns a list of the result's numeric columns.
infer_importance <- function(estimates, conf_level) {
  changes <- estimates$changes
  importance <- rowMeans(changes)
  squares <- rowSums((changes - importance)^2)
  df <- pmin(estimates$units, estimates$blocks) - 1
  df[df < 1] <- NA
  quantile <- stats::qt((1 + conf_level) / 2, unique(df))[match(df, unique(df))]
  std_error <- sqrt(estimates$variance)
  ratio <- ifelse(importance == 0 & std_error == 0, -Inf, importance / std_error)
  shape <- if (is.null(estimates$reach)) {
    skewed_interval(ratio, quantile, std_error, estimates$third)
  } else {
    growing_interval(ratio, quantile, std_error, estimates$lift, estimates$reach)
  }
  lapply(list(
    importance = importance,
    std_dev = if (ncol(changes) > 1) sqrt(squares / (ncol(changes) - 1)) else NA_real_ + importance,
    conf_low = importance - shape$below, conf_high = importance + shape$above,
    p_value = stats::pt(shape$statistic, df, lower.tail = FALSE),
    baseline = estimates$baseline, permuted = rowMeans(estimates$permuted)
  ), function(values) replace(values, is.nan(values), NA))
}

# How far an interval reaches `below` and `above` its estimate, and the `statistic`: the quantile at
# which its lower end would be 0. A few units with a long tail hide part of it, so that side is
# lengthened by Johnson's term.
skewed_interval <- function(ratio, quantile, std_error, third) {
  skew <- third / std_error^3 / 6
  skew[!is.finite(skew)] <- 0
  margin <- function(skew) std_error * (quantile + pmax(skew, 0) * (2 * quantile^2 + 1))
  bent <- which(skew < 0 & ratio > 0)
  ratio[bent] <- near_root(-2 * skew[bent], ratio[bent] + skew[bent])
  list(below = margin(-skew), above = margin(skew), statistic = ratio)
}

# As `skewed_interval()`, across folds. A weak feature's importance is like a square: the larger it
# truly is, the more it varies. So both ends move up, the lower one at most to where the held-out
# rows' own variance would put it.
growing_interval <- function(ratio, quantile, std_error, lift, reach) {
  bent <- which(ratio > 0 & is.finite(ratio))
  lifted <- near_root(-(lift / std_error)[bent], ratio[bent])
  ratio[bent] <- pmin(lifted, sqrt(fold_overlap) * ratio[bent])
  margin <- quantile * std_error
  list(
    below = pmax(margin - quantile^2 * lift, margin / sqrt(fold_overlap)),
    above = margin + quantile^2 * reach, statistic = ratio
  )
}

# The q nearest to 0 for which `q + bend * q^2` is `target`; infinite if there is none.
near_root <- function(bend, target) {
  square <- 1 + 4 * bend * target
  ifelse(square < 0, sign(target) * Inf, 2 * target / (1 + sqrt(abs(square))))
}
