# The simulated data of boruta-simulation.R. Each design is a function that makes one data set: `x`,
# `y`, the positions of the `relevant` columns, and any further `arguments` of select_boruta().

draw_classes <- function(log_odds) {
  factor(stats::runif(length(log_odds)) < stats::plogis(log_odds))
}

# Blocks of `width` columns that correlate at `correlation`, through one of `causes` each.
correlated_blocks <- function(causes, width, correlation) {
  sqrt(1 - correlation) * noise_matrix(nrow(causes), ncol(causes) * width) +
    sqrt(correlation) * causes[, rep(seq_len(ncol(causes)), each = width)]
}

xor_of_two <- function(columns) {
  x <- noise_matrix(300, columns)
  list(x = x, y = draw_classes(3 * sign(x[, 1] * x[, 2])), relevant = 1:2)
}

five_weak <- function(outcome) {
  x <- noise_matrix(200, 100)
  list(x = x, y = outcome(rowSums(x[, 1:5])), relevant = 1:5)
}

# Each of the first columns is shifted in one class.
shifted_classes <- function(classes, relevant, shift, rows = 200, columns = 100) {
  x <- noise_matrix(rows, columns)
  y <- sample(classes, rows, TRUE)
  for (at in seq_len(relevant)) x[, at] <- x[, at] + shift * (y == at %% classes + 1)
  list(x = x, y = factor(y), relevant = seq_len(relevant))
}

signal_designs <- list(
  weak = function() five_weak(function(sum) draw_classes(0.8 * sum)),
  blocks = function() {
    causes <- noise_matrix(200, 10)
    x <- correlated_blocks(causes, 10, 0.7)
    list(x = x, y = draw_classes(1.2 * causes[, 1] + 0.8 * causes[, 2]), relevant = 1:20)
  },
  xor_30 = function() xor_of_two(30),
  xor_100 = function() xor_of_two(100),
  friedman = function() {
    x <- stats::pnorm(noise_matrix(150, 100))
    y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] + 5 * x[, 5]
    list(x = x, y = y + stats::rnorm(150), relevant = 1:5)
  },
  mixed = function() {
    x <- noise_matrix(200, 100)
    binary <- c(1:3, 6:52)
    x[, binary] <- sign(x[, binary])
    list(x = x, y = draw_classes(0.7 * rowSums(x[, 1:5])), relevant = 1:5)
  },
  small = function() shifted_classes(2, 30, 0.33, rows = 300, columns = 200),
  three_classes = function() shifted_classes(3, 6, 0.65),
  six_classes = function() shifted_classes(6, 6, 0.9),
  numeric = function() five_weak(function(sum) 0.35 * sum + stats::rnorm(200)),
  skewed_outcome = function() five_weak(function(sum) exp(0.35 * sum + stats::rnorm(200))),
  factors = function() {
    x <- as.data.frame(noise_matrix(300, 60))
    levels <- rep(c(3, 8, 25), 10)
    x[1:30] <- lapply(levels, function(count) factor(sample(count, 300, TRUE)))
    effects <- vapply(x[1:3], function(column) 2 * (as.integer(column) %% 2) - 1, numeric(300))
    list(x = x, y = 0.3 * (rowSums(effects) + x[[31]]) + stats::rnorm(300), relevant = c(1:3, 31))
  },
  # A step, a bump, a rare tail, a product, and missingness that depends on the outcome.
  shapes = function() {
    x <- noise_matrix(400, 60)
    y <- 0.6 * (x[, 1] > 0.5) + 0.6 * (abs(x[, 2]) < 0.5) + 1.5 * (x[, 3] > 1.8) +
      0.5 * x[, 4] * x[, 5] + stats::rnorm(400)
    x[stats::runif(400) < stats::plogis(0.5 * y - 1.5), 6] <- NA
    list(x = x, y = y, relevant = 1:6)
  },
  # Forty groups of 1 to 16 columns; the first three have small effects in all their members.
  groups = function() {
    sizes <- c(4, 8, 16, rep_len(c(1, 2, 4, 16), 37))
    x <- noise_matrix(200, sum(sizes))
    groups <- split(colnames(x), factor(rep(paste0("g", 1:40), sizes), paste0("g", 1:40)))
    y <- drop(x[, 1:28] %*% rep(1 / sqrt(sizes[1:3]), sizes[1:3])) + stats::rnorm(200, sd = 1.7)
    list(x = x, y = y, relevant = 1:3, arguments = list(groups = groups))
  },
  tied_weights_signal = function() {
    data <- five_weak(function(sum) 0.6 * sum + stats::rnorm(200))
    c(data, list(arguments = list(weights = exp(data$x[, 1]))))
  },
  subjects_signal = function() in_subjects(effect = 1),
  batches_signal = function() in_batches(effect = 0.7)
)

# Forty subjects of 3 to 9 rows. A third of the columns are constant within subjects, a third drift
# within them, and a third are new in each row. The first of each kind may matter.
in_subjects <- function(effect) {
  subject <- rep(1:40, sample(3:9, 40, TRUE))
  rows <- length(subject)
  drift <- function() stats::ave(stats::rnorm(rows), subject, FUN = cumsum) / 2
  x <- noise_matrix(rows, 60)
  x[, seq(1, 60, 3)] <- noise_matrix(40, 20)[subject, ]
  x[, seq(2, 60, 3)] <- replicate(20, drift())
  y <- effect * drop(x[, 1:3] %*% c(1.2, 0.8, 0.6)) + stats::rnorm(40)[subject] + drift() +
    stats::rnorm(rows, sd = 0.5)
  list(x = x, y = y, relevant = if (effect > 0) 1:3, arguments = list(subjects = subject))
}

# Five batches shift the outcome and every second column.
in_batches <- function(effect) {
  batch <- sample(5, 200, TRUE)
  x <- noise_matrix(200, 100)
  y <- draw_classes(effect * rowSums(x[, 1:4]) + seq(-1.5, 1.5, length.out = 5)[batch])
  x[, c(TRUE, FALSE)] <- x[, c(TRUE, FALSE)] + noise_matrix(5, 50)[batch, ]
  list(x = x, y = y, relevant = if (effect > 0) 1:4, arguments = list(strata = batch))
}

# Times whose hazard is `exp(effect)` per unit of each of the first five columns, and whose rate of
# censoring is `rate` times `exp(dependence)` per unit of the sixth. That column is not relevant.
censored_times <- function(effect, rate, dependence = 0) {
  x <- noise_matrix(300, 100)
  event <- stats::rexp(300, exp(effect * rowSums(x[, 1:5])))
  exit <- stats::rexp(300, rate * exp(dependence * x[, 6]))
  y <- survival::Surv(pmin(event, exit), event <= exit)
  list(x = x, y = y, relevant = if (effect > 0) 1:5)
}

# About 30% of the rows are censored at a rate of 0.4, half at 1, and 70% at 2.5.
survival_designs <- list(
  survival_noise_30 = function() censored_times(0, 0.4),
  survival_noise_70 = function() censored_times(0, 2.5),
  survival_30 = function() censored_times(0.35, 0.4),
  survival_70 = function() censored_times(0.35, 2.5),
  survival_noise_dependent = function() censored_times(0, 1, dependence = 1),
  survival_dependent = function() censored_times(0.35, 1, dependence = 1),
  survival_strong_dependent = function() censored_times(1, 1, dependence = 1.5)
)

pure_noise <- function(x, y = draw_classes(numeric(nrow(x)))) list(x = x, y = y)

noise_designs <- list(
  noise = function() pure_noise(noise_matrix(200, 100)),
  noise_skewed = function() pure_noise(exp(2 * noise_matrix(200, 100)), exp(2 * stats::rnorm(200))),
  noise_binary = function() {
    pure_noise(+(stats::pnorm(noise_matrix(200, 100)) < rep(c(0.02, 0.1, 0.5, 0.95), each = 200)))
  },
  noise_levels = function() {
    x <- as.data.frame(noise_matrix(200, 100))
    x[1:50] <- lapply(rep(c(3, 10, 30, 60, 100), 10), function(count) {
      factor(sample(count, 200, TRUE))
    })
    pure_noise(x)
  },
  noise_missing = function() {
    x <- noise_matrix(200, 100)
    pure_noise(replace(x, stats::runif(length(x)) < rep(c(0, 0.8, 0.9, 0.97), each = 200), NA))
  },
  noise_correlated = function() pure_noise(correlated_blocks(noise_matrix(200, 5), 20, 0.95)),
  noise_rare_class = function() pure_noise(noise_matrix(200, 100), factor(1:200 <= 10)),
  noise_five_classes = function() pure_noise(noise_matrix(200, 100), gl(5, 40)),
  noise_wide = function() pure_noise(noise_matrix(40, 2000)),
  noise_tall = function() pure_noise(noise_matrix(5000, 10)),
  noise_weights = function() {
    c(pure_noise(noise_matrix(200, 100)), list(arguments = list(weights = stats::rexp(200)^2)))
  },
  # Weights that rise with the first column, over a range of about 200 to 1.
  noise_tied_weights = function() {
    x <- noise_matrix(200, 100)
    c(pure_noise(x), list(arguments = list(weights = exp(x[, 1]))))
  },
  noise_tail_weights = function() {
    x <- noise_matrix(300, 30)
    weights <- ifelse(x[, 1] > 1.3, 20, 1) * (1 + x[, 2]^2)
    c(pure_noise(x, stats::rnorm(300)), list(arguments = list(weights = weights)))
  },
  noise_level_weights = function() {
    x <- data.frame(noise_matrix(300, 29), region = factor(sample(8, 300, TRUE)))
    c(pure_noise(x, gl(3, 100)), list(arguments = list(weights = 2^as.integer(x$region))))
  },
  # The test was settled on the three kinds of weights above, and not changed for these.
  noise_propensity_weights = function() {
    x <- correlated_blocks(noise_matrix(300, 6), 5, 0.7)
    chance <- stats::plogis(1.5 * x[, 1])
    weights <- 1 / ifelse(stats::runif(300) < chance, chance, 1 - chance)
    c(pure_noise(x), list(arguments = list(weights = weights)))
  },
  noise_subjects = function() in_subjects(effect = 0),
  # Each subject has one class, and from 1 to 30 rows.
  noise_subject_classes = function() {
    subject <- rep(1:40, ceiling(30 * stats::runif(40)^3))
    own <- noise_matrix(40, 60)[subject, ]
    x <- own + noise_matrix(length(subject), 60) * rep(c(0, 1, 10), each = length(subject))
    c(pure_noise(x, gl(2, 1, 40)[subject]), list(arguments = list(subjects = subject)))
  },
  noise_batches = function() in_batches(effect = 0)
)
