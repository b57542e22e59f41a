# Add each feature's `row`, `column` and `channel` in an image.
# * `byrow`: whether the columns run along the image's rows.
place_pixels <- function(data, features, dims, byrow) {
  count <- length(features)
  if (!is_positions(dims, count) || !length(dims) %in% 2:3 || prod(dims) != count) {
    stop_argument(dims, "dims", paste("a height and a width whose product is", format_count(count)))
  }
  axes <- if (byrow) c(2, 1, 3) else 1:3
  place <- arrayInd(match(data$feature, features), c(dims, 1)[axes])[, axes, drop = FALSE]
  cbind(data, row = place[, 1], column = place[, 2], channel = place[, 3])
}

# Scores as an image in which darker is better, and white is no better than chance.
plot_pixel_scores <- function(pixels, axis) {
  is_reversed <- isTRUE(axis$is_reversed)
  colours <- unname(c("white", plot_colours[c("light", "main")]))
  best <- (if (is_reversed) min else max)(pixels$score, axis$origin, na.rm = TRUE)
  limits <- sort(c(if (is_reversed) axis$origin else 0, best))
  ggplot2::ggplot(pixels, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$score), width = 1, height = 1) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$to_column, yend = .data$to_row), pixel_outline(pixels),
      colour = plot_colours[["accent"]], linewidth = 0.6, lineend = "square"
    ) +
    list(if (any(pixels$channel > 1)) ggplot2::facet_wrap("channel", labeller = "label_both")) +
    ggplot2::scale_fill_gradientn(
      axis$name,
      colours = if (is_reversed) rev(colours) else colours, limits = limits,
      oob = function(values, range) pmin(pmax(values, range[[1]]), range[[2]]),
      na.value = "grey88", n.breaks = 4
    ) +
    ggplot2::scale_y_reverse() +
    ggplot2::coord_equal(expand = FALSE) +
    ggplot2::labs(
      x = "Pixel column", y = "Pixel row",
      caption = paste0(
        "Selected pixels are outlined", if (anyNA(pixels$score)) "; grey ones have no score"
      )
    ) +
    theme_featsift() +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(), legend.key.width = ggplot2::unit(2, "lines")
    )
}

# The edges that border exactly one selected pixel.
pixel_outline <- function(pixels) {
  chosen <- pixels[rep(which(pixels$selected), each = 4), ]
  edges <- data.frame(
    column = chosen$column + rep_len(c(-0.5, -0.5, -0.5, 0.5), nrow(chosen)),
    to_column = chosen$column + rep_len(c(0.5, 0.5, -0.5, 0.5), nrow(chosen)),
    row = chosen$row + rep_len(c(-0.5, 0.5, -0.5, -0.5), nrow(chosen)),
    to_row = chosen$row + rep_len(c(-0.5, 0.5, 0.5, 0.5), nrow(chosen)),
    channel = chosen$channel
  )
  edges[!vctrs::vec_duplicate_detect(edges), ]
}
