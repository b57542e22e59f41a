# Score the predictions without each pair's joint effect. Returns what `measure_importance()` does.
# * `pairs`: from `round_robin()`.
measure_interactions <- function(model, data, groups, pairs, times, link, settings, progress) {
  both <- pair_groups(groups, pairs)
  bound <- bind_model(model, data, c(groups, both), settings, function(data) {
    with_seed(settings$seed, quantile_donors(with_donor_strata(data, settings), groups, times))
  })
  check_has_numbers(bound)
  scale <- additive_scale(bound, link)
  is_joined <- joined_pairs(bound, pairs, length(groups), is.null(link))
  strata <- with_donor_strata(bound$data, settings)$strata %||% rep(1L, length(bound$data$rows))
  own <- length(strata)
  # The rows of donors are no part of the sample.
  scored <- replace(bound, "x", list(vctrs::new_data_frame(n = own)))
  still <- still_sampler(scored, settings)

  is_needed <- c(seq_along(groups) %in% pairs[, is_joined], is_joined)
  lists <- lapply(is_needed, function(needed) if (needed) seq.int(own + 1L, nrow(bound$x)) else integer())
  sampler <- listed_sampler(
    bound, lists, c(strata, rep(seq_len(max(strata)), each = times)), settings$seed,
    scale = scale
  )
  changes <- run_engine(bound, sampler, c(groups, both), change_sink, settings$threads, progress)

  without_curves <- curve_remover(bound, groups, strata)
  baseline <- matrix(bound$baseline, bound$task$rows)
  on_scale <- to_scale(baseline, scale)
  scores <- score_each(scored, still, both, function(pair) {
    if (!is_joined[[pair]]) {
      return(baseline)
    }
    members <- pairs[, pair]
    joint <- changes[[length(groups) + pair]] - changes[[members[[1]]]] - changes[[members[[2]]]]
    # What is left of an additive model is rounding, which must not get a p-value.
    if (nearly_equal(from_scale(on_scale - joint, scale, baseline), baseline)) {
      return(baseline)
    }
    from_scale(on_scale - without_curves(joint, members), scale, baseline)
  })
  score <- score_predictions(bound$task, bound$baseline)
  about <- describe_run(bound, still, score)
  if (about$held_out == "training") {
    warn_training_rows(bound)
  }
  about$method <- paste("without each pair's joint effect on", scale$label)
  about$repeats <- paste(format_count(times), "pairs of values")
  estimates <- importance_estimates(scores, bound, still, score)
  names <- matrix(names(groups)[pairs[, estimates$group]], 2)
  estimates$extra <- vctrs::data_frame(first = names[1, ], second = names[2, ])
  list(estimates = estimates, about = about)
}

# Score one set of predictions for each group. Returns what `run_engine()` does with
# `scoring_sink()`.
# * `estimate_of`, a `function(group)`.
score_each <- function(bound, sampler, groups, estimate_of) {
  groups <- sampled_groups(sampler, bound$x, groups, Inf)
  fill_sink(scoring_sink(bound, sampler, groups), groups, function(sink) {
    add <- draw_adder(bound, groups, sink, function(name) {
      stop_featsift("predictions", c(
        "Without the joint effect of {.val {name}}, a prediction is missing or infinite.",
        i = "Choose another {.arg link}."
      ))
    })
    for (group in seq_along(groups)) add(group, 1L, estimate_of(group))
  })
}

# Refuse labels, from which nothing can be subtracted.
check_has_numbers <- function(bound) {
  if (bound$task$kind == "labels" || length(bound$other_metrics) > 0) {
    stop_featsift("predictions", c(
      "A joint effect is taken out of numbers or probabilities, but the model's labels are scored.",
      i = "Make the model predict probabilities, and use {.val brier} or {.val log_loss}."
    ))
  }
}

# For each pair, whether the model can have a joint effect at all. Only its reading can tell.
# * `is_own_scale`: whether the scale is that of the model's sums.
joined_pairs <- function(bound, pairs, count, is_own_scale) {
  if (!is.null(bound$reason) || !is_own_scale) {
    return(rep(TRUE, ncol(pairs)))
  }
  joins <- lapply(bound$fits, function(fit) cpp_native_joins(fit$handle, count))
  matrix(Reduce(`|`, joins), count)[t(pairs)]
}

# A table of `times` donors for each stratum. Each group takes evenly spaced quantiles in an order of
# its own, so that two groups' values are as good as independent: a Latin hypercube.
quantile_donors <- function(data, groups, times) {
  strata <- split(seq_along(data$rows), data$strata %||% 1L)
  rows_of <- function(rows) data$rows[rows]
  donors <- slice_rows(data$x, rows_of(rep(vapply(strata, `[[`, 1L, 1L), each = times)))
  columns <- if (is.data.frame(donors)) .subset(donors, TRUE)
  for (members in lapply(groups, function(group) data$columns[group])) {
    lead <- slice_rows(pull_column(data$x, members[[1]]), data$rows)
    keys <- if (is_plain_column(lead)) sort_keys(lead) else seq_along(data$rows)
    rows <- rows_of(unlist(lapply(strata, function(rows) {
      rows <- rows[order(keys[rows], method = "radix")]
      before <- cumsum(data$weights[rows] %||% rep(1, length(rows)))
      shares <- (sample.int(times) - 0.5) / times
      rows[findInterval(shares * before[[length(rows)]], before) + 1L]
    }), use.names = FALSE))
    if (is.data.frame(donors)) {
      columns[members] <- lapply(.subset(data$x, members), take_values, rows)
    } else {
      donors[, members] <- data$x[rows, members, drop = FALSE]
    }
  }
  slice_columns(if (is.data.frame(donors)) rebuild_frame(columns, donors) else donors, data$columns)
}

# The sink for `run_engine()` that averages over the draws. A group's result is how far each
# position's prediction moves on `sampler$scale`.
change_sink <- function(bound, sampler, groups) {
  baseline <- matrix(bound$baseline, bound$task$rows)
  on_scale <- to_scale(baseline, sampler$scale)
  sums <- rep(list(0), length(groups))
  on_draw <- function(group, draw, estimate) {
    dim(estimate) <- dim(baseline)
    sums[[group]] <<- sums[[group]] + (to_scale(estimate, sampler$scale) - on_scale) / sampler$times
  }
  handle <- cpp_watched_sink_new(baseline, sampler, lists_of(sampler, groups))
  list(handle = handle, on_draw = on_draw, results = function() sums)
}
