#' Draw the dendrogram of feature clusters
#'
#' Shows where features join, with the threshold as a dashed line and neighbouring groups in
#' different colours. It draws the tree as [cluster_features()] made it, whatever was edited in the
#' list since.
#'
#' @param object,x A result of [cluster_features()].
#' @param ... Must be empty for `autoplot()`; `plot()` passes them on.
#' @param max_labels (`integer(1)`) The most labels. With more features than this, each group is
#'   labelled instead, the largest first, as far as there is room.
#' @return A ggplot.
#' @export
#' @examples
#' autoplot(cluster_features(mtcars))
autoplot.featsift_clusters <- function(object, ..., max_labels = 60) {
  check_no_dots(...)
  max_labels <- check_count(max_labels, min = 0)
  tree <- attr(object, "tree")
  if (is.null(tree)) {
    stop_featsift("argument", "{.arg object} has no tree to draw: that takes at least 2 features.")
  }
  count <- length(tree$order)
  threshold <- attr(object, "threshold")
  method <- c(spearman = "Spearman", pearson = "Pearson")[[attr(object, "method")]]
  merges <- count_merges(tree, threshold)
  labels <- dendrogram_labels(tree, merges, max_labels)
  caption <- c(
    if (count > max_labels) {
      paste(format_count(count), "features in", format_count(count - merges), "groups")
    },
    if (isTRUE(attr(object, "has_factors"))) {
      "Factors: correlation ratio with a number, Cramer's V with a factor"
    }
  )
  ggplot2::ggplot(dendrogram_segments(tree, merges)) +
    ggplot2::geom_segment(
      ggplot2::aes(.data$x, .data$y, xend = .data$xend, yend = .data$yend, colour = .data$colour),
      linewidth = if (count <= max_labels) 0.6 else 0.25, lineend = "square"
    ) +
    geom_cut(threshold) +
    ggplot2::scale_colour_identity() +
    ggplot2::scale_x_reverse(limits = c(1, 0), expand = ggplot2::expansion(add = 0.01)) +
    ggplot2::scale_y_reverse(breaks = labels$place, labels = labels$text, expand = c(0.01, 0.5)) +
    ggplot2::labs(
      x = paste0("Absolute ", method, " correlation, ", tree$method, " linkage"), y = NULL,
      caption = if (length(caption) > 0) paste(caption, collapse = "\n")
    ) +
    theme_featsift() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

#' @rdname autoplot.featsift_clusters
#' @export
plot.featsift_clusters <- function(x, ...) {
  autoplot(x, ...)
}

# The `text` of a dendrogram's labels, and their `place` among the leaves.
dendrogram_labels <- function(tree, merges, most) {
  count <- length(tree$order)
  if (count <= most) {
    return(list(place = seq_len(count), text = shorten_names(tree$labels[tree$order])))
  }
  membership <- stats::cutree(tree, k = count - merges)
  groups <- split(shorten_names(tree$labels), membership)
  places <- vapply(split(order(tree$order), membership), mean, numeric(1))
  # A label is about one and a half of `most` equal lines high.
  gap <- 1.5 * count / most
  shown <- integer()
  for (group in if (most > 0) order(-lengths(groups))) {
    if (all(abs(places[shown] - places[[group]]) >= gap)) {
      shown <- c(shown, group)
    }
  }
  list(place = unname(places[shown]), text = unname(cluster_names(groups)[shown]))
}

# The lines of a dendrogram whose `x` is the association and `y` the position among the leaves.
dendrogram_segments <- function(tree, merges) {
  count <- length(tree$order)
  # Leaves come first, then one node per merge.
  children <- ifelse(tree$merge < 0, -tree$merge, tree$merge + count)
  x <- 1 - c(numeric(count), tree$height)
  y <- c(order(tree$order), numeric(count - 1))
  first_leaf <- c(seq_len(count), integer(count - 1))
  for (step in seq_len(count - 1)) {
    y[[count + step]] <- mean(y[children[step, ]])
    first_leaf[[count + step]] <- first_leaf[[children[step, 1]]]
  }
  nodes <- count + seq_len(count - 1)
  membership <- stats::cutree(tree, k = count - merges)
  group <- membership[first_leaf[nodes[seq_len(merges)]]]
  turn <- match(group, intersect(membership[tree$order], group))
  colour <- c(
    plot_colours[c("main", "amber", "light")][(turn - 1) %% 3 + 1],
    rep(plot_colours[["muted"]], count - 1 - merges)
  )
  data.frame(
    x = c(x[children], x[nodes]), xend = rep(x[nodes], 3),
    y = c(y[children], y[children[, 1]]), yend = c(y[children], y[children[, 2]]),
    colour = rep(unname(colour), 3)
  )
}
