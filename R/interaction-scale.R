# The scale on which a model's effects add up. It has:
# * `link`: as `stats::make.link()` names it.
# * `of`: what the link is applied to: the `"predictions"`; the `"classes"`' probabilities, which
#   must sum to 1 again; the chances of being `"at_most"` each class; or those of an `"event"`, where
#   the chances of survival are predicted.
# * `least`, `most`: what stands in for a prediction of 0 or less, and of 1 or more, where those are
#   out of bounds. They are the nearest values that the model gave.
# * `label`: for the header.
additive_scale <- function(bound, link) {
  task <- bound$task
  baseline <- bound$baseline
  output <- if (is.null(link)) read_output(bound)
  is_ordered <- identical(output$pooling, "cumulative") && task$width > 1
  if (is_ordered || identical(output$pooling, "none")) {
    links <- c(
      rlang::set_names(names(family_links), family_links),
      softmax = "logit", saturated_logistic = "logit"
    )
    link <- if (output$link %in% names(links)) links[[output$link]]
  }
  is_chance <- is_chance_task(bound, link)
  is_survival <- !is.null(task$eval_time)
  is_count <- any(vapply(task$metrics, function(own) identical(own$loss, "tweedie"), logical(1)))
  link <- link %||% usual_link(bound, is_chance)
  of <- if (is_ordered) {
    "at_most"
  } else if (is_survival && link == "cloglog") {
    "event"
  } else if (task$kind == "probabilities" && is_chance && nearly_equal(rowSums(matrix(baseline, task$rows)), 1, 1)) {
    "classes"
  } else {
    "predictions"
  }
  if (of == "classes" && link == "logit") {
    link <- "log"
  }
  check_link_fits(link, baseline)
  list(
    link = link, of = of, functions = stats::make.link(link)[c("linkfun", "linkinv")],
    least = if (is_chance || link != "identity" || (is_count && min(baseline) >= 0)) {
      min(baseline[baseline > 0], 0.5)
    },
    most = if (is_chance) max(baseline[baseline < 1], 0.5),
    label = if (link == "identity") "the predictions" else paste("the", link, "scale")
  )
}

chance_links <- c("logit", "probit", "cloglog", "cauchit")

# Whether predictions are probabilities. Those of a regression may lie from 0 to 1 by chance.
is_chance_task <- function(bound, link) {
  isTRUE(bound$task$has_probabilities) || isTRUE(link %in% chance_links)
}

# The `native_output()` of a bound model, if it has a reader. The predict engine must find the same
# scale as the native one.
read_output <- function(bound) {
  fit <- bound$fits[[1]]
  if (!is.null(fit$handle)) {
    return(cpp_native_format(fit$handle)$output)
  }
  read <- fit$caller$model$read
  if (!is.null(read)) {
    rows <- slice_rows(bound$x, bound$receivers[spread_rows(length(fit$positions), 100)])
    tryCatch(read(fit$caller$object, rows)$output, featsift_not_native = function(cause) NULL)
  }
}

# The link of most models that make such predictions. None gives a 0 or a 1, as a forest does.
usual_link <- function(bound, is_chance) {
  baseline <- bound$baseline
  if (is_chance && all(baseline > 0 & baseline < 1)) {
    if (is.null(bound$task$eval_time)) "logit" else "cloglog"
  } else if (identical(bound$fits[[1]]$caller$model$objective$loss, "tweedie") && all(baseline > 0)) {
    "log"
  } else {
    "identity"
  }
}

check_link_fits <- function(link, baseline) {
  is_chance <- link %in% chance_links
  if (link != "identity" && (if (is_chance) !are_probabilities(baseline) else min(baseline) < 0)) {
    stop_featsift("argument", c(
      "The {.val {link}} link needs predictions {if (is_chance) 'from 0 to 1' else 'above 0'}.",
      i = "Choose another {.arg link}, such as {.val identity}."
    ))
  }
}

# A matrix of predictions on a scale.
to_scale <- function(estimate, scale) {
  if (scale$link == "identity") {
    return(estimate)
  }
  if (scale$of == "at_most") {
    estimate <- estimate %*% upper.tri(diag(ncol(estimate)), TRUE)[, -ncol(estimate)]
  }
  estimate <- within_bounds(estimate, scale)
  scale$functions$linkfun(if (scale$of == "event") 1 - estimate else estimate)
}

# The predictions that a matrix on a scale stands for.
# * `baseline`: the model's own, which may stay on a bound.
from_scale <- function(values, scale, baseline) {
  if (scale$of == "classes" && scale$link == "log") {
    values <- values - values[cbind(seq_len(nrow(values)), max.col(values, "first"))]
  }
  estimate <- matrix(scale$functions$linkinv(values), nrow(values))
  estimate <- switch(scale$of,
    event = 1 - estimate,
    at_most = cbind(estimate, 1) - cbind(0, estimate),
    estimate
  )
  estimate <- within_bounds(estimate, scale, baseline)
  if (scale$of %in% c("classes", "at_most")) estimate / rowSums(estimate) else estimate
}

within_bounds <- function(estimate, scale, baseline = NULL) {
  if (!is.null(scale$least) && isTRUE(min(estimate) <= 0)) {
    low <- which(estimate <= 0)
    estimate[low] <- pmin(scale$least, baseline[low] %||% 1)
  }
  if (!is.null(scale$most) && isTRUE(max(estimate) >= 1)) {
    high <- which(estimate >= 1)
    estimate[high] <- pmax(scale$most, baseline[high] %||% 0)
  }
  estimate
}
