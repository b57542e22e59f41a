# False finds and power of both shadow rules and of importance_glm(), beside the Boruta package.
# Cases are "<scenario> <method>", such as "noise all" or "xor Boruta". Every method sees the same
# data sets; the slow peer sees only the first few.

source("bench/common.R")
source("tests/testthat/helper-oracles-boruta.R")

draw_classes <- function(log_odds) {
  factor(stats::runif(length(log_odds)) < stats::plogis(log_odds))
}

# Each makes one data set, whose first `relevant` columns carry information on `y`.
scenarios <- list(
  noise = function() {
    list(x = noise_matrix(200, 100), y = draw_classes(numeric(200)), relevant = 0)
  },
  weak = function() {
    x <- noise_matrix(200, 100)
    list(x = x, y = draw_classes(0.8 * rowSums(x[, 1:5])), relevant = 5)
  },
  # Ten blocks of ten columns correlate at 0.7 inside; the first two blocks' causes drive `y`.
  blocks = function() {
    causes <- noise_matrix(200, 10)
    x <- sqrt(0.3) * noise_matrix(200, 100) + sqrt(0.7) * causes[, rep(1:10, each = 10)]
    list(x = x, y = draw_classes(1.2 * causes[, 1] + 0.8 * causes[, 2]), relevant = 20)
  },
  xor = function() {
    x <- noise_matrix(300, 30)
    list(x = x, y = draw_classes(3 * sign(x[, 1] * x[, 2])), relevant = 2)
  }
)

methods <- list(
  all = function(x, y) selected_features(select_boruta(x, y, threads = threads)),
  undropped = function(x, y) {
    selected_features(select_boruta(x, y, shadows = "undropped", threads = threads))
  },
  glm = function(x, y) {
    selected_features(select_boruta(x, y, importance = importance_glm(), threads = threads))
  },
  Boruta = function(x, y) Boruta::getSelectedAttributes(Boruta::Boruta(x, y, threads = threads))
)

simulate <- function(scenario, method, data_sets) {
  counts <- vapply(seq_len(data_sets), function(seed) {
    set.seed(seed)
    data <- scenarios[[scenario]]()
    found <- match(methods[[method]](data$x, data$y), colnames(data$x))
    c(true = sum(found <= data$relevant), false = sum(found > data$relevant), of = data$relevant)
  }, numeric(3))
  any_false <- mean(counts["false", ] > 0)
  cat(sprintf(
    "%-7s %-10s %3d data sets: any false %3.0f%% (s.e. %2.0f), mean false %.2f, true %.2f of %d\n",
    scenario, method, data_sets, 100 * any_false,
    100 * sqrt(any_false * (1 - any_false) / data_sets),
    mean(counts["false", ]), mean(counts["true", ]), counts["of", 1]
  ))
}

own_data_sets <- c(noise = 200, weak = 50, blocks = 50, xor = 50)
peer_data_sets <- c(noise = 20, weak = 20, blocks = 5, xor = 5)

for (scenario in names(scenarios)) {
  for (method in names(methods)) {
    data_sets <- (if (method == "Boruta") peer_data_sets else own_data_sets)[[scenario]]
    if (is_wanted(paste(scenario, method))) simulate(scenario, method, data_sets)
  }
}
