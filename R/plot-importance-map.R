# Draw pixels or patches where they lie.
plot_importance_map <- function(object) {
  regions <- attr(object, "regions")
  places <- match(object$feature, regions$feature)
  if (anyNA(places)) {
    stop_featsift("argument", c(
      "A heat map needs the importance of an array's cells or patches.",
      i = "Use {.fn groups_from_patches}, or {.code type = \"bar\"}."
    ))
  }
  data <- cbind(as.data.frame(object), regions[places, names(regions) != "feature"])
  measure <- importance_measures(object)
  is_relative <- nlevels(measure) > 1
  parts <- list(if (is_relative) measure, series_of(object), object[["by"]], data$panel)
  data$panel <- gsub("^, |, $", "", do.call(paste, c(Filter(length, parts), sep = ", ")))
  in_order <- order(measure, places)
  data$panel <- factor(data$panel, unique(data$panel[in_order]))
  # Panels share one colour scale, and metrics have different units.
  largest <- stats::ave(abs(data$importance), data$metric, FUN = max)
  data$fill <- data$importance / if (is_relative) replace(largest, largest == 0, 1) else 1
  ggplot2::ggplot(data) +
    ggplot2::geom_rect(ggplot2::aes(
      xmin = .data$left - 0.5, xmax = .data$right + 0.5,
      ymin = .data$top - 0.5, ymax = .data$bottom + 0.5, fill = .data$fill
    )) +
    ggplot2::facet_wrap("panel") +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::scale_y_reverse(breaks = whole_breaks) +
    ggplot2::scale_fill_gradient2(
      low = plot_colours[["accent"]], mid = "grey96", high = plot_colours[["main"]]
    ) +
    ggplot2::coord_fixed(expand = FALSE) +
    ggplot2::labs(
      x = "Column", y = "Row", caption = as_caption(baseline_caption(object)),
      fill = wrap_text(if (is_relative) "Share of the largest importance" else levels(measure), 14)
    ) +
    theme_featsift() +
    ggplot2::theme(legend.position = "right", panel.grid.major = ggplot2::element_blank())
}
