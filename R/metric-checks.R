# Two statistical checks for predictions that have the right form but are not of the outcome, such
# as the other class's probability. Their importances would look plausible and mean nothing.

# Run both checks, on at most 2,000 evenly spaced rows.
check_predictions <- function(task, estimate, subjects = NULL) {
  check_known_classes(task)
  rows <- spread_rows(task$rows, 2000)
  estimate <- slice_cells(estimate, task$rows, rows)
  task <- replace(slice_task(task, rows), c("weights", "decision"), list(NULL))
  # Rows of one subject are alike, so standard errors grow by up to this factor.
  crowding <- if (is.null(subjects)) 1 else sqrt(length(rows) / length(unique(subjects[rows])))
  is_own_risk <- task$kind == "risk" && !any(vapply(task$metrics, `[[`, "", "needs") == "risk")
  if (!is_own_risk) {
    check_not_against(task, estimate, crowding)
  }
  # A metric of the user's own may well compare ranks, and a quantile is meant to be off the mean.
  losses <- unlist(lapply(task$metrics, `[[`, "loss"))
  is_mean <- length(losses) > 0 && !"pinball" %in% c(losses, task$default)
  if (is_mean && !task$kind %in% c("labels", "risk")) {
    check_not_worse(task, estimate, crowding)
  }
}

# Refuse predictions that clearly run against the outcome.
check_not_against <- function(task, estimate, crowding) {
  order <- if (length(task$classes) > 2) likelier_order(task, estimate)
  agreement <- rank_agreement(task, estimate)
  errors <- agreement$value / (agreement$std_error * crowding)
  # A model that knows nothing fails either test less than once in 1,000 times: 3.1 is that
  # quantile of the normal distribution.
  is_against <- (errors < -4 & agreement$value < -0.2) | (errors < -3.1 & agreement$value < -0.7)
  if (is.null(order) && !any(is_against, na.rm = TRUE)) {
    return(invisible())
  }
  remedy <- if (!is.null(order)) {
    "The columns or labels {.val {task$classes}} look like {.val {order}}. Name the columns, or put
     the levels of {.arg y} in the model's order."
  } else if (length(task$classes) == 2) {
    "The probability of {.val {task$classes[[2]]}} looks like that of {.val {task$classes[[1]]}}.
     Set {.arg event} to the class that it belongs to, or check the labels of {.arg y}."
  } else if (inherits(task$y, "Surv")) {
    "A risk must be higher, and a probability of survival lower, for an earlier event."
  } else {
    "Check that {.arg y} is what the model predicts, with the same sign and columns."
  }
  stop_featsift(c(if (length(task$classes) == 2) "event", "predictions"), c(
    "The predictions run against {.arg y}, so the importances would have the wrong sign.",
    i = remedy
  ))
}

# The `value` of a rank correlation of predictions and outcome, and its `std_error` by chance.
# Several numeric outcomes get one each.
rank_agreement <- function(task, estimate) {
  if (!is.null(task$classes)) {
    if (task$kind == "labels") {
      codes <- seq_along(task$classes) - 1
      estimate <- as.double(outer(estimate, codes, "=="))
      task[c("kind", "width")] <- list("probabilities", length(codes))
    }
    sizes <- tabulate(task$truth + 1)
    return(list(
      value = 2 * cpp_score(task, builtin_metrics["roc_auc"], estimate) - 1,
      std_error = sqrt(mean(1 / sizes[sizes > 0]) * 2 / 3)
    ))
  }
  estimate <- matrix(if (task$kind == "risk") estimate else -estimate, task$rows)
  truth <- matrix(task$truth, task$rows)
  # Numbers are ranked as survival times with no censoring.
  outcomes <- lapply(seq_len(min(task$width, 20)), function(column) {
    if (inherits(task$y, "Surv")) unclass(task$y) else cbind(truth[, column], 1)
  })
  concordance <- vapply(seq_along(outcomes), function(column) {
    ranked <- list(
      kind = "risk", rows = task$rows, width = 1L, truth = c(outcomes[[column]]),
      strata = task$strata
    )
    cpp_score(ranked, builtin_metrics["concordance"], estimate[, column])
  }, numeric(1))
  # Only events at distinct times count towards the precision.
  telling <- vapply(outcomes, function(times) {
    events <- times[times[, 2] == 1, 1]
    length(events) - max(tabulate(match(events, events))) + 1
  }, numeric(1))
  list(value = 2 * concordance - 1, std_error = 2 / (3 * sqrt(telling)))
}

# The classes that the model's classes seem to stand for, if that is clearly another order.
likelier_order <- function(task, estimate) {
  chosen <- predicted_classes(task, estimate)
  codes <- seq_along(task$classes)
  counts <- matrix(tabulate(chosen + task$truth * length(codes), length(codes)^2), length(codes))
  # The class that is commonest among the rows of each predicted class.
  best <- ifelse(rowSums(counts) > 0, max.col(counts, ties.method = "first"), NA)
  gain <- sum(counts[cbind(codes, best)], na.rm = TRUE) - sum(diag(counts))
  is_clear <- gain > max(0.2 * task$rows, 3 * sqrt(task$rows))
  if (is_clear && !anyDuplicated(best, incomparables = NA)) task$classes[best]
}

# Warn of a model that is clearly worse than a constant guess, or far off in its mean.
check_not_worse <- function(task, estimate, crowding) {
  if (!is.null(task$classes) && !task$has_probabilities) {
    return(invisible())
  }
  perfect <- perfect_estimate(task)
  loss <- function(values) {
    .rowMeans((values - perfect)^2 * (task$cell_weights %||% 1), task$rows, task$width)
  }
  constant <- loss(constant_estimate(task))
  excess <- loss(estimate) - constant
  chance <- crowding / sqrt(task$rows)
  is_worse <- mean(excess) > max(mean(constant) / 2, 3 * chance * stats::sd(excess))
  bias <- if (is.null(task$eval_time)) .colMeans(estimate - perfect, task$rows, task$width) else 0
  is_off <- sqrt(mean(bias^2)) > sqrt(mean(constant)) * max(0.5, 5 * chance)
  if ((is_worse || is_off) && mean(constant) > 0 && any(estimate != estimate[[1]])) {
    warn_featsift("scale", c(
      paste(
        "The model is", if (is_worse) "clearly worse than a constant guess." else "off in its mean."
      ),
      i = if (task$width == 1) {
        "It predicts {signif(mean(estimate), 3)} on average, for {signif(mean(perfect), 3)}."
      },
      i = "If it predicts a logarithm, log-odds or a rate, the importances are wrong: give a
           {.arg predict_fn} on the scale of {.arg y}.",
      i = "Otherwise it may be overfitted, or trained on other or rebalanced data."
    ))
  }
}

# Point out classes of the outcome that have no probability column, as a misspelling causes.
check_known_classes <- function(task) {
  unknown <- if (task$kind == "probabilities") task$classes[-seq_len(task$given_width)]
  if (length(unknown) > 0) {
    warn_featsift("unknown_class", c(
      "The model does not know the class{?es} {.val {unknown}} of {.arg y}.",
      i = "Those rows count as wrongly predicted. Check the spelling, or leave them out."
    ))
  }
}
