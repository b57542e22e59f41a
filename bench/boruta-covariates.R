# select_boruta(conditional =): its false discovery rate, and its true finds beside those of a
# regression that knows the true curves and the relevant features. Cases are the designs' names,
# each also with " noise" for no relevant feature, and "speed".

source("bench/common.R")

# Of 40 features, four may matter, and 16 follow `drive`, two of those four among them.
covariate_design <- function(rows, effect, covariates, drive, curve, shape = identity,
                             noise = stats::rnorm) {
  x <- matrix(noise(rows * 40), rows, dimnames = list(NULL, paste0("x", 1:40)))
  x[, 3:18] <- x[, 3:18] + drive
  x <- shape(x)
  list(
    x = x, covariates = covariates, known = cbind(curve, drive),
    sum = curve + effect * rowSums(x[, 1:4])
  )
}

people <- function(rows) {
  data.frame(age = stats::runif(rows, 20, 80), sex = sample(c("f", "m"), rows, TRUE))
}
with_numbers <- function(data) c(data, list(y = data$sum + stats::rnorm(length(data$sum))))
with_classes <- function(data) {
  c(data, list(y = factor(stats::runif(length(data$sum)) < stats::plogis(data$sum))))
}

designs <- list(
  line = function(effect) {
    who <- people(300)
    age <- (who$age - 50) / 17
    with_numbers(covariate_design(300, 0.22 * effect, who, age, age))
  },
  classes = function(effect) {
    who <- people(400)
    age <- (who$age - 50) / 17
    with_classes(covariate_design(400, 0.55 * effect, who, age, age + (who$sex == "f") - 0.5))
  },
  binary_features = function(effect) {
    who <- people(400)
    age <- (who$age - 50) / 17
    with_classes(
      covariate_design(
        400, 1.2 * effect, who, 1.5 * age, 2 * age - 2.4 * effect, function(x) +(x > 0)
      )
    )
  },
  wave = function(effect) {
    who <- people(300)
    wave <- 1.5 * sin(who$age / 8)
    with_numbers(covariate_design(300, 0.22 * effect, who, wave, wave))
  },
  curve_by_sex = function(effect) {
    who <- people(300)
    bend <- ((who$age - 50) / 20)^2 * (who$sex == "f")
    with_numbers(covariate_design(300, 0.22 * effect, who, bend, bend))
  },
  skewed = function(effect) {
    dose <- exp(stats::rnorm(300))
    with_numbers(covariate_design(300, 0.22 * effect, data.frame(dose), log(dose), dose))
  },
  spread = function(effect) {
    who <- people(300)
    spread <- exp((who$age - 50) / 30)
    data <- covariate_design(300, 0.22 * effect, who, spread, spread, noise = function(count) {
      spread * stats::rnorm(count)
    })
    c(data, list(y = data$sum + spread * stats::rnorm(300), weights = 1 / spread^2))
  },
  # The method was settled on the designs above and on `subjects`, and not changed for the others.
  sites = function(effect) {
    site <- sample(10, 400, TRUE)
    who <- data.frame(site = letters[site], day = as.Date("2020-01-01") + sample(1000, 400, TRUE))
    level <- stats::rnorm(10)[site] + sin(as.double(who$day) / 200)
    with_numbers(covariate_design(400, 0.2 * effect, who, level, level, noise = function(count) {
      stats::rt(count, 5) / 1.3
    }))
  },
  five_covariates = function(effect) {
    z <- matrix(stats::rnorm(1500), 300)
    sum <- z[, 1]^2 / 2 + abs(z[, 2]) + rowSums(z[, 3:5]) / 2
    with_numbers(covariate_design(300, 0.22 * effect, as.data.frame(z), sum, sum))
  },
  three_classes = function(effect) {
    who <- people(400)
    age <- (who$age - 50) / 17
    data <- covariate_design(400, 0.55 * effect, who, age, age)
    is_first <- stats::runif(400) < stats::plogis(data$sum - 0.5)
    y <- ifelse(is_first, "a", ifelse(age + stats::rnorm(400) > 0, "b", "c"))
    c(data, list(y = factor(y), known_y = is_first))
  },
  survival = function(effect) {
    who <- people(300)
    age <- (who$age - 50) / 17
    data <- covariate_design(300, 0.3 * effect, who, age, age + age^2 / 2)
    event <- stats::rexp(300, exp(data$sum))
    exit <- stats::rexp(300, 0.6 * exp(age / 2))
    c(data, list(y = survival::Surv(pmin(event, exit), event <= exit)))
  },
  # Sixty people with four visits each. The regression sees their means.
  subjects = function(effect) {
    person <- rep(1:60, each = 4)
    who <- people(60)[person, ]
    age <- (who$age - 50) / 17
    noise <- function(count) {
      stats::rnorm(count / 4)[rep(seq_len(count / 4), each = 4)] + stats::rnorm(count, sd = 0.3)
    }
    data <- covariate_design(240, 0.55 * effect, who, age, age + age^2 / 2, noise = noise)
    c(data, list(y = data$sum + noise(240), subjects = person))
  }
)

# Which features the regression finds at a false discovery rate of 5%.
regression_finds <- function(data) {
  means <- function(values) if (is.null(data$subjects)) values else rowsum(values, data$subjects)
  x <- means(data$x)
  y <- means(data$known_y %||% data$y)
  known <- cbind(1, means(data$known))
  p_values <- vapply(1:4, function(own) {
    others <- cbind(known, x[, setdiff(1:4, own)])
    fit <- if (inherits(y, "Surv")) {
      survival::coxph(y ~ x[, own] + others)
    } else if (is.numeric(y)) {
      stats::lm(y ~ x[, own] + others, weights = data$weights)
    } else {
      stats::glm(y ~ x[, own] + others, stats::binomial())
    }
    table <- stats::coef(summary(fit))
    table["x[, own]", ncol(table)]
  }, numeric(1))
  # Under the true model the other features' p-values are uniform.
  sum(stats::p.adjust(c(p_values, stats::runif(36)), "fdr")[1:4] <= 0.05)
}

for (design in names(designs)) {
  for (effect in 1:0) {
    case <- paste0(design, if (effect == 0) " noise")
    if (!is_wanted(case)) next
    counts <- vapply(seq_len(sets(200)), function(seed) {
      set.seed(seed)
      data <- designs[[design]](effect)
      found <- selected_features(select_boruta(
        data$x, data$y,
        conditional = data$covariates, subjects = data$subjects, threads = 1
      ))
      true <- effect * sum(found %in% paste0("x", 1:4))
      c(
        (length(found) - true) / max(length(found), 1), true,
        if (effect) regression_finds(data) else 0
      )
    }, numeric(3))
    means <- rowMeans(counts)
    cat(sprintf(
      "%-24s %3d data sets: false discovery rate %4.1f%% (s.e. %.1f)%s\n", case, ncol(counts),
      100 * means[[1]], 100 * stats::sd(counts[1, ]) / sqrt(ncol(counts)),
      if (effect) sprintf(
        ", true %.2f, %.0f%% of the regression's", means[[2]], 100 * means[[2]] / means[[3]]
      ) else ""
    ))
  }
}

for (size in list(c(1000, 100), c(200, 20000))) {
  for (task in c("numbers", "classes")) {
    case <- paste("speed", size[[1]], "by", size[[2]], task)
    if (!is_wanted(case)) next
    set.seed(1)
    x <- noise_matrix(size[[1]], size[[2]])
    who <- people(size[[1]])
    y <- who$age / 20 + x[, 1] + stats::rnorm(size[[1]])
    y <- if (task == "classes") y > 2.5 else y
    run <- function(...) time_call(function() select_boruta(x, y, threads = threads, ...))
    seconds <- c(run(), run(conditional = who))
    cat(
      sprintf("%-32s %.3f s, %.2f plain calls\n", case, seconds[[2]], seconds[[2]] / seconds[[1]])
    )
  }
}
