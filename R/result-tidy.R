#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' Results in broom's form
#'
#' `tidy()` gives a result as a plain tibble with the column names that broom's users expect:
#' `term` for `feature`, `estimate` for `importance`, and `conf.low`, `conf.high`, `std.error`,
#' `std.dev` and `p.value`. `glance()` sums it up in one row.
#'
#' @param x (`featsift_result`) A result of any importance or selection function.
#' @param ... Not used.
#' @return A tibble. That of `glance()` has the number of `features` and the lines of the printed
#'   header. For a selection it also has the number `selected`. For importance it also has the first
#'   `metric`, the model's `baseline` score, and that of a constant guess as `no_skill`. Results
#'   that were bound together get a row each.
#' @export
#' @examples
#' result <- permutation_importance(lm(mpg ~ wt + hp, mtcars), mtcars, "mpg", threads = 1)
#' tidy(result)
#' glance(result)
tidy.featsift_result <- function(x, ...) {
  columns <- .subset(migrate_importance(x), TRUE)
  broom <- c(
    feature = "term", importance = "estimate", conf_low = "conf.low", conf_high = "conf.high",
    std_error = "std.error", std_dev = "std.dev", p_value = "p.value"
  )
  names(columns) <- ifelse(names(columns) %in% names(broom), broom[names(columns)], names(columns))
  tibble::new_tibble(columns, nrow = nrow(x))
}

#' @rdname tidy.featsift_result
#' @export
glance.featsift_result <- function(x, ...) {
  parts <- bound_parts(x)
  if (!is.null(parts)) {
    figures <- list(features = parts$features, metric = parts$metric, baseline = parts$baseline)
    return(tibble::new_tibble(c(parts$labels, figures), nrow = length(parts$metric)))
  }
  header <- attr(x, "header")
  figures <- list(features = length(unique(x[["feature"]])))
  if (!is.null(x[["selected"]])) {
    figures$selected <- sum(x[["selected"]])
  }
  if (inherits(x, "featsift_importance")) {
    metric <- as.character(x[["metric"]][1])
    stored <- attr(x, "scores")
    scores <- if (metric %in% colnames(stored)) stored[, metric] else c(x[["baseline"]][1], NA)
    figures <- c(figures, list(metric = metric, baseline = scores[[1]], no_skill = scores[[2]]))
  }
  lines <- as.list(rlang::set_names(header, tolower(names(header))))
  tibble::new_tibble(c(figures, lines[!names(lines) %in% names(figures)]), nrow = 1L)
}
