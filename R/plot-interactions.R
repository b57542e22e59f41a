#' Plot the importance of pairs
#'
#' Draws the pairs as bars or points with their confidence intervals, or as a triangular heat map
#' with a cell for each pair. In the map, a dot marks a pair whose interval lies above 0.
#'
#' @param object (`featsift_interactions`) From [interaction_importance()]. Its rows may have been
#'   filtered.
#' @param ... Must be empty.
#' @param type (`character(1)`) `"bar"`, `"point"` or `"heatmap"`. A heat map shows the first
#'   metric.
#' @param top_n (`numeric(1)`) The most pairs to show; `Inf` shows all. A heat map always shows all.
#' @return A ggplot, which takes further layers. `plot()` does the same.
#' @export
#' @examples
#' set.seed(1)
#' fit <- lm(mpg ~ (wt + hp + qsec + am)^2, data = mtcars)
#' models <- cross_fit(fit, mpg ~ wt + hp + qsec + am, data = mtcars, threads = 1)
#' pairs <- interaction_importance(models, threads = 1)
#' autoplot(pairs)
#' autoplot(pairs, type = "heatmap")
autoplot.featsift_interactions <- function(object, ..., type = c("bar", "point", "heatmap"),
                                           top_n = 15) {
  check_no_dots(...)
  type <- check_choice(type, c("bar", "point", "heatmap"))
  if (type != "heatmap" || nrow(object) == 0) {
    return(autoplot.featsift_importance(object, type = type, top_n = top_n))
  }
  needed <- c("feature", "first", "second", "metric", "importance")
  check_result(object, "featsift_interactions", "interaction_importance()", needed)
  object <- object[object$metric == object$metric[[1]], ]
  cells <- as.data.frame(object)
  cells$series <- series_of(object)
  # The strongest pair comes first, and each pair lies below the diagonal.
  best <- order(-cells$importance)
  names <- unique(c(rbind(as.character(cells$first[best]), as.character(cells$second[best]))))
  places <- lapply(cells[c("first", "second")], match, names)
  cells$column <- factor(names[do.call(pmin, places)], names)
  cells$row <- factor(names[do.call(pmax, places)], rev(names))
  clear <- cells[which(cells[["conf_low"]] > 0), ]
  caption <- as_caption(baseline_caption(object), if (nrow(clear) > 0) {
    sprintf("Dots: the %g%% confidence interval lies above 0", 100 * attr(object, "conf_level"))
  })
  panels <- intersect(c("series", "by"), names(cells))
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$importance), colour = "white", linewidth = 0.6) +
    ggplot2::geom_point(data = clear, colour = plot_colours[["ink"]], size = 1.5) +
    ggplot2::scale_fill_gradient2(
      wrap_text(levels(importance_measures(object)), 14),
      low = plot_colours[["accent"]], mid = "grey94", high = plot_colours[["main"]]
    ) +
    (if (length(panels) > 0) ggplot2::facet_wrap(panels)) +
    ggplot2::scale_x_discrete(labels = axis_names, guide = ggplot2::guide_axis(angle = 45)) +
    ggplot2::scale_y_discrete(labels = axis_names) +
    ggplot2::labs(x = NULL, y = NULL, caption = caption) +
    theme_featsift() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(), legend.position = "right",
      plot.caption.position = "plot"
    )
}
