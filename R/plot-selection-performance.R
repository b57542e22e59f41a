#' @rdname autoplot.featsift_selection
#' @export
autoplot.featsift_performance <- function(object, ...) {
  check_no_dots(...)
  sources <- c(
    estimate = "Selected features", keep_only = if ("keep_only" %in% names(object)) "Forced only",
    all_features = "All features", no_skill = "Constant guess"
  )
  columns <- c("metric", "std_error", names(sources))
  check_result(object, "featsift_performance", "cv_performance()", columns)
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows left to plot.")
  }
  data <- data.frame(
    metric = factor(object$metric, unique(object$metric)),
    source = factor(rep(sources, each = nrow(object)), rev(sources)),
    value = unlist(object[names(sources)], use.names = FALSE),
    error = c(object$std_error, rep(NA, (length(sources) - 1) * nrow(object)))
  )
  bar <- ggplot2::aes(xmin = .data$value - .data$error, xmax = .data$value + .data$error)
  shades <- c(estimate = "main", keep_only = "amber", all_features = "ink", no_skill = "muted")
  colours <- rlang::set_names(plot_colours[shades[names(sources)]], sources)
  ggplot2::ggplot(data, ggplot2::aes(.data$value, .data$source, colour = .data$source)) +
    ggplot2::geom_linerange(bar, data[!is.na(data$error), ]) +
    ggplot2::geom_point(size = 2.6, na.rm = TRUE) +
    ggplot2::facet_wrap("metric", scales = "free_x") +
    ggplot2::scale_y_discrete(limits = unname(rev(sources))) +
    ggplot2::scale_colour_manual(values = colours, guide = "none") +
    ggplot2::labs(
      x = "Score on held-out rows", y = NULL,
      caption = if (!all(is.na(data$error))) as_caption("The line is one standard error")
    ) +
    theme_featsift()
}
