# The terms of a GAM, for `native_linear()`. mgcv evaluates a smooth once for each distinct value.

# The most entries of a smooth's basis that are held at once.
basis_cells <- 2^20

# One of a GAM's linear predictors, as from `formula_predictor()`.
gam_predictor <- function(object, x, variables, index) {
  owned <- attr(object$formula, "lpi") %||% list(seq_along(object$coefficients))
  if (anyDuplicated(unlist(owned)) || !is.null(attr(object$nsdf, "drop.ind"))) {
    stop_not_native("the model's linear predictors share or have dropped some terms")
  }
  owned <- owned[[index]]
  terms <- if (is.list(object$pterms)) object$pterms[[index]] else object$pterms
  weights <- object$coefficients[utils::head(owned, object$nsdf[[index]])]
  # A Cox model's terms are coded as if it had an intercept.
  if (isTRUE(object$family$drop.intercept[index])) {
    attr(terms, "intercept") <- 1L
    weights <- c(0, weights)
  }
  levels <- object$xlevels[names(object$xlevels) %in% rownames(attr(terms, "factors"))]
  parametric <- c(list(terms = terms, xlevels = levels), object[c("contrasts", "call")])
  predictor <- formula_predictor(parametric, x, weights)
  smooths <- Filter(function(smooth) smooth$first.para %in% owned, object$smooth)
  predictor$parts <- c(predictor$parts, lapply(smooths, function(smooth) {
    weights <- object$coefficients[owned[owned >= smooth$first.para & owned <= smooth$last.para]]
    or_not_native(smooth_part(smooth, weights, variables))
  }))
  predictor
}

# One smooth, as from `term_part()`. Whatever only multiplies the smooth is a column of its own: a
# `by` variable, or the numbers of a random slope.
smooth_part <- function(smooth, weights, variables) {
  data <- variables$frame[smooth$term]
  slopes <- if (inherits(smooth, "random.effect")) names(Filter(is.numeric, data))
  factors <- c(slopes, setdiff(smooth$by, "NA"))
  if (any(vapply(variables$frame[c(smooth$term, factors)], NCOL, integer(1)) > 1)) {
    stop_not_native("a smooth sums over the columns of a matrix")
  }
  data[slopes] <- 1
  smooth$by <- "NA"
  evaluate <- function(rows) mgcv::PredictMat(smooth, rows) %*% weights
  if (inherits(smooth, c("tensor.smooth", "t2.smooth"))) {
    arguments <- lapply(smooth$margin, `[[`, "term")
    margins <- lapply(smooth$margin, margin_coding, data)
    anchors <- lapply(margins, `[[`, "anchors")
    grid <- Map(vctrs::vec_slice, anchors, expand.grid(lapply(anchors, vctrs::vec_seq_along)))
    coefficients <- evaluate(do.call(cbind, grid))
  } else {
    arguments <- list(setdiff(smooth$term, slopes))
    distinct <- distinct_rows(data)
    rows <- seq_len(nrow(distinct$rows))
    blocks <- split(rows, (rows - 1L) %/% as.integer(basis_cells %/% length(weights) + 1))
    values <- lapply(blocks, function(block) evaluate(vctrs::vec_slice(distinct$rows, block)))
    margins <- list(code_variable(unlist(values, use.names = FALSE)[distinct$of_row]))
    coefficients <- matrix(1)
  }
  multipliers <- lapply(variables$frame[factors], function(values) {
    code_variable(if (is.factor(values)) as.double(values == smooth$by.level) else values)
  })
  sources <- lapply(c(arguments, factors), function(names) unique(unlist(variables$sources[names])))
  term_part(c(margins, multipliers), sources, coefficients)
}

# A margin of a tensor product, as from `code_variable()`, with a column for each of its `anchors`.
# The anchors are rows whose basis functions span those of all rows. The smooth in any row is then a
# weighted sum of its values on the grid of anchors, whatever constraints mgcv has built into it.
margin_coding <- function(margin, data) {
  distinct <- distinct_rows(data[margin$term])
  decomposition <- qr(t(mgcv::Predict.matrix(margin, distinct$rows)), LAPACK = TRUE)
  triangle <- qr.R(decomposition)
  kept <- seq_len(sum(abs(diag(triangle)) > 1e-12 * abs(triangle[[1]])))
  shares <- t(backsolve(triangle[kept, kept, drop = FALSE], triangle[kept, , drop = FALSE]))
  list(
    values = order(decomposition$pivot)[distinct$of_row], codes = shares, width = length(kept),
    anchors = vctrs::vec_slice(distinct$rows, decomposition$pivot[kept])
  )
}
