#' Plot a selector's result
#'
#' Draws the ranked scores with the cut between selected and dropped features, the scores of an
#' image's pixels, or the validation curve of hybrid ranking.
#'
#' @param object A result of [select_variance()], [select_distance()], [select_hybrid()] or
#'   [hybrid_path()]. Its rows may have been filtered.
#' @param ... Must be empty.
#' @param type What to draw:
#'   * `"scores"`: up to 40 features by name, and more as a curve of score against rank.
#'   * `"pixels"`: the scores as an image, with the selected pixels outlined. Giving `dims` implies
#'     it.
#'   * `"path"`, the default for hybrid ranking: the metric by number of features, with a band of
#'     one standard error and the chosen size.
#' @param top_n (`NULL` or `integer(1)`) Show this many of the best features, by name; `Inf`
#'   shows all.
#' @param dims (`integer`) The image's height and width, and perhaps its number of channels, which
#'   follow one another in the columns. Their product is the number of features.
#' @param byrow (`logical(1)`) Whether the columns run along the image's rows, as in MNIST's files,
#'   or down its columns, as when R flattens a matrix.
#' @return A ggplot.
#' @export
#' @examples
#' autoplot(select_distance(mtcars, "cyl", num_terms = 4))
#'
#' # Images of 8 by 8 pixels that vary most in the middle.
#' set.seed(1)
#' spread <- outer(dnorm(-3.5:3.5, sd = 2), dnorm(-3.5:3.5, sd = 2))
#' images <- t(replicate(200, rnorm(64, sd = 25 * spread)))
#' autoplot(select_variance(images, threshold = 0.2), dims = c(8, 8))
autoplot.featsift_selection <- function(object, ..., type = NULL, top_n = NULL, dims = NULL,
                                        byrow = TRUE) {
  check_no_dots(...)
  types <- c(if (inherits(object, "featsift_hybrid")) "path", "scores", "pixels")
  type <- type %||% if (!is.null(dims)) "pixels" else if (!is.null(top_n)) "scores" else types
  type <- check_choice(type, types)
  if (type == "path") {
    return(autoplot(hybrid_path(object)))
  }
  check_result(
    object, "featsift_selection", "a selector", c("feature", "score", "rank", "selected")
  )
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows left to plot.")
  }
  top_n <- check_count(if (identical(top_n, Inf)) nrow(object) else top_n, allow_null = TRUE)
  data <- as.data.frame(object)[order(object$rank), ]
  score_name <- attr(object, "score_name") %||% "Score"
  if (type == "pixels") {
    pixels <- place_pixels(data, attr(object, "column_order"), dims, check_flag(byrow))
    return(plot_pixel_scores(pixels, score_name))
  }
  data$choice <- factor(data$selected, c(TRUE, FALSE), c("Selected", "Dropped"))
  plot <- if (is.null(top_n) && nrow(data) > 40) {
    plot_score_curve(data, score_name)
  } else {
    plot_named_scores(utils::head(data, top_n %||% 40), score_name, nrow(data))
  }
  colours <- c(Selected = plot_colours[["main"]], Dropped = plot_colours[["muted"]])
  plot + ggplot2::scale_colour_manual(NULL, values = colours, limits = names(colours))
}

#' The last row of `data` that is selected, if a dropped one follows it
#' @param data (`data.frame`) Rows of a result, best first.
#' @noRd
last_selected <- function(data) {
  setdiff(utils::tail(which(data$selected), 1), nrow(data))
}

#' One line and point per feature
#' @inheritParams last_selected
#' @param score_name (`character(1)`) The axis title.
#' @param total (`integer(1)`) The number of features, shown or not.
#' @noRd
plot_named_scores <- function(data, score_name, total) {
  data$place <- factor(data$feature, rev(data$feature))
  ggplot2::ggplot(data, ggplot2::aes(.data$score, .data$place, colour = .data$choice)) +
    ggplot2::geom_segment(ggplot2::aes(xend = 0, yend = .data$place), na.rm = TRUE) +
    ggplot2::geom_point(size = 2.2, na.rm = TRUE) +
    geom_cut(y = nrow(data) - last_selected(data) + 0.5) +
    ggplot2::scale_y_discrete(labels = shorten_names) +
    ggplot2::labs(x = score_name, y = NULL, caption = top_n_caption(nrow(data), total)) +
    theme_featsift() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

#' Score against rank, for more features than can be named
#' @inheritParams plot_named_scores
#' @noRd
plot_score_curve <- function(data, score_name) {
  unscored <- sum(is.na(data$score))
  caption <- paste0(
    format_count(sum(data$selected)), " of ", format_count(nrow(data)), " selected",
    if (unscored > 0) paste0("; ", format_count(unscored), " with no score")
  )
  ggplot2::ggplot(data, ggplot2::aes(.data$rank, .data$score, colour = .data$choice)) +
    ggplot2::geom_point(size = 1, na.rm = TRUE) +
    geom_cut(x = data$rank[last_selected(data)] + 0.5) +
    ggplot2::labs(x = "Rank", y = score_name, caption = caption) +
    theme_featsift()
}
