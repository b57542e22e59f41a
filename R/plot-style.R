# From the Okabe-Ito palette, whose colours stay distinct under colour blindness.
plot_colours <- c(
  main = "#0072B2", accent = "#D55E00", light = "#56B4E9", amber = "#E69F00",
  muted = "#999999", ink = "#333333"
)

# The look that all plots share.
theme_featsift <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1.2, "lines"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      # The last label of an axis overhangs its panel.
      plot.margin = ggplot2::margin(6, 16, 6, 6),
      plot.title.position = "plot",
      plot.caption.position = "plot",
      plot.caption = ggplot2::element_text(hjust = 0),
      strip.text = ggplot2::element_text(face = "bold"),
      legend.position = "bottom"
    )
}

# A caption that says how many features a plot leaves out, or `NULL`.
top_n_caption <- function(shown, total) {
  if (shown < total) paste("Top", format_count(shown), "of", format_count(total))
}

# Sentences as a caption that fits a plot 5 inches wide; `NULL` if there is none.
as_caption <- function(...) {
  if (length(c(...)) > 0) wrap_text(paste0(c(...), ".", collapse = " "), 78)
}

# Colours that stay distinct for several series. The first six are Okabe and Ito's.
series_colours <- function(count, first = plot_colours[["main"]]) {
  known <- c(first, plot_colours[["amber"]], "#009E73", "#CC79A7", plot_colours[c("accent", "ink")])
  unname(c(known, grDevices::hcl.colors(max(count - length(known), 1))))
}

# Breaks for an axis of whole numbers.
whole_breaks <- function(limits) {
  Filter(function(at) at == round(at), pretty(limits))
}

# The dashed line that marks a cut.
# * `x`, `y`: where it crosses one of the axes; with neither there is no line.
geom_cut <- function(x = numeric(), y = numeric()) {
  colour <- plot_colours[["accent"]]
  if (length(x) > 0) {
    ggplot2::geom_vline(xintercept = x, colour = colour, linetype = "dashed")
  } else if (length(y) > 0) {
    ggplot2::geom_hline(yintercept = y, colour = colour, linetype = "dashed")
  }
}

# Break text into lines of at most `width` characters, at spaces.
wrap_text <- function(text, width) {
  vapply(strwrap(text, width, simplify = FALSE), paste, character(1), collapse = "\n")
}

# Names for an axis: whole where they fit on two lines, and shortened otherwise.
axis_names <- function(names) {
  short <- shorten_names(names)
  long <- which(short != names)
  # A name with no spaces, such as a gene set's, breaks after an underscore.
  wrapped <- sub("^(\\S{1,38}_)(\\S+)$", "\\1\n\\2", wrap_text(as.character(names[long]), 40))
  fits <- vapply(strsplit(wrapped, "\n"), function(lines) {
    length(lines) <= 2 && all(nchar(lines) <= 40) && length(names) <= 15
  }, logical(1))
  replace(short, long[fits], wrapped[fits])
}
