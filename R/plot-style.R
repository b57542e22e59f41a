# From the Okabe-Ito palette, whose colours stay distinct under colour blindness.
plot_colours <- c(
  main = "#0072B2", accent = "#D55E00", light = "#56B4E9", amber = "#E69F00",
  muted = "#999999", ink = "#333333"
)

#' The look that all plots share
#' @noRd
theme_featsift <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      # The last label of an axis overhangs its panel.
      plot.margin = ggplot2::margin(6, 16, 6, 6),
      plot.title.position = "plot",
      strip.text = ggplot2::element_text(face = "bold"),
      legend.position = "bottom"
    )
}

#' Shorten long names for an axis, keeping both ends because either may tell them apart
#' @param names (`character`) Feature names.
#' @param width (`integer(1)`) The most characters to show.
#' @noRd
shorten_names <- function(names, width = 40L) {
  names <- as.character(names)
  size <- nchar(names, allowNA = TRUE)
  long <- which(size > width)
  half <- (width - 3L) %/% 2L
  ends <- substring(names[long], size[long] - half + 1L)
  short <- replace(names, long, paste0(substr(names[long], 1L, half), "...", ends))
  for (alike in split(long, short[long])) {
    if (length(unique(names[alike])) > 1) {
      short[alike] <- excerpt_difference(names[alike], width)
    }
  }
  short
}

#' Shorten names whose ends are alike to their start and the place where they first differ
#' @inheritParams shorten_names
#' @noRd
excerpt_difference <- function(names, width) {
  shared <- sum(vapply(seq_len(min(nchar(names))), function(count) {
    all(startsWith(names, substr(names[[1]], 1L, count)))
  }, logical(1)))
  start <- width %/% 4L
  from <- max(shared - start, start) + 1L
  paste0(substr(names, 1L, start), "...", substr(names, from, from + width - start - 7L), "...")
}

#' A caption that says how many features a plot leaves out, or `NULL`
#' @param shown,total (`integer(1)`) Counts of features.
#' @noRd
top_n_caption <- function(shown, total) {
  if (shown < total) paste("Top", format_count(shown), "of", format_count(total))
}

#' The dashed line that marks a cut
#' @param x,y (`numeric`) Where it crosses one of the axes; with neither there is no line.
#' @noRd
geom_cut <- function(x = numeric(), y = numeric()) {
  colour <- plot_colours[["accent"]]
  if (length(x) > 0) {
    ggplot2::geom_vline(xintercept = x, colour = colour, linetype = "dashed")
  } else if (length(y) > 0) {
    ggplot2::geom_hline(yintercept = y, colour = colour, linetype = "dashed")
  }
}
