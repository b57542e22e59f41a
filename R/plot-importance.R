#' Plot permutation importance
#'
#' Draws the features in order of importance, with a panel per metric. Bars and points carry the
#' confidence interval. For the pixels or patches of an array the default is a heat map.
#'
#' @param object (`featsift_importance`) From [permutation_importance()]. Its rows may have been
#'   filtered.
#' @param ... Must be empty.
#' @param type (`NULL` or `character(1)`) `"bar"`, `"point"`, `"boxplot"` (the single repeats) or
#'   `"heatmap"`.
#' @param top_n (`numeric(1)`) The most features to show, chosen by the first metric; `Inf` shows
#'   all. A heat map always shows all.
#' @return A ggplot, which takes further layers. `plot()` does the same.
#' @export
#' @examples
#' fit <- lm(mpg ~ ., data = mtcars)
#' result <- permutation_importance(fit, mtcars, "mpg", metrics = c("rmse", "r2"))
#' autoplot(result)
#' autoplot(result, type = "boxplot", top_n = 5) + ggplot2::labs(title = "Fuel use")
autoplot.featsift_importance <- function(object, ..., type = NULL, top_n = 25) {
  check_no_dots(...)
  needed <- c("feature", "metric", "importance")
  check_result(object, "featsift_importance", "permutation_importance()", needed)
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows to plot.")
  }
  type <- type %||% if (is.null(attr(object, "regions"))) "bar" else "heatmap"
  type <- check_choice(type, c("bar", "point", "boxplot", "heatmap"))
  if (type == "heatmap") {
    return(plot_importance_map(object))
  }
  first <- object$metric == object$metric[[1]]
  ranked <- unique(as.character(object$feature[order(!first, -object$importance)]))
  shown <- utils::head(ranked, if (identical(top_n, Inf)) Inf else check_count(top_n))
  object <- object[object$feature %in% shown, ]
  data <- if (type == "boxplot") permutation_repeats(object) else as.data.frame(object)
  data$feature <- factor(data$feature, rev(shown))
  data$metric <- factor(data$metric, unique(data$metric))
  has_intervals <- all(c("conf_low", "conf_high") %in% names(data)) && !all(is.na(data$conf_low))
  # Level numbers would run into those of the next narrow panel.
  slant <- if (nlevels(data$metric) > 2) 45
  notes <- c(
    top_n_caption(length(shown), length(ranked)),
    if (has_intervals) paste0("Lines: ", 100 * attr(object, "conf_level"), "% confidence intervals")
  )
  ggplot2::ggplot(data, ggplot2::aes(.data$importance, .data$feature)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_colours[["muted"]]) +
    importance_layers(type, has_intervals) +
    # Many names need the plot's whole height.
    ggplot2::facet_wrap("metric", nrow = if (length(shown) > 5) 1, scales = "free_x") +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE, angle = slant)) +
    ggplot2::scale_y_discrete(labels = shorten_names) +
    ggplot2::labs(
      x = "Importance: how much worse the metric gets", y = NULL,
      caption = if (length(notes) > 0) paste(notes, collapse = ". ")
    ) +
    theme_featsift()
}

#' @param type (`character(1)`) The kind of plot.
#' @param has_intervals (`logical(1)`) Whether to draw them.
#' @noRd
importance_layers <- function(type, has_intervals) {
  intervals <- if (has_intervals) {
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high),
      colour = plot_colours[["ink"]], na.rm = TRUE
    )
  }
  switch(type,
    # Results of several models may have been bound together, and their sum would mean nothing.
    bar = list(ggplot2::geom_col(
      fill = plot_colours[["light"]], width = 0.7, orientation = "y", position = "identity"
    ), intervals),
    point = list(intervals, ggplot2::geom_point(colour = plot_colours[["main"]], size = 2.2)),
    boxplot = ggplot2::geom_boxplot(
      fill = plot_colours[["light"]], colour = plot_colours[["ink"]], width = 0.7, orientation = "y"
    )
  )
}

#' Draw pixels or patches where they lie
#' @inheritParams autoplot.featsift_importance
#' @noRd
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
  data$panel <- sub(", $", "", paste(data$metric, data$panel, sep = ", "))
  in_order <- order(match(data$metric, data$metric), places)
  data$panel <- factor(data$panel, unique(data$panel[in_order]))
  # Panels share one colour scale, and metrics have different units.
  is_relative <- length(unique(data$metric)) > 1
  largest <- stats::ave(abs(data$importance), data$metric, FUN = max)
  data$fill <- data$importance / if (is_relative) replace(largest, largest == 0, 1) else 1
  whole_numbers <- function(limits) Filter(function(at) at == round(at), pretty(limits))
  ggplot2::ggplot(data) +
    ggplot2::geom_rect(ggplot2::aes(
      xmin = .data$left - 0.5, xmax = .data$right + 0.5,
      ymin = .data$top - 0.5, ymax = .data$bottom + 0.5, fill = .data$fill
    )) +
    ggplot2::facet_wrap("panel") +
    ggplot2::scale_x_continuous(breaks = whole_numbers) +
    ggplot2::scale_y_reverse(breaks = whole_numbers) +
    ggplot2::scale_fill_viridis_c() +
    ggplot2::coord_fixed(expand = FALSE) +
    ggplot2::labs(fill = if (is_relative) "Share of\nthe largest\nimportance" else "Importance") +
    theme_featsift() +
    ggplot2::theme(legend.position = "right", panel.grid.major = ggplot2::element_blank())
}
