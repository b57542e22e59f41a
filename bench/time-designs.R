# Simulated series for time.R. Each kind is a function that draws one series of variance 1.

autoregressive <- function(coefficients, moving = NULL) {
  model <- list(ar = coefficients, ma = moving)
  spread <- sqrt(1 + sum(stats::ARMAtoMA(c(coefficients, 0), c(moving, 0), 2000)^2))
  function(rows) c(stats::arima.sim(model, rows, n.start = 300)) / spread
}

series_kinds <- list(
  independent = stats::rnorm,
  ar_70 = autoregressive(0.7),
  ar_95 = autoregressive(0.95),
  season_12 = autoregressive(c(numeric(11), 0.7)),
  # The rules were set on the kinds above and on `walk`, and not changed for the others.
  ar_90 = autoregressive(0.9),
  season_7 = autoregressive(c(0.5, numeric(5), 0.6, -0.3)),
  cycle_24 = autoregressive(c(2 * 0.93 * cos(2 * pi / 24), -0.93^2)),
  moving_20 = autoregressive(NULL, rep(1, 19)),
  noisy_drift = local({
    drift <- autoregressive(0.95)
    function(rows) (drift(rows) + stats::rnorm(rows)) / sqrt(2)
  }),
  walk = function(rows) cumsum(stats::rnorm(rows)) / sqrt(rows / 6)
)

# `columns` series of one kind, of which the first `relevant` move the outcome, as does one more
# that is not seen.
plain_series <- function(draw, rows, columns, relevant, effect) {
  x <- replicate(columns, draw(rows))
  list(x = x, y = effect * rowSums(x[, seq_len(relevant), drop = FALSE]) + draw(rows))
}

# Each takes the same arguments, and gives `x`, `y`, and perhaps `subjects`.
time_designs <- c(
  lapply(series_kinds, function(draw) function(...) plain_series(draw, ...)),
  list(
    # The other columns are the lags of one junk sensor.
    lags = function(rows, columns, relevant, effect) {
      data <- plain_series(series_kinds$ar_90, rows, columns, relevant, effect)
      junk <- columns - relevant
      data$x[, relevant + seq_len(junk)] <- stats::embed(series_kinds$ar_90(rows + junk - 1), junk)
      data
    },
    runs = function(...) {
      data <- plain_series(series_kinds$ar_90, ...)
      replace(data, "y", list(factor(data$y > 0)))
    },
    # Fast features hide a slow error in the outcome.
    hidden = function(rows, columns, relevant, effect) {
      data <- plain_series(series_kinds$ar_90, rows, columns, 0, 0)
      data$x[, seq_len(relevant)] <- stats::rnorm(rows * relevant)
      data$y <- data$y + 2 * effect * rowSums(data$x[, seq_len(relevant), drop = FALSE])
      data
    }
  ),
  # Each machine has a level of its own in every series.
  lapply(c(fleet_5 = 5, fleet_10 = 10, fleet_30 = 30), function(machines) {
    function(rows, ...) {
      machine <- rep(seq_len(machines), each = rows / machines)
      draw <- function(rows) {
        own <- c(replicate(machines, series_kinds$ar_90(rows / machines)))
        (0.5 * stats::rnorm(machines)[machine] + own) / sqrt(1.25)
      }
      c(plain_series(draw, rows, ...), list(subjects = machine))
    }
  })
)

# One data set with named columns and a `time_index`.
draw_series <- function(design, rows, columns, relevant, effect) {
  data <- time_designs[[design]](rows, columns, relevant, effect)
  colnames(data$x) <- paste0("x", seq_len(columns))
  machine <- data$subjects %||% rep(1, rows)
  c(data, list(time_index = stats::ave(seq_len(rows), machine, FUN = seq_along)))
}
