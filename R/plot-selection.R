#' Plot a selector's result
#'
#' Draws the ranked scores with the cut between selected and dropped features, the scores of an
#' image's pixels, the validation curve of hybrid ranking, or a selection's held-out scores.
#'
#' @param object A result of [select_variance()], [select_distance()], [select_hybrid()],
#'   [hybrid_path()], [cv_selection()] or [cv_performance()]. Its rows may have been filtered.
#' @param ... Must be empty.
#' @param type What to draw:
#'   * `"scores"`: up to 40 features by name, and more as a curve of score against rank
#'     (for [cv_selection()], the 40 best that were ever chosen, with forced ones marked). A
#'     distance score's line starts at what noise scores. Variances that span more than a factor of
#'     1,000 get a logarithmic axis.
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
  axis <- score_axis(object, if (type == "scores") data$score)
  if (type == "pixels") {
    pixels <- place_pixels(data, attr(object, "column_order"), dims, check_flag(byrow))
    return(plot_pixel_scores(pixels, axis))
  }
  choices <- ifelse(data$selected, "Selected", "Dropped")
  choices[data$feature %in% attr(object, "keep")] <- "Forced in"
  data$choice <- factor(choices, c("Forced in", "Selected", "Dropped"))
  is_resampled <- inherits(object, "featsift_cv_selection")
  is_unchosen <- is_resampled & !(data$score > 0) %in% TRUE
  if (any(is_unchosen) && !all(is_unchosen)) {
    data <- data[!is_unchosen, ]
    axis$note <- paste(format_count(sum(is_unchosen)), "never chosen, not drawn")
  }
  if (isTRUE(axis$is_log)) {
    data$score[data$score == 0] <- NA
  }
  is_curve <- is.null(top_n) && nrow(data) > 40 && !is_resampled
  plot <- if (is_curve) {
    plot_score_curve(data, axis)
  } else {
    plot_named_scores(utils::head(data, top_n %||% 40), axis, nrow(data))
  }
  colours <- rlang::set_names(plot_colours[c("amber", "main", "muted")], levels(data$choice))
  plot + ggplot2::scale_colour_manual(NULL, values = colours)
}

# How scores are drawn: their `name`, the `origin` of their lines, whether the axis `is_log` or
# `is_reversed`, and a `note` for the caption.
# * `scores`: its scores, if the axis may be logarithmic.
score_axis <- function(object, scores) {
  name <- attr(object, "score_name") %||% "Score"
  positive <- scores[which(scores > 0)]
  if (name == distance_score_name) {
    # Results of 0.1.1 do not hold their chance, which is a little below 1.
    origin <- attr(object, "chance") %||% 1
    note <- paste("Noise scores about", signif(origin, 3))
    list(name = name, origin = origin, is_reversed = TRUE, note = note)
  } else if (name == "Variance" && length(positive) > 0 && max(positive) > 1000 * min(positive)) {
    zeros <- sum(scores == 0, na.rm = TRUE)
    note <- if (zeros > 0) paste(format_count(zeros), "constant, not drawn")
    origin <- 10^(ceiling(log10(min(positive))) - 1)
    list(name = "Variance (logarithmic scale)", origin = origin, is_log = TRUE, note = note)
  } else {
    list(name = name, origin = 0)
  }
}

# The last row of `data` that is selected, if a dropped one follows it.
last_selected <- function(data) {
  setdiff(utils::tail(which(data$selected), 1), nrow(data))
}

# One line and point per feature.
plot_named_scores <- function(data, axis, total) {
  data$place <- factor(data$feature, rev(data$feature))
  ggplot2::ggplot(data, ggplot2::aes(.data$score, .data$place, colour = .data$choice)) +
    ggplot2::geom_segment(ggplot2::aes(xend = axis$origin, yend = .data$place), na.rm = TRUE) +
    ggplot2::geom_point(size = 2.2, na.rm = TRUE) +
    geom_cut(y = nrow(data) - last_selected(data) + 0.5) +
    ggplot2::scale_y_discrete(labels = shorten_names) +
    list(
      if (isTRUE(axis$is_log)) ggplot2::scale_x_log10(labels = format_tick),
      if (isTRUE(axis$is_reversed)) ggplot2::scale_x_reverse()
    ) +
    ggplot2::labs(
      x = axis$name, y = NULL, caption = as_caption(top_n_caption(nrow(data), total), axis$note)
    ) +
    theme_featsift() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

# Score against rank, for more features than can be named.
plot_score_curve <- function(data, axis) {
  unscored <- if (isTRUE(axis$is_log)) 0 else sum(is.na(data$score))
  caption <- paste0(
    format_count(sum(data$selected)), " of ", format_count(nrow(data)), " selected",
    if (unscored > 0) paste0("; ", format_count(unscored), " with no score")
  )
  ggplot2::ggplot(data, ggplot2::aes(.data$rank, .data$score, colour = .data$choice)) +
    ggplot2::geom_point(size = 1, na.rm = TRUE) +
    geom_cut(x = data$rank[last_selected(data)] + 0.5) +
    list(if (isTRUE(axis$is_log)) ggplot2::scale_y_log10(labels = format_tick)) +
    ggplot2::labs(x = "Rank", y = axis$name, caption = as_caption(caption, axis$note)) +
    theme_featsift()
}

# Write each tick of a logarithmic axis on its own, so that none is padded with zeros.
format_tick <- function(values) {
  vapply(values, format, character(1), big.mark = ",", scientific = 3)
}
