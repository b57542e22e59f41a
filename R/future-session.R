# The names in the user's session that a model may look up when it predicts. A formula, a parsnip
# argument or a method may use them, and a worker has none of them.
session_names <- function(object) {
  methods <- outer(c("predict.", "as_sift_model."), class(object), paste0)
  intersect(c(methods, formula_names(object, depth = 8)), names(globalenv()))
}

# Every name in the formulas, quosures and offsets inside an object.
formula_names <- function(value, depth) {
  if (is.call(value)) {
    return(all.names(if (inherits(value, "formula")) value else value[["offset"]]))
  }
  parts <- c(if (is.list(value) && !is.data.frame(value)) unclass(value), attributes(value))
  # A long list holds trees, not formulas.
  if (depth > 0 && length(parts) < 200) {
    is_searched <- function(part) is.call(part) || is.list(part) || isS4(part)
    unlist(lapply(Filter(is_searched, parts), formula_names, depth - 1), use.names = FALSE)
  }
}
