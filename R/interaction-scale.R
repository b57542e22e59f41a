# The scale on which effects are taken to add up. It has:
# * `link`: as `stats::make.link()` names it, and its `functions`.
# * `of`: what the link is applied to: the `"predictions"`; the probabilities of several
#   `"classes"`; the chances of being `"at_most"` each class; or those of the `"event"`, where
#   chances of survival are predicted.
# * `least`, `most`: what stands in for a prediction of 0 or less and for one of 1 or more, where
#   those are out of bounds. They lie halfway from the bound to the nearest that the model gave.
# * `label`: for the header.
#
# Arguments:
# * `link`: the user's, or `NULL`.
additive_scale <- function(bound, link) {
  task <- bound$task
  baseline <- bound$baseline
  output <- if (is.null(link)) read_output(bound)
  is_ordered <- identical(output$pooling, "cumulative") && task$width > 1
  link <- link %||% own_link(output, is_ordered) %||% usual_link(bound, is.null(output))
  check_link_fits(link, baseline)
  is_chance <- isTRUE(task$has_probabilities) || link %in% chance_links
  is_count <- any(vapply(task$metrics, function(own) identical(own$loss, "tweedie"), logical(1)))
  of <- if (is_ordered) {
    "at_most"
  } else if (!is.null(task$eval_time) && link == "cloglog") {
    "event"
  } else if (task$kind == "probabilities" && link == "logit" && sums_to_one(baseline, task$rows)) {
    "classes"
  } else {
    "predictions"
  }
  is_positive <- is_chance || is_count || link != "identity"
  list(
    link = link, of = of,
    functions = stats::make.link(if (of == "classes") "log" else link)[c("linkfun", "linkinv")],
    least = if (is_positive) min(baseline[baseline > 0], 1) / 2,
    most = if (is_chance) (1 + max(baseline[baseline < 1], 0)) / 2,
    label = if (link == "identity") "the scale of the predictions" else paste("the", link, "scale")
  )
}

chance_links <- c("logit", "probit", "cloglog", "cauchit")

# The `native_output()` of a bound model, if it has a reader. The predict engine must find the same
# scale as the native one.
read_output <- function(bound) {
  fit <- bound$fits[[1]]
  if (!is.null(fit$handle)) {
    return(cpp_native_format(fit$handle)$output)
  }
  read <- fit$caller$model$read
  if (!is.null(read)) {
    tryCatch(read(fit$caller$object, bound$x)$output, featsift_not_native = function(cause) NULL)
  }
}

# The link of a `native_output()`, if it has one that can be undone.
own_link <- function(output, is_ordered) {
  if (is_ordered || identical(output$pooling, "none")) {
    link <- names(family_links)[family_links == output$link]
    if (length(link) == 1 && link != "identity") link
  }
}

# The link of most models that make such predictions. A probability must level off near 0 and 1, so
# on its own scale any two strong features would seem to interact.
# * `is_unread`: whether the model may have a link that is not known.
usual_link <- function(bound, is_unread) {
  is_of_counts <- identical(bound$fits[[1]]$caller$model$objective$loss, "tweedie")
  if (isTRUE(bound$task$has_probabilities)) {
    if (is.null(bound$task$eval_time)) "logit" else "cloglog"
  } else if (is_unread && is_of_counts && min(bound$baseline) > 0) {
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
  values <- scale$functions$linkfun(if (scale$of == "event") 1 - estimate else estimate)
  # The term that makes the classes' probabilities sum to 1 is no effect of the features.
  if (scale$of == "classes") values - rowMeans(values) else values
}

# The predictions that a matrix on a scale stands for.
from_scale <- function(values, scale) {
  estimate <- scale$functions$linkinv(values)
  dim(estimate) <- dim(values)
  switch(scale$of,
    predictions = estimate,
    classes = estimate / rowSums(estimate),
    at_most = cbind(estimate, 1) - cbind(0, estimate),
    event = 1 - estimate
  )
}

# Make a `function(change)` that gives the predictions after a change on their scale. Only what it
# moves them by is added, so that a prediction which lies on a bound stays there without a change.
scale_mover <- function(baseline, scale) {
  on_scale <- to_scale(baseline, scale)
  offset <- baseline - from_scale(on_scale, scale)
  function(change) within_bounds(from_scale(on_scale + change, scale) + offset, scale, baseline)
}

# * `baseline`: the model's own predictions, which may be nearer to a bound.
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
