#' @rdname autoplot.featsift_selection
#' @export
autoplot.featsift_path <- function(object, ...) {
  check_no_dots(...)
  columns <- c("size", "metric", "estimate", "std_error", "chosen")
  data <- as.data.frame(check_result(object, "featsift_path", "hybrid_path()", columns))
  chosen <- data[data$chosen, ]
  banded <- data[!is.na(data$std_error), ]
  band <- ggplot2::aes(
    ymin = .data$estimate - .data$std_error, ymax = .data$estimate + .data$std_error
  )
  colour <- plot_colours[["main"]]
  layers <- list(
    if (nrow(banded) > 1) {
      ggplot2::geom_ribbon(band, banded, fill = plot_colours[["light"]], alpha = 0.35)
    },
    if (nrow(data) > 1) ggplot2::geom_line(colour = colour, na.rm = TRUE),
    if (nrow(data) <= 40) ggplot2::geom_point(colour = colour, na.rm = TRUE),
    geom_cut(chosen$size),
    ggplot2::geom_point(data = chosen, colour = plot_colours[["accent"]], size = 3),
    # On a linear axis, the few sizes that matter among thousands would be one stroke.
    if (any(data$size > 200)) {
      ggplot2::scale_x_log10(labels = format_count)
    } else {
      ggplot2::scale_x_continuous(breaks = whole_breaks)
    }
  )
  ggplot2::ggplot(data, ggplot2::aes(.data$size, .data$estimate)) +
    layers +
    ggplot2::labs(
      x = "Number of features",
      y = paste("Held-out", builtin_metrics[[data$metric[1]]]$label %||% data$metric[1]),
      subtitle = if (nrow(chosen) > 0) paste("Chosen size:", format_count(chosen$size)),
      caption = if (nrow(banded) > 1) as_caption("The band is one standard error")
    ) +
    theme_featsift()
}
