# The classic test, which counts how often a feature beats the best shadow.

# The classic algorithm's minimum, so that a few features are not up against a single shadow.
fewest_hit_shadows <- 5L

# Run Boruta's rounds with the test on hits. Returns each feature's `score`, `decision`, `hits`,
# `rounds` and `p_value`, and the `history` from `new_history()`.
run_hits <- function(score_round, count, rules) {
  most <- rules$rounds %||% 100L
  tests <- if (rules$adjust == "bonferroni") count else 1
  warn_too_few_rounds(
    most, floor(log2(tests) - log2(rules$alpha)) + 1, "No feature can be confirmed or rejected"
  )
  seed <- draw_seed()
  progress <- start_progress("Boruta")
  decision <- rep("tentative", count)
  hits <- rounds <- integer(count)
  played <- importances <- summaries <- list()
  in_play <- undecided <- seq_len(count)
  for (number in seq_len(most)) {
    report <- function(share) {
      progress((number - 1 + share) / most, paste(length(undecided), "undecided"))
    }
    report(0)
    shadowed <- if (rules$shadows == "all") seq_len(count) else in_play
    shadowed <- rep_len(shadowed, max(length(shadowed), fewest_hit_shadows))
    scores <- score_round(new_round(in_play, shadowed, seed, number), report)
    importance <- scores[seq_along(in_play)]
    shadows <- scores[-seq_along(in_play)]
    hits[in_play] <- hits[in_play] + (importance > max(shadows))
    rounds[in_play] <- number
    played[[number]] <- in_play
    importances[[number]] <- importance
    summaries[[number]] <- c(min(shadows), mean(shadows), max(shadows))
    if (rules$sequential || number == most) {
      decision[undecided] <- decide_hits(0:number, number, tests, rules$alpha)[hits[undecided] + 1L]
      undecided <- undecided[decision[undecided] == "tentative"]
      in_play <- in_play[decision[in_play] != "rejected"]
    }
    if (length(undecided) == 0) break
    collect_if_wide(count)
  }
  history <- new_history(played, unlist(importances), unlist(summaries))
  list(
    score = median_by(history$importance, history$features), decision = decision, hits = hits,
    rounds = rounds, p_value = hit_p_value(hits, rounds, tests), history = history
  )
}

# The adjusted chance of at least `hits` heads in `rounds` tosses of a fair coin.
hit_p_value <- function(hits, rounds, tests) {
  pmin(1, tests * stats::pbinom(hits - 1, rounds, 0.5, lower.tail = FALSE))
}

# The decision that counts of hits call for.
decide_hits <- function(hits, rounds, tests, alpha) {
  is_confirmed <- hit_p_value(hits, rounds, tests) < alpha
  is_rejected <- hit_p_value(rounds - hits, rounds, tests) < alpha
  decision_levels[2L - is_confirmed + is_rejected]
}

# The median of each group, from one sort.
median_by <- function(values, groups) {
  sorted <- values[order(groups, values, method = "radix")]
  sizes <- tabulate(groups)
  before <- cumsum(sizes) - sizes
  sorted[before + (sizes + 1L) %/% 2L] / 2 + sorted[before + sizes %/% 2L + 1L] / 2
}
