# A line for each feature over the segments of `by`.
# * `kind`: what `by` held, from `row_segments()`.
plot_importance_lines <- function(data, kind, has_intervals, labels) {
  if (is.null(data[["by"]])) {
    stop_featsift("argument", c(
      "Lines run along {.arg by}, which {.arg object} does not have.",
      i = "Measure importance with {.arg by}, such as each row's month."
    ))
  }
  data$at <- segment_values(data$by, kind)
  data <- data[!is.na(data$at), ]
  data$feature <- factor(data$feature, rev(levels(data$feature)))
  data$line <- distinct_ids(list(data$feature, data$series))
  band <- ggplot2::aes(ymin = .data$conf_low, ymax = .data$conf_high, fill = .data$feature)
  has_measures <- nlevels(data$measure) > 1
  ggplot2::ggplot(data, ggplot2::aes(.data$at, .data$importance, group = .data$line)) +
    ggplot2::geom_hline(yintercept = 0, colour = plot_colours[["muted"]]) +
    list(
      if (has_intervals) ggplot2::geom_ribbon(
        band, alpha = 0.15, na.rm = TRUE, show.legend = FALSE
      ),
      ggplot2::geom_line(ggplot2::aes(colour = .data$feature), na.rm = TRUE),
      ggplot2::geom_point(ggplot2::aes(colour = .data$feature), size = 1.2, na.rm = TRUE),
      if (has_measures || nlevels(data$series) > 1) {
        ggplot2::facet_grid(
          if (has_measures) ggplot2::vars(.data$measure), ggplot2::vars(.data$series),
          scales = "free_y", labeller = ggplot2::label_wrap_gen(20)
        )
      }
    ) +
    ggplot2::scale_colour_manual(
      NULL,
      values = series_colours(nlevels(data$feature)), labels = labels,
      aesthetics = c("colour", "fill"), guide = ggplot2::guide_legend(ncol = 3, byrow = TRUE)
    ) +
    ggplot2::labs(x = NULL, y = if (!has_measures) levels(data$measure))
}

# The numbers, dates or date-times that the labels of segments stand for.
segment_values <- function(by, kind) {
  labels <- as.character(by)
  switch(kind %||% "category",
    number = as.double(labels),
    date = as.Date(labels),
    # Midnight is written as a bare date, and what follows the format is ignored.
    time = as.POSIXct(paste(labels, "00:00:00"), "UTC", format = "%Y-%m-%d %H:%M:%OS"),
    by
  )
}
