# A damaged model must end in an error or in numbers, never in a crash or a hang. The model's own
# predict() makes no such promise, so these tests go from the reader straight to the C++ engine.
# FEATSIFT_TEST_SCALE=50 tries fifty times as many.

withr::local_seed(1)
d <- model_data(60)

run_reading <- function(model, x) {
  groups <- design_groups(c(as.list(seq_len(ncol(x))), list(1:3)), model$design$sources, ncol(x))
  handle <- cpp_native_new(model, nrow(x), groups, numeric(), 2L)
  on.exit(cpp_native_free(handle))
  prediction <- cpp_native_predict(handle, integer(), integer(), integer(), 2L)
  task <- scoring_task(numeric(nrow(x)), prediction[, 1])
  for (times in c(2, Inf)) {
    twins <- rep(list(seq_len(nrow(x) * is.infinite(times)) - 1L), length(groups))
    rows <- seq_len(nrow(x))
    sampler <- list(
      receivers = rows, table_rows = nrow(x), times = times, seed = portable_seed(1),
      first_donor = 1, strata = NULL, weights = NULL, neighbours = NULL, by_group = FALSE,
      segments = NULL, units = NULL
    )
    scorer <- cpp_scorer_new(task, task$metrics, prediction[, 1], sampler, twins)
    fits <- list(list(handle = handle, positions = rows, centre = 0))
    cpp_native_run(fits, scorer, 1L, NULL, function(share) NULL, 2L)
    cpp_sink_free(scorer)
  }
  prediction
}

# nolint start: object_usage_linter. The linter does not see the helper files.
# `read(damaged)` must survive every `damage(intact)`, and refuse some of them.
expect_survives <- function(intact, damage, read, x) {
  testthat::expect_equal(nrow(run_reading(read(intact), x)), nrow(x))
  refused <- vapply(seq_len(40 * test_scale()), function(seed) {
    withr::local_seed(seed)
    damaged <- damage(intact)
    inherits(try(suppressWarnings(run_reading(read(damaged), x)), silent = TRUE), "try-error")
  }, logical(1))
  testthat::expect_true(any(refused))
}

damage_bytes <- function(bytes, alphabet = as.raw(0:255)) {
  places <- sample(length(bytes), sample(4, 1))
  switch(sample(4, 1),
    bytes[seq_len(places[[1]])],
    bytes[-places],
    replace(bytes, places, sample(alphabet, length(places))),
    append(bytes, bytes[places[[1]] + 0:20], places[[1]])
  )
}

# Changes, removes or cuts off one value, anywhere in a nested list.
damage_values <- function(values) {
  if (length(values) == 0) {
    return(values)
  }
  place <- sample(length(values), 1)
  if (is.list(values)) {
    values[place] <- list(damage_values(values[[place]]))
  } else if (runif(1) < 0.15) {
    values <- values[seq_len(place - 1)]
  } else if (is.numeric(values)) {
    values[[place]] <- sample(c(-1e9, -1, 0:6, 1e4, 2^31 - 1, 2^31, 1e300, Inf, NA), 1)
  }
  values
}

expect_survives_fields <- function(object, fields, x) {
  damage <- function(object) {
    for (path in sample(fields, sample(2, 1))) {
      object[[path]] <- damage_values(object[[path]])
    }
    object
  }
  expect_survives(object, damage, function(object) read_model(object, x), x)
}
# nolint end

test_that("damaged xgboost exports are survived", {
  skip_if_not_installed("xgboost")
  x <- if (utils::packageVersion("xgboost") >= "3.0.0") d$x else d$matrix
  codes <- as.integer(d$three) - 1
  fits <- list(
    fit_xgboost(x, codes, objective = "multi:softprob", num_class = 3, rounds = 2),
    fit_xgboost(x, d$number, booster = "dart", rounds = 3)
  )
  for (fit in fits) {
    about <- describe_xgboost(fit)
    read <- function(bytes) read_xgboost_export(bytes, x, about)
    expect_survives(xgboost::xgb.save.raw(fit, raw_format = "ubj"), damage_bytes, read, x)
  }
})

test_that("the xgboost parser refuses deep nesting and lengths past the end", {
  nested <- rep(c(charToRaw("[#i"), as.raw(1)), 1e5)
  expect_error(cpp_parse_xgboost(nested, "a.b"), "damaged")
  expect_error(cpp_parse_xgboost(c(charToRaw("[$d#L"), as.raw(rep(127, 8))), "a.b"), "damaged")
  expect_error(cpp_parse_xgboost(raw(), "a.b"), "damaged")
})

test_that("damaged lightgbm exports are survived", {
  skip_if_not_installed("lightgbm")
  fit <- fit_lightgbm(d$matrix, d$number, categorical = 4L)
  about <- describe_lightgbm(fit)
  bytes <- charToRaw(sub("(end of trees).*", "\\1", fit$save_model_to_string()))
  damage <- function(bytes) damage_bytes(bytes, charToRaw("0123456789-e. \n="))
  read <- function(bytes) read_lightgbm_export(bytes, d$matrix, about)
  expect_survives(bytes, damage, read, d$matrix)
  expect_error(read(bytes[1:1500]), "damaged")
})

test_that("damaged ranger forests are survived", {
  skip_if_not_installed("ranger")
  fields <- c("child.nodeIDs", "split.varIDs", "split.values", "class.values", "num.trees")
  for (probability in c(FALSE, TRUE)) {
    fit <- ranger::ranger(
      x = d$x, y = d$three, num.trees = 2, num.threads = 1, probability = probability,
      respect.unordered.factors = "partition"
    )
    paths <- Map(c, "forest", c(fields, if (probability) "terminal.class.counts"))
    expect_survives_fields(fit, paths, d$x)
  }
})

test_that("a child out of range, a cycle and a tree 10,000 deep are refused by name", {
  skip_if_not_installed("ranger")
  fit <- ranger::ranger(x = d$x, y = d$number, num.trees = 1, num.threads = 1)
  expect_refused <- function(left, right, reason) {
    fit$forest$child.nodeIDs <- list(list(left, right))
    fit$forest$split.varIDs <- fit$forest$split.values <- list(numeric(length(left)))
    expect_error(
      permutation_importance(fit, d$x, d$number, engine = "native"), reason,
      class = "featsift_error_engine"
    )
  }
  expect_refused(c(1, 0, 0), c(3, 0, 0), "range")
  expect_refused(c(1, 1, 0), c(2, 2, 0), "cycle")
  expect_refused(c(1:10000, 0, 0), c(rep(10001, 10000), 0, 0), "levels")
})

test_that("damaged randomForest models are survived", {
  skip_if_not_installed("randomForest")
  fields <- c("bestvar", "xbestsplit", "nodepred", "ncat", "ntree")
  for (y in list(d$number, d$three)) {
    children <- if (is.factor(y)) "treemap" else c("leftDaughter", "rightDaughter")
    fit <- randomForest::randomForest(d$x, y, ntree = 2)
    expect_survives_fields(fit, Map(c, "forest", c(fields, children)), d$x)
  }
})

test_that("damaged rpart trees are survived", {
  skip_if_not_installed("rpart")
  x <- with_missing(d$x)
  fit <- rpart::rpart(y ~ ., cbind(x, y = d$number), cp = 0, minsplit = 6, xval = 0)
  paths <- c(list("splits", "csplit"), Map(c, "frame", c("n", "ncompete", "nsurrogate", "yval")))
  expect_survives_fields(fit, paths, x)
})

test_that("damaged gbm models are survived", {
  skip_if_not_installed("gbm")
  x <- with_missing(transform(d$x, flag = as.numeric(flag)))
  fit <- gbm::gbm(
    y ~ ., "gaussian", cbind(x, y = d$number),
    n.trees = 3, interaction.depth = 3, n.minobsinnode = 2
  )
  expect_survives_fields(fit, list("trees", "trees", "c.splits", "var.type", "n.trees"), x)
})

test_that("damaged linear models are survived", {
  skip_if_not_installed("glmnet")
  fit <- lm(y ~ a * colour + poly(b, 2), cbind(d$x, y = d$number))
  expect_survives_fields(fit, list("coefficients", "xlevels"), d$x)
  fit <- glmnet::glmnet(d$matrix, d$three, "multinomial", lambda = 0.05)
  expect_survives_fields(fit, list("a0", "classnames", "lambda"), d$matrix)
})

test_that("damaged conditional trees are survived", {
  skip_if_not_installed("partykit")
  x <- with_missing(d$x[-5])
  fit <- partykit::ctree(y ~ ., cbind(x, y = d$three), alpha = 0.9, maxsurrogate = 2, minbucket = 3)
  # partykit's own `[[` and length() would walk the tree.
  plain <- function(node) {
    node <- unclass(node)[c("id", "split", "kids", "surrogates")]
    replace(node, "kids", list(if (!is.null(node$kids)) lapply(node$kids, plain)))
  }
  classed <- function(node) {
    node["kids"] <- list(if (!is.null(node$kids)) lapply(node$kids, classed))
    structure(node, class = "partynode")
  }
  read <- function(root) read_model(`$<-`(fit, "node", classed(root)), x)
  expect_survives(plain(fit$node), damage_values, read, x)
})

test_that("damaged additive, multinomial and ordered models are survived", {
  for (package in c("mgcv", "earth", "nnet", "MASS")) {
    skip_if_not_installed(package)
  }
  data <- cbind(d$x, y = d$number, three = d$three)
  fit <- mgcv::gam(y ~ te(a, b, k = 3) + s(noise, bs = "cr", k = 4) + colour, data = data)
  smooths <- function(gam) {
    gam$smooth[[2]]$last.para <- damage_values(gam$smooth[[2]]$last.para)
    gam
  }
  expect_survives(fit, smooths, function(gam) read_model(gam, d$x), d$x)
  expect_survives_fields(fit, list("coefficients", "nsdf", "xlevels"), d$x)
  fit <- earth::earth(d$x, d$number, degree = 2)
  expect_survives_fields(fit, list("dirs", "cuts", "selected.terms", "coefficients"), d$x)
  fit <- nnet::multinom(three ~ a + colour, data, trace = FALSE)
  expect_survives_fields(fit, list("wts", "lev", "vcoefnames", "xlevels"), d$x)
  fit <- MASS::polr(three ~ a + colour, data)
  expect_survives_fields(fit, list("coefficients", "zeta", "lev"), d$x)
})

test_that("damaged mixed models are survived", {
  skip_if_not_installed("lme4")
  fit <- suppressMessages(lme4::lmer(y ~ b + (a | colour), cbind(d$x, y = d$number)))
  damage <- function(fit) {
    name <- sample(c("beta", "cnms"), 1)
    attr(fit, name) <- damage_values(attr(fit, name))
    fit
  }
  expect_survives(fit, damage, function(fit) read_model(fit, d$x), d$x)
})

test_that("damaged networks are survived", {
  skip_if_not_installed("nnet")
  fit <- nnet::nnet(y ~ ., cbind(d$x, y = d$three), size = 2, skip = TRUE, trace = FALSE)
  expect_survives_fields(fit, list("n", "nconn", "conn", "wts", "xlevels"), d$x)
})

test_that("damaged machines, and damaged readings with a head, are survived", {
  skip_if_not_installed("e1071")
  data <- cbind(d$x, y = d$three)
  fields <- c("SV", "coefs", "rho", "nSV", "labels", "gamma", "degree", "x.scale", "probA")
  for (kernel in c("radial", "polynomial")) {
    fit <- e1071::svm(y ~ ., data, kernel = kernel, probability = kernel == "radial")
    expect_survives_fields(fit, fields, d$x)
    expect_survives(read_model(fit, d$x), damage_values, identity, d$x)
  }
  skip_if_not_installed("kernlab")
  damage <- function(fit) {
    name <- sample(c("xmatrix", "coef", "alphaindex", "b", "scaling", "prob.model"), 1)
    attr(fit, name) <- damage_values(attr(fit, name))
    fit
  }
  fit <- kernlab::ksvm(y ~ ., data, prob.model = TRUE)
  expect_survives(fit, damage, function(fit) read_model(fit, d$x), d$x)
})
