# What the package accepts. Each limit is far above real use and keeps counts within 32 bits.
size_limits <- list(
  rows = 1e8, columns = 1e7, cells = 2^33, classes = 1000, levels = 65000, repeats = 1e5,
  shuffles = 1e8, segments = 100
)

# Refuse a count past one of `size_limits`.
check_limit <- function(count, what, arg) {
  if (count > size_limits[[what]]) {
    stop_featsift("limit", c(
      "{.arg {arg}} has {format_count(count)} {what}.",
      i = "The limit is {format_count(size_limits[[what]])}: use fewer."
    ))
  }
}
