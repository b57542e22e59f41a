#' Plot permutation importance
#'
#' Draws the features in order of importance, with a panel per metric. Bars and points carry the
#' confidence interval. For the pixels or patches of an array the default is a heat map.
#'
#' A result with `by` gets a panel per segment. If `by` was a number, a date or a date-time with
#' more than two values, each feature gets a line over it instead. Results that were bound together,
#' as by `dplyr::bind_rows(forest = a, linear = b, .id = "model")`, are drawn side by side, each in
#' its own colour.
#'
#' For conditional importance, each name is followed by how much of that feature the other
#' features predict. Give the plain result as `plain` to draw both: a long plain bar beside a short
#' conditional one marks a feature that the model uses but that is redundant.
#'
#' @param object (`featsift_importance`) From [permutation_importance()] or [cv_importance()]. Its
#'   rows may have been filtered.
#' @param ... Must be empty.
#' @param type (`NULL` or `character(1)`) `"bar"`, `"point"`, `"boxplot"` (the single repeats),
#'   `"line"` or `"heatmap"`.
#' @param top_n (`NULL` or `numeric(1)`) The most features to show, chosen by the first metric.
#'   `NULL` is 25, or 6 for lines, and `Inf` shows all. A heat map always shows all.
#' @param plain (`NULL` or `featsift_importance`) If `object` is conditional, the result of the same
#'   call without `conditional`.
#' @return A ggplot, which takes further layers. `plot()` does the same.
#' @export
#' @examples
#' fit <- lm(mpg ~ ., data = mtcars)
#' result <- permutation_importance(fit, mtcars, "mpg", metrics = c("rmse", "r2"))
#' autoplot(result)
#' autoplot(result, type = "boxplot", top_n = 5) + ggplot2::labs(title = "Fuel use")
#'
#' plain <- permutation_importance(fit, mtcars, "mpg")
#' autoplot(permutation_importance(fit, mtcars, "mpg", conditional = TRUE), plain = plain)
autoplot.featsift_importance <- function(object, ..., type = NULL, top_n = NULL, plain = NULL) {
  check_no_dots(...)
  needed <- c("feature", "metric", "importance")
  check_result(object, "featsift_importance", "permutation_importance()", needed)
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows to plot.")
  }
  object <- migrate_importance(object)
  types <- c("bar", "point", "boxplot", "line", "heatmap")
  type <- check_choice(type %||% usual_plot(object, plain), types)
  caption <- baseline_caption(object)
  if (!is.null(plain)) {
    object <- beside_plain(object, plain, type)
  }
  if (type == "heatmap") {
    return(plot_importance_map(object))
  }
  first <- object$metric == object$metric[[1]]
  ranked <- unique(as.character(object$feature[order(!first, -object$importance)]))
  top_n <- top_n %||% if (type == "line") 6 else 25
  shown <- utils::head(ranked, if (identical(top_n, Inf)) Inf else check_count(top_n))
  object <- object[object$feature %in% shown, ]
  data <- if (type == "boxplot") permutation_repeats(object) else as.data.frame(object)
  data$measure <- importance_measures(`attr<-`(data, "measures", attr(object, "measures")))
  data$series <- (if (type != "boxplot") series_of(object)) %||% factor("")
  data$feature <- factor(data$feature, rev(shown))
  has_intervals <- all(c("conf_low", "conf_high") %in% names(data)) && !all(is.na(data$conf_low))
  marks <- if (type == "line") "Bands" else "Lines"
  caption <- as_caption(
    caption, top_n_caption(length(shown), length(ranked)),
    if (has_intervals) sprintf(
      "%s: %g%% confidence intervals", marks, 100 * attr(object, "conf_level")
    ),
    if (!is.null(feature_values(object, "predictability"))) {
      "Predictable: how much of a feature the other features predict"
    }
  )
  labels <- function(names) feature_labels(names, object)
  plot <- if (type == "line") {
    plot_importance_lines(data, attr(object, "by_kind"), has_intervals, labels)
  } else {
    plot_importance_rows(data, type, has_intervals, labels)
  }
  plot + ggplot2::labs(caption = caption) + theme_featsift()
}

usual_plot <- function(object, plain) {
  if (!is.null(attr(object, "regions"))) {
    return("heatmap")
  }
  is_long <- !is.null(attr(object, "by_kind")) && length(unique(object[["by"]])) > 2
  if (is_long && is.null(plain)) "line" else "bar"
}

# A row of bars, points or boxes for each feature.
# * `labels`: turns the features' names into their labels.
plot_importance_rows <- function(data, type, has_intervals, labels) {
  panels <- nlevels(data$measure) * max(length(unique(data[["by"]])), 1)
  ggplot2::ggplot(data, ggplot2::aes(.data$importance, .data$feature)) +
    ggplot2::geom_vline(xintercept = 0, colour = plot_colours[["muted"]]) +
    importance_layers(type, has_intervals, levels(data$series)) +
    importance_facets(data, nlevels(data$feature)) +
    # Level numbers would run into those of the next narrow panel.
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE, angle = if (panels > 2) 45)) +
    ggplot2::scale_y_discrete(labels = labels) +
    ggplot2::labs(x = if (nlevels(data$measure) == 1) levels(data$measure), y = NULL)
}

# A conditional result bound below the plain one, with a column `shuffle` that tells them apart.
beside_plain <- function(object, plain, type) {
  keys <- intersect(c("feature", "metric", "by"), names(object))
  if (!type %in% c("bar", "point") || is.null(object[["predictability"]])) {
    stop_featsift("argument", c(
      "{.arg plain} is drawn as bars or points beside conditional importance.",
      i = "Make {.arg object} with {.arg conditional}, and use {.val bar} or {.val point}."
    ))
  }
  table_of <- function(result) vctrs::new_data_frame(as.list(result)[names(result)])
  is_like <- inherits(plain, "featsift_importance") && is.null(plain[["predictability"]]) &&
    setequal(intersect(c(keys, "by", "importance"), names(plain)), c(keys, "importance"))
  rows <- if (is_like) vctrs::vec_match(table_of(object)[keys], table_of(plain)[keys])
  if (!is_like || anyNA(rows)) {
    stop_argument(plain, "plain", "plain importance for the same features, metrics and segments")
  }
  both <- vctrs::vec_rbind(
    Plain = table_of(plain)[rows, ], Conditional = table_of(object), .names_to = "shuffle"
  )
  restore_result(tibble::new_tibble(both), object)
}

# The panels: one per metric and segment.
importance_facets <- function(data, features) {
  labeller <- ggplot2::label_wrap_gen(24)
  has_measures <- nlevels(data$measure) > 1
  if (has_measures && !is.null(data[["by"]])) {
    ggplot2::facet_grid(by ~ measure, scales = "free_x", labeller = labeller)
  } else if (has_measures) {
    # Many names need the plot's whole height.
    rows <- if (features > 5) 1
    ggplot2::facet_wrap("measure", nrow = rows, scales = "free_x", labeller = labeller)
  } else if (!is.null(data[["by"]])) {
    ggplot2::facet_wrap("by", labeller = labeller)
  }
}

# * `series`: the names of the results that stand side by side.
importance_layers <- function(type, has_intervals, series) {
  # The first result stands on top, as it does in the legend.
  place <- function(...) ggplot2::aes(..., group = -as.integer(.data$series))
  dodge <- ggplot2::position_dodge(0.7)
  intervals <- if (has_intervals) {
    ggplot2::geom_linerange(
      place(xmin = .data$conf_low, xmax = .data$conf_high),
      colour = plot_colours[["ink"]], na.rm = TRUE, position = dodge, orientation = "y"
    )
  }
  first <- plot_colours[[if (type == "point") "main" else "light"]]
  colours <- series_colours(length(series), first)
  layers <- switch(type,
    bar = list(ggplot2::geom_col(
      place(fill = .data$series),
      width = 0.7, orientation = "y", position = dodge, na.rm = TRUE
    ), intervals),
    point = list(intervals, ggplot2::geom_point(
      place(colour = .data$series),
      size = 2.2, position = dodge, na.rm = TRUE
    )),
    boxplot = list(ggplot2::geom_boxplot(
      fill = plot_colours[["light"]], colour = plot_colours[["ink"]], width = 0.7,
      orientation = "y", na.rm = TRUE
    ))
  )
  c(layers, ggplot2::scale_fill_manual(
    NULL,
    values = colours, aesthetics = if (type == "point") "colour" else "fill",
    guide = if (length(series) > 1) "legend" else "none"
  ))
}
