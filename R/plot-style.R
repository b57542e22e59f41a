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
  size <- nchar(names, allowNA = TRUE)
  long <- which(size > width)
  half <- (width - 3L) %/% 2L
  ends <- substring(names[long], size[long] - half + 1L)
  names[long] <- paste0(substr(names[long], 1L, half), "...", ends)
  names
}

#' A caption that says how many features a plot leaves out, or `NULL`
#' @param shown,total (`integer(1)`) Counts of features.
#' @noRd
top_n_caption <- function(shown, total) {
  if (shown < total) paste("Top", format_count(shown), "of", format_count(total))
}
