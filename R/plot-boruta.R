#' Plot a Boruta result
#'
#' Draws each feature's importance over the rounds, coloured by decision, beside the shadows.
#'
#' Under the calibrated test the importance is a standard score: the number of standard deviations
#' by which a feature exceeds its own shadows. A trend from [importance_extra_trees()] is the same
#' in every round, and shows as a point or a level line. The decision comes from all shadows, not
#' from the best one alone, so a confirmed feature may lie below the best shadow.
#'
#' @param object A result of [select_boruta()]. Its rows may have been filtered.
#' @param ... Must be empty.
#' @param type (`character(1)`) `"box"` draws a box plot per feature, and one each for the worst,
#'   mean and best shadow of a round. `"rounds"` draws importance by round, with the shadows as a
#'   grey band; the line of a rejected feature ends where it was dropped. The other lines are
#'   named on the right, as far as there is room.
#' @param top_n (`integer(1)`) The most features to draw, best first; `Inf` draws all. Above 80, the
#'   box plot leaves out the features' names.
#' @return A ggplot, to which you can add layers.
#' @export
#' @examples
#' set.seed(1)
#' flowers <- cbind(iris, noise = matrix(rnorm(150 * 4), 150))
#' result <- select_boruta(Species ~ ., data = flowers, threads = 2)
#' autoplot(result)
#' autoplot(result, type = "rounds")
autoplot.featsift_boruta <- function(object, ..., type = c("box", "rounds"), top_n = 30) {
  check_no_dots(...)
  type <- check_choice(type, c("box", "rounds"))
  top_n <- if (identical(top_n, Inf)) Inf else check_count(top_n)
  shadows <- stored_history(object, c("feature", "score", "rank", "decision"))$shadows
  scored <- object[!is.na(object$score), ]
  shown <- scored[utils::head(order(scored$rank), top_n), ]
  history <- boruta_history(shown)
  position <- match(history$feature, shown$feature)
  history$decision <- factor(shown$decision[position], c(decision_levels, "shadow"))
  plot <- switch(type,
    box = plot_boruta_boxes(history, position, shown, shadows),
    rounds = plot_boruta_rounds(history, shadows)
  )
  label <- importance_label(object)
  colours <- rlang::set_names(
    plot_colours[c("main", "amber", "muted", "ink")], levels(history$decision)
  )
  plot +
    ggplot2::scale_colour_manual(
      NULL,
      values = colours, limits = intersect(names(colours), as.character(plot$data$decision)),
      aesthetics = c("colour", "fill")
    ) +
    ggplot2::labs(caption = as_caption(
      if (type == "box") "Dots: medians. Boxes: the middle half of the rounds",
      if (type == "rounds") "Band: from the worst to the best shadow",
      top_n_caption(nrow(shown), nrow(scored))
    )) +
    (if (type == "box") ggplot2::xlab(label) else ggplot2::ylab(wrap_text(label, 25))) +
    theme_featsift()
}

# The title of the importance axis.
importance_label <- function(result) {
  is_standard <- isTRUE(startsWith(attr(result, "header")["Test"], "calibrated"))
  if (is_standard) "Standard deviations above its own shadows" else "Importance"
}

# Box plots of the features and the shadows, sorted by median.
# * `position`: for each row of `history`, the row of `shown`.
plot_boruta_boxes <- function(history, position, shown, shadows) {
  shadow_names <- c("(worst shadow)", "(mean shadow)", "(best shadow)")
  boxes <- vctrs::vec_rbind(
    history[c("round", "feature", "importance", "decision")],
    tibble::tibble(
      round = c(row(shadows)), feature = shadow_names[c(col(shadows))], importance = c(shadows),
      decision = factor("shadow", levels(history$decision))
    )
  )
  # Boxes are keyed by number, because a shortened or odd name could equal another.
  medians <- c(shown$score, apply(shadows, 2, stats::median))
  upwards <- rev(order(-medians))
  boxes$box <- factor(c(position, nrow(shown) + c(col(shadows))), upwards)
  is_crowded <- nrow(shown) > 80
  labelled <- if (is_crowded) length(medians) else upwards
  ggplot2::ggplot(boxes, ggplot2::aes(.data$importance, .data$box)) +
    ggplot2::geom_boxplot(
      ggplot2::aes(colour = .data$decision, fill = .data$decision),
      alpha = 0.4, linewidth = 0.4, outlier.size = 0.6, orientation = "y",
      outlier.shape = if (is_crowded) NA else 19, show.legend = FALSE
    ) +
    # A box with no width would be easy to miss, so every median gets a dot.
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$decision),
      data = box_medians, size = if (is_crowded) 0.6 else 2
    ) +
    ggplot2::scale_y_discrete(
      breaks = as.character(labelled),
      labels = c(shorten_names(shown$feature), shadow_names)[labelled]
    ) +
    ggplot2::labs(y = NULL)
}

box_medians <- function(boxes) {
  medians <- boxes[!duplicated(boxes$box), ]
  medians$importance <- median_by(boxes$importance, match(boxes$box, medians$box))
  medians
}

# An axis on the right that names the lines which reach it, as far as there is room.
# * `ends`: the rows of the history for the last round.
line_names <- function(ends) {
  if (nrow(ends) > 0) {
    ends <- ends[order(-ends$importance), ]
    ggplot2::scale_y_continuous(sec.axis = ggplot2::dup_axis(
      name = NULL, breaks = ends$importance, labels = shorten_names(ends$feature),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ))
  }
}

# A line per feature over the rounds, and the range of the shadows.
plot_boruta_rounds <- function(history, shadows) {
  rounds <- nrow(shadows)
  band <- ggplot2::annotate(
    if (rounds > 1) "ribbon" else "linerange",
    x = seq_len(rounds), ymin = shadows[, 1], ymax = shadows[, 3], alpha = 0.15
  )
  by_decision <- ggplot2::aes(group = .data$feature, colour = .data$decision)
  marks <- if (rounds > 1) {
    ggplot2::geom_line(by_decision, alpha = 0.7, linewidth = 0.4)
  } else {
    ggplot2::geom_point(by_decision)
  }
  ggplot2::ggplot(history, ggplot2::aes(.data$round, .data$importance)) +
    line_names(history[history$round == rounds, ]) +
    band +
    marks +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(x = "Round")
}
