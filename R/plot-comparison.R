#' Plot a comparison of importances
#'
#' Draws each difference with its confidence interval, the largest at the top. Those whose interval
#' leaves out 0 stand out in colour. There is a panel for each metric and segment.
#'
#' @param object (`featsift_comparison`) From [compare_importance()]. Its rows may have been
#'   filtered.
#' @param ... Must be empty.
#' @param top_n (`numeric(1)`) The most features to show, from the first row on; `Inf` shows all.
#' @return A ggplot, which takes further layers. `plot()` does the same.
#' @export
#' @examples
#' fit <- lm(Fertility ~ ., swiss)
#' autoplot(compare_importance(shapley_importance(fit, method = "drop", threads = 1)))
autoplot.featsift_comparison <- function(object, ..., top_n = 25) {
  check_no_dots(...)
  needed <- c("feature", "metric", "difference", "conf_low", "conf_high")
  check_result(object, "featsift_comparison", "compare_importance()", needed)
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows to plot.")
  }
  data <- as.data.frame(object)
  data$measure <- importance_measures(object)
  is_ranking <- !is.null(data[["versus"]])
  if (is_ranking) {
    data$feature <- paste(data$feature, "to", data$versus)
  }
  ranked <- unique(as.character(data$feature))
  shown <- utils::head(ranked, if (identical(top_n, Inf)) Inf else check_count(top_n))
  data <- data[data$feature %in% shown, ]
  data$feature <- factor(data$feature, rev(shown))
  data$is_clear <- (data$conf_low > 0 | data$conf_high < 0) %in% TRUE
  step <- if (is_ranking) "step to the next in rank" else "second less first"
  ggplot2::ggplot(data, ggplot2::aes(.data$difference, .data$feature, colour = .data$is_clear)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_colours[["muted"]]) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf_low, xmax = .data$conf_high),
      na.rm = TRUE, orientation = "y"
    ) +
    ggplot2::geom_point(size = 2.2, na.rm = TRUE) +
    ggplot2::scale_colour_manual(
      values = c(`FALSE` = plot_colours[["muted"]], `TRUE` = plot_colours[["accent"]]),
      guide = "none"
    ) +
    importance_facets(data, length(shown)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_discrete(labels = axis_names) +
    ggplot2::labs(
      x = paste0(
        if (nlevels(data$measure) == 1) levels(data$measure) else "Importance", ": ", step
      ),
      y = NULL, caption = as_caption(
        top_n_caption(length(shown), length(ranked)),
        sprintf(
          "Lines: %g%% confidence intervals, in colour where they leave out 0",
          100 * attr(object, "conf_level")
        )
      )
    ) +
    theme_featsift()
}
