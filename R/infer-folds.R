# Pool the measurements of all folds into one. Returns the pooled `estimates`, with the `lift` and
# the `reach` by which the ends of an interval move up; `about` the run; and the folds' `repeats`
# side by side.
pool_folds <- function(by_fold, method) {
  tables <- lapply(by_fold, `[[`, "estimates")
  keys <- c("group", "metric", "by")
  cells <- vctrs::vec_unique(vctrs::vec_rbind(!!!lapply(tables, `[`, keys)))
  # A fold may lack a segment.
  tables <- lapply(tables, function(table) {
    vctrs::vec_slice(table, vctrs::vec_match(cells, table[keys]))
  })
  across <- function(get) do.call(cbind, lapply(tables, get))
  column <- function(name) across(function(table) table[[name]])
  importance <- across(function(table) rowMeans(table$changes))
  # A fold in which the metric is undefined, such as the AUC with one class, is left out.
  weight <- replace(column("weight"), is.na(importance), 0)
  share <- weight / rowSums(weight)
  counted <- function(values, share) replace(values, share %in% 0, 0) * share
  mean_of <- function(name) {
    part <- function(fold) counted(tables[[fold]][[name]], share[, fold])
    Reduce(`+`, lapply(seq_along(tables), part))
  }

  # Each fold's variance is about its own mean, so the spread between the means is added.
  units <- replace(column("units"), is.na(importance), 0)
  within <- replace(column("variance") * (units - 1), units == 1, 0)
  between <- (importance - rowSums(counted(importance, share)))^2
  about <- pool_about(by_fold, method)
  # Holding the same rows out again tells nothing new.
  reuse <- sum(vapply(by_fold, function(fold) fold$about$subjects %||% fold$about$rows, 0)) /
    (about$subjects %||% about$rows)
  count <- rowSums(units) / reuse
  pooled <- list(
    baseline = mean_of("baseline"), permuted = mean_of("permuted"), changes = mean_of("changes"),
    variance = fold_overlap * reuse * rowSums(counted((within + between) / units, share^2)) *
      count / (count - 1),
    units = count, blocks = rowSums(column("blocks"), na.rm = TRUE) / reuse
  )
  room <- abs(pooled$baseline - unname(about$scores["perfect", cells$metric]))
  room <- replace(room, is.na(room), 0) / count
  pooled[c("lift", "reach")] <- lapply(fold_growth[[method]], `*`, room)
  list(
    estimates = vctrs::new_data_frame(c(cells, pooled)), about = about,
    repeats = lapply(rlang::set_names(c("baseline", "permuted", "changes")), column)
  )
}

# A row counts once as held out, and about as much again by training the other folds' models.
fold_overlap <- 2
# How far the lower and the upper end move up, in units of the model's loss per unit. They were
# chosen by simulation: more lift would let noise pass, and less would miss weak features.
fold_growth <- list(permute = c(0.8, 4), drop = c(1.6, 2))

# What `describe_run()` says, for all folds together.
pool_about <- function(by_fold, method) {
  abouts <- lapply(by_fold, `[[`, "about")
  distinct <- function(parts, name) unique(unlist(lapply(parts, `[[`, name)))
  about <- abouts[[1]]
  rows <- vapply(abouts, `[[`, numeric(1), "rows")
  scores <- vapply(abouts, `[[`, about$scores, "scores")
  pooled <- list(
    scores = apply(scores, 1:2, stats::weighted.mean, rows, na.rm = TRUE),
    reason = distinct(abouts, "reason"), rows = length(distinct(by_fold, "rows")),
    subjects = if (!is.null(about$subjects)) length(distinct(by_fold, "subjects")),
    strata = if (!is.null(about$strata)) max(distinct(abouts, "strata")),
    folds = length(by_fold), method = method
  )
  replace(about, names(pooled), pooled)
}
