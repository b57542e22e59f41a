#' Plot the effects of features
#'
#' Draws a panel for each feature, on one vertical scale so that their sizes compare. The line is
#' the mean prediction, and the band holds the middle half of the rows' own curves. Levels, and a
#' missing value, are points. The marks at the bottom show where the rows lie: a taller one stands
#' for more rows. Trust a curve less where there are few.
#'
#' Each class and each segment has its own colour. Of two classes only the event is drawn, as the
#' other mirrors it.
#'
#' @param object (`featsift_effects`) From [feature_effects()]. Its rows may have been filtered.
#' @param ... Must be empty.
#' @param top_n (`numeric(1)`) The most features to show; `Inf` shows all.
#' @return A ggplot, which takes further layers. `plot()` does the same.
#' @export
#' @examples
#' fit <- lm(Sepal.Length ~ Species * Petal.Length + Sepal.Width, data = iris)
#' autoplot(feature_effects(fit, iris, threads = 1))
autoplot.featsift_effects <- function(object, ..., top_n = 12) {
  check_no_dots(...)
  needed <- c("feature", "value", "level", "class", "by", "estimate", "low", "high")
  check_result(object, "featsift_effects", "feature_effects()", needed)
  if (nrow(object) == 0) {
    stop_featsift("argument", "{.arg object} has no rows to plot.")
  }
  ranked <- unique(as.character(object$feature))
  shown <- utils::head(ranked, if (identical(top_n, Inf)) Inf else check_count(top_n))
  data <- as.data.frame(object)[object$feature %in% shown, ]
  if (any(data$class %in% attr(object, "event"))) {
    data <- data[data$class %in% attr(object, "event"), ]
  }
  data$feature <- factor(data$feature, shown)
  if (isTRUE(attr(object, "is_share"))) {
    # A centred curve may pass the ends of the scale.
    data[c("low", "high")] <- list(pmax(data$low, 0), pmin(data$high, 1))
  }
  axes <- Map(effect_axis, split(data, data$feature), attr(object, "calendars")[shown])
  data$x <- axis_places(data, axes)
  data$series <- effect_series(data, setdiff(names(object), needed))
  classes <- unique(data$class[!is.na(data$class)])
  caption <- as_caption(
    top_n_caption(length(shown), length(ranked)),
    "Band: the middle half of the rows' own curves, each centred", "Marks: where the rows lie"
  )
  ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$estimate, colour = .data$series)) +
    effect_marks(attr(object, "marks"), data, axes) +
    effect_layers(data) +
    facet_with_axes(axes) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = NULL, caption = caption,
      y = paste(c(attr(object, "axis"), if (length(classes) == 1) classes), collapse = ": ")
    ) +
    theme_featsift()
}

# Which curve of its panel each row is on: by class, segment and any label that the user added, as
# by binding results.
effect_series <- function(data, added) {
  is_label <- function(values) is.atomic(values) && !is.double(values)
  keys <- Filter(function(values) length(unique(values)) > 1, c(
    Filter(is_label, data[added]), data[c("class", "by")]
  ))
  if (length(keys) == 0) {
    return(factor(""))
  }
  names <- do.call(paste, c(unname(keys), sep = ", "))
  ranks <- lapply(unname(keys), function(key) if (is.factor(key)) key else match(key, key))
  factor(names, unique(names[do.call(order, ranks)]))
}

# One feature's axis: its `breaks` and `labels`, the `levels` that stand at 1, 2 and so on, the
# `range` of its numbers, and where a `missing` value stands.
# * `calendar`: an empty vector of dates or date-times, if the numbers stand for those.
effect_axis <- function(points, calendar) {
  numbers <- points$value[!is.na(points$value)]
  if (length(numbers) == 0) {
    levels <- unique(points$level[!is.na(points$level)])
    axis <- list(
      breaks = seq_along(levels), labels = shorten_names(levels, 14L), levels = levels,
      missing = length(levels) + 1
    )
  } else {
    ends <- range(numbers)
    ticks <- if (is.null(calendar)) pretty(ends, 4) else pretty(
      vctrs::vec_restore(ends, calendar), 3
    )
    labels <- attr(ticks, "labels") %||% format(ticks, big.mark = ",", trim = TRUE)
    breaks <- as.double(ticks)
    is_real <- breaks >= ends[[1]] & breaks <= ends[[2]] &
      (breaks == round(breaks) | any(numbers != round(numbers)))
    axis <- list(
      breaks = breaks[is_real], labels = labels[is_real], range = ends,
      missing = ends[[2]] + if (diff(ends) > 0) diff(ends) / 5 else 1
    )
  }
  if (any(is.na(points$value) & is.na(points$level))) {
    axis[c("breaks", "labels")] <- list(c(axis$breaks, axis$missing), c(axis$labels, "NA"))
  }
  axis
}

# Where each row of a table of values stands on its feature's axis; `NA` if it is not on it.
axis_places <- function(table, axes) {
  places <- rep(NA_real_, nrow(table))
  for (name in names(axes)) {
    axis <- axes[[name]]
    rows <- which(table$feature == name)
    value <- table$value[rows]
    level <- table$level[rows]
    is_inside <- value >= axis$range[1] & value <= axis$range[2]
    places[rows] <- if (is.null(axis$range)) match(level, axis$levels) else ifelse(
      is_inside, value, NA
    )
    places[rows[is.na(value) & is.na(level) & axis$missing %in% axis$breaks]] <- axis$missing
  }
  places
}

effect_layers <- function(data) {
  series <- levels(data$series)
  # A line needs two points, and says that there are values between them.
  numbers <- stats::ave(as.double(!is.na(data$value)), data$feature, data$series, FUN = sum)
  is_line <- !is.na(data$value) & numbers > 1
  points <- data[!is_line, ]
  shift <- 0.5 * ((as.integer(points$series) - 0.5) / length(series) - 0.5)
  points$x <- points$x + ifelse(is.na(points$value) & !is.na(points$level), shift, 0)
  band <- ggplot2::aes(ymin = .data$low, ymax = .data$high)
  list(
    ggplot2::geom_ribbon(
      ggplot2::aes(!!!band, fill = .data$series), data[is_line, ],
      alpha = 0.2, colour = NA
    ),
    ggplot2::geom_line(data = data[is_line, ], linewidth = 0.7),
    ggplot2::geom_linerange(band, points, linewidth = 3, alpha = 0.25, show.legend = FALSE),
    ggplot2::geom_point(data = rbind(points, data[is_line & numbers <= 10, ]), size = 1.6),
    ggplot2::scale_colour_manual(
      NULL,
      values = series_colours(length(series)),
      aesthetics = c("colour", "fill"), limits = series,
      guide = if (length(series) > 1) "legend" else "none"
    )
  )
}

# A mark below the curves for each of some quantiles. Those that coincide make a taller one.
effect_marks <- function(marks, data, axes) {
  if (is.null(marks)) {
    return(NULL)
  }
  marks <- marks[marks$feature %in% names(axes) & marks$by %in% data$by, ]
  totals <- table(marks$feature)
  counted <- vctrs::vec_count(
    vctrs::data_frame(feature = marks$feature, x = axis_places(marks, axes))
  )
  marks <- counted$key
  span <- diff(range(data$low, data$high, data$estimate))
  marks$bottom <- min(data$low, data$estimate) - 0.15 * span
  marks$top <- marks$bottom + span * (0.02 + 0.1 * sqrt(counted$count / c(totals[marks$feature])))
  marks$feature <- factor(marks$feature, names(axes))
  ggplot2::geom_linerange(
    ggplot2::aes(.data$x, ymin = .data$bottom, ymax = .data$top), marks[!is.na(marks$x), ],
    colour = plot_colours[["muted"]], linewidth = 0.3, inherit.aes = FALSE
  )
}

# A panel for each feature with its own breaks and labels, since numbers, dates and levels can't
# share one scale.
facet_with_axes <- function(axes) {
  titles <- ggplot2::as_labeller(rlang::set_names(shorten_names(names(axes), 28L), names(axes)))
  facet <- ggplot2::facet_wrap("feature", scales = "free_x", labeller = titles)
  ggplot2::ggproto(NULL, facet, init_scales = function(self, layout, ...) {
    scales <- ggplot2::ggproto_parent(facet, self)$init_scales(layout, ...)
    for (at in seq_along(scales$x)) {
      axis <- axes[[as.character(layout$feature[[match(at, layout$SCALE_X)]])]]
      scales$x[[at]]$breaks <- axis$breaks
      scales$x[[at]]$labels <- axis$labels
      if (is.null(axis$range)) scales$x[[at]]$expand <- ggplot2::expansion(add = 0.5)
    }
    scales
  })
}
