# The cells of everything.R for one data set. A case is a function that returns `ours` (a call) and
# perhaps `peer` (which returns the peer's seconds), or NULL where it does not apply.
everything_cases <- function(data) {
  tables <- list(
    matrix = data$x, `data frame` = as.data.frame(data$x), tibble = tibble::as_tibble(data$x),
    sparse = Matrix::Matrix(data$x * (abs(data$x) > 1.2), sparse = TRUE)
  )
  c(permutation_cases(data, tables), selector_cases(data, tables), other_cases(data))
}

timed <- function(run) function() time_call(run, budget = 0.2, most = 3, collect = FALSE)

once <- function(make) {
  value <- NULL
  function() {
    if (is.null(value)) value <<- make()
    value
  }
}

# For each task, functions that fit a model on first use and return it with its predict function.
bench_models <- function(data, tables) {
  named <- function(p, y) `colnames<-`(if (is.matrix(p)) p else cbind(1 - p, p), levels(y))
  lapply(data[c("regression", "binary", "many")], function(y) {
    shape <- function(p) if (is.factor(y)) named(p, y) else p
    objective <- switch(as.character(nlevels(y)),
      "0" = list(),
      "2" = list(objective = "binary:logistic"),
      list(objective = "multi:softprob", num_class = nlevels(y))
    )
    lapply(list(
      xgboost = function() {
        train <- xgboost::xgb.DMatrix(data$x, label = as.numeric(y) - is.factor(y))
        model <- xgboost::xgb.train(c(objective, nthread = threads, max_bin = 64), train, 40)
        list(model = model, y = y, predict = function(model, x) {
          shape(predict(model, if (is.data.frame(x)) as.matrix(x) else x))
        })
      },
      ranger = function() {
        model <- ranger::ranger(
          x = data$x, y = y, probability = is.factor(y), num.trees = 20, num.threads = threads
        )
        list(model = model, y = y, predict = function(model, x) {
          predict(model, x, num.threads = threads)$predictions
        })
      },
      glm = function() {
        used <- tables$`data frame`[seq_len(min(ncol(data$x), 30))]
        model <- glm(y ~ ., if (is.factor(y)) binomial() else gaussian(), used)
        list(model = model, y = y, predict = function(model, x) {
          shape(predict(model, x, type = "response"))
        })
      },
      predict_fn = function() {
        predict <- function(model, x) {
          sums <- as.vector(as.matrix(x[, 1:4]) %*% 1:4)
          if (is.factor(y)) shape(plogis(sums)) else sums
        }
        list(model = structure(list(), class = "linear"), y = y, own = TRUE, predict = predict)
      }
    ), once)
  })
}

permutation_cases <- function(data, tables) {
  models <- bench_models(data, tables)
  peers <- list()
  case <- function(model, task, table, ...) {
    list(model, task, table)
    function() {
      setup <- c(models[[task]][[model]](), list(x = tables[[table]]))
      list(
        ours = function() {
          own <- if (isTRUE(setup$own)) setup$predict
          permutation_importance(
            setup$model, setup$x, setup$y,
            predict_fn = own, threads = threads, ...
          )
        },
        # No peer takes sparse input or most options, so all are held against its plain dense call.
        peer = function() {
          key <- paste(model, task, is.data.frame(setup$x))
          setup$x <- tables[[if (is.data.frame(setup$x)) "data frame" else "matrix"]]
          setup$peer_features <- if (nrow(setup$x) > 1000) 4 else 20
          peers[[key]] <<- peers[[key]] %||% min(time_peers(setup, c("hstats", "vip"), 0.1))
          peers[[key]] * length(list(...)$groups %||% colnames(setup$x)) / ncol(setup$x)
        }
      )
    }
  }
  grid <- rbind(
    expand.grid(model = c("xgboost", "ranger"), task = names(models), table = "matrix"),
    expand.grid(model = c("xgboost", "predict_fn"), task = "regression", table = names(tables)),
    expand.grid(model = c("glm", "predict_fn"), task = names(models)[1:2], table = "data frame")
  )
  grid <- unique(as.data.frame(lapply(grid, as.character)))
  cases <- Map(case, grid$model, grid$task, grid$table)
  names(cases) <- do.call(paste, c("permute", grid))
  for (metric in c("mse", "mae", "r2", "accuracy", "log_loss", "roc_auc")) {
    task <- if (metric %in% c("mse", "mae", "r2")) "regression" else "binary"
    arguments <- list("xgboost", task, "matrix", metrics = metric)
    cases[[paste("permute xgboost", metric)]] <- do.call(case, arguments)
  }
  options <- list(
    weights = list(weights = data$weights), strata = list(strata = data$strata),
    exact = list(times = Inf),
    groups = list(groups = split(colnames(data$x), (seq_len(ncol(data$x)) - 1) %/% 2)),
    custom = list(metrics = custom_metric(function(y, estimate) max(abs(y - estimate)), "max"))
  )
  for (option in names(options)) {
    arguments <- c(list("xgboost", "regression", "matrix"), options[[option]])
    cases[[paste("permute xgboost", option)]] <- do.call(case, arguments)
  }
  cases
}

# The peers of the filters and of hybrid ranking are the quickest plain R for the same numbers.
selector_cases <- function(data, tables) {
  x <- data$x
  ridge_refits <- function(y) {
    targets <- if (is.factor(y)) model.matrix(~ y - 1) else y
    sizes <- unique(round(seq(1, min(ncol(x), 300), length.out = 4)))
    seconds <- timed(function() {
      for (size in sizes) {
        part <- x[, seq_len(size), drop = FALSE]
        part %*% solve(crossprod(part) + diag(size), crossprod(part, targets))
      }
    })()
    5 * seconds * ncol(x) / length(sizes)
  }
  boruta_peer <- function(y) {
    frame <- tables$`data frame`
    timed(function() Boruta::Boruta(frame, y, maxRuns = 12, ntree = 30, threads = threads))()
  }
  boruta <- function(..., importance = importance_forest(trees = 30)) {
    select_boruta(..., importance = importance, rounds = 11, shadows = "undropped")
  }
  selectors <- list(
    variance = list(
      function(x, y, ...) select_variance(x, ...),
      function(y) timed(function() colMeans(x^2) - colMeans(x)^2)(), "many"
    ),
    distance = list(
      select_distance, function(y) timed(function() apply(x, 2, sort))(), c("many", "binary")
    ),
    hybrid = list(select_hybrid, ridge_refits, c("many", "binary", "regression")),
    boruta = list(boruta, boruta_peer, c("binary", "many", "regression")),
    `boruta glm` = list(function(...) boruta(..., importance = importance_glm()), NULL, "binary")
  )
  case <- function(selector, task, table) {
    list(selector, task, table)
    peer <- selector[[2]]
    function() {
      y <- data[[task]]
      frame <- cbind(tables$`data frame`, y = y)
      list(peer = if (!is.null(peer)) function() peer(y), ours = function() {
        if (table == "formula") {
          selector[[1]](y ~ ., data = frame, threads = threads)
        } else {
          selector[[1]](tables[[table]], y, threads = threads)
        }
      })
    }
  }
  cases <- list()
  for (name in names(selectors)) {
    tasks <- selectors[[name]][[3]]
    interfaces <- c("formula", if (grepl("boruta", name)) "sparse" else names(tables)[-1])
    grid <- rbind(cbind(tasks, "matrix"), cbind(tasks[[1]], interfaces))
    for (row in seq_len(nrow(grid))) {
      label <- paste(name, grid[row, 1], grid[row, 2])
      cases[[label]] <- case(selectors[[name]], grid[row, 1], grid[row, 2])
    }
  }
  cases
}

other_cases <- function(data) {
  x <- data$x
  images <- array(x, c(nrow(x), 2, ncol(x) / 2))
  frame <- cbind(as.data.frame(x), y = data$many)
  prep <- function(step, ...) {
    recipes::prep(step(recipes::recipe(frame), dplyr::starts_with("x"), ...))
  }
  first <- function(model, images) images[, 1, 1]
  ours <- function(run) function() list(ours = run)
  with_result <- function(make, use) {
    function() {
      result <- make()
      list(ours = function() use(result))
    }
  }
  draw <- function(result) ggplot2::ggplot_build(autoplot(result))
  importance <- function() {
    permutation_importance(NULL, x, data$regression, predict_fn = function(model, x) x[, 1])
  }
  correlation <- function(x, y) abs(cor(x, as.integer(y))[, 1])
  boruta <- once(function() select_boruta(x, data$binary, importance = correlation, rounds = 20))
  list(
    cluster = function() {
      list(
        ours = function() cluster_features(x, threads = threads),
        peer = timed(function() hclust(as.dist(1 - abs(cor(x, method = "spearman")))))
      )
    },
    step_sift = function() {
      list(
        ours = function() prep(step_sift, method = "variance"),
        peer = timed(function() prep(recipes::step_nzv))
      )
    },
    `permute array` = ours(function() {
      groups <- groups_from_axis(images, 2)
      permutation_importance(NULL, images, data$regression, predict_fn = first, groups = groups)
    }),
    groups_from_patches = ours(function() groups_from_patches(images, 2)),
    groups_from_names = ours(function() groups_from_names(x, "[0-9]$")),
    permutation_repeats = with_result(importance, permutation_repeats),
    `plot importance` = with_result(importance, draw),
    `plot boruta` = with_result(boruta, draw),
    `boruta history, resolve, selected` = with_result(boruta, function(result) {
      list(boruta_history(result), selected_features(resolve_tentative(result)))
    }),
    `plot hybrid_path` = with_result(function() select_hybrid(x, data$binary), function(result) {
      draw(hybrid_path(result))
    })
  )
}
