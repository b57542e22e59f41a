# parsnip, workflows, caret and mlr3 each prepare the data, call an engine model, and name its
# classes. Their files describe those three steps; the logic is here.

#' The adapter for a model that wraps another
#' @inheritParams model_adapter
#' @param predict (`function(object, new_data)`) Calls the wrapper's own `predict()`.
#' @param engine (`function(object)`) Returns the model inside, or `NULL` where the wrapper changes
#'   that model's predictions.
#' @param prepare (`function(object, x)`) Returns the table that the engine gets.
#' @param check (`function(object, x)`) Calls `stop_not_native()` unless each prepared column is
#'   computed from at most one column of `x`, and the engine's predictions are left as they are.
#' @param classes (`NULL` or `character`) The class of each code, if the engine knows only codes.
#' @param coded (`character`) The classes of the engines that know only codes.
#' @param packages (`character`) The packages that `predict` needs loaded.
#' @noRd
new_wrapper_adapter <- function(object, threads, x, predict, engine, prepare, check,
                                classes = NULL, coded = c("xgb.Booster", "lgb.Booster"),
                                penalty = NULL, packages = character()) {
  model <- engine(object)
  # The wrapper may know how to call an engine that we refuse, such as glmnet with an offset.
  inner <- tryCatch(
    model_adapter(model, threads, x, penalty),
    featsift_error_model = function(error) new_adapter(predict_generic)
  )
  wrapper <- list(
    predict = predict, engine = engine, prepare = prepare, check = check, inner = inner,
    classes = if (inherits(model, coded)) classes else inner$classes
  )
  new_adapter(
    with_settings(predict_wrapper, wrapper), with_settings(read_wrapper, wrapper),
    union(packages, inner$packages), inner$decision, inner$prefers_labels,
    response = inner$response
  )
}

#' Call a wrapper or, where it would go wrong, its engine
#' @inheritParams predict_generic
#' @param wrapper (`list`) The parts from `new_wrapper_adapter()`.
#' @noRd
predict_wrapper <- function(object, new_data, wrapper) {
  classes <- wrapper$classes
  if (wrapper$inner$mends_predict) {
    values <- wrapper$inner$predict(wrapper$engine(object), wrapper$prepare(object, new_data))
    return(as_predictions(values, classes))
  }
  values <- wrapper$predict(object, new_data)
  # In the engine's order, so that both of our engines give a tie to the same class.
  if (length(classes) > 0 && all(classes %in% colnames(values))) {
    return(values[, classes, drop = FALSE])
  }
  values
}

#' Read a wrapper's engine, and point its design at the user's columns
#' @inheritParams model_adapter
#' @inheritParams predict_wrapper
#' @noRd
read_wrapper <- function(object, x, wrapper) {
  wrapper$check(object, x)
  engine <- wrapper$engine(object)
  if (is.null(wrapper$inner$read)) {
    check_native_class(engine, character())
  }
  prepare <- function(data) wrapper$prepare(object, data)
  prepared <- prepare(x)
  if (nrow(prepared) != nrow(x)) {
    stop_not_native("the preprocessing drops rows")
  }
  # The user cannot mend the prepared columns, and the wrapper may know what to do with them.
  model <- tryCatch(
    wrapper$inner$read(engine, prepared),
    featsift_error_model_columns = function(error) {
      stop_not_native("the preprocessed columns are not in a form that can be read")
    }
  )
  origins <- trace_columns(x, prepared, prepare)
  model$design$sources <- lapply(model$design$sources, function(columns) {
    setdiff(origins[columns], 0L)
  })
  if (!is.null(wrapper$classes) && !is.null(model$output$classes)) {
    model$output$classes <- wrapper$classes
  }
  model
}

#' The column of `x` that each prepared column is computed from; 0 for a constant
#'
#' Names cannot tell: the dummy `x10` may come from `x1` or from `x`. So for each prepared column,
#' take two rows in which it differs and mix them, once per binary digit of a column number, taking
#' from the second row the columns whose number has that digit. The mixes in which the prepared
#' column has its second value spell out the number of its source.
#' @inheritParams model_columns
#' @param prepared (`data.frame`, `matrix` or `dgCMatrix`) `prepare(x)`.
#' @param prepare (`function(x)`) The preprocessing.
#' @noRd
trace_columns <- function(x, prepared, prepare) {
  if (is_sparse(x)) {
    return(trace_sparse_columns(x, prepared))
  }
  columns <- traced_values(prepared)
  # The farthest value is the one least likely to differ by rounding alone.
  partner <- vapply(columns, function(values) which.max(gap(values, values[[1]])), integer(1))
  rows <- unique(partner)
  digits <- 2L^(seq_len(floor(log2(ncol(x))) + 1) - 1L)
  mixes <- lapply(seq_len(ncol(x)), function(index) {
    from <- ifelse(rep(bitwAnd(index, digits) > 0, each = length(rows)), rows, 1L)
    if (is.matrix(x)) x[from, index] else vctrs::vec_slice(.subset2(x, index), from)
  })
  probe <- slice_rows(x, rep(1L, length(rows) * length(digits)))
  probe[] <- if (is.matrix(x)) unlist(mixes) else mixes
  probed <- traced_values(prepare(probe), levels_from = prepared)

  vapply(seq_along(columns), function(index) {
    ends <- columns[[index]][c(1, partner[[index]])]
    mixed <- probed[[index]][match(partner[[index]], rows) + length(rows) * (seq_along(digits) - 1)]
    slack <- 1e-6 * min(gap(ends[[1]], ends[[2]]), 1e100)
    is_first <- gap(mixed, ends[[1]]) <= slack
    source <- sum(digits[!is_first])
    if (!all(is_first | gap(mixed, ends[[2]]) <= slack) || source > ncol(x)) {
      stop_not_native("the preprocessing of a row depends on other rows or mixes columns")
    }
    as.integer(source)
  }, integer(1))
}

#' `trace_columns()` for a sparse `x`, whose columns may only be picked and reordered
#' @inheritParams trace_columns
#' @noRd
trace_sparse_columns <- function(x, prepared) {
  origins <- match(colnames(prepared), colnames(x))
  is_picked <- is_sparse(prepared) && length(origins) == ncol(prepared) && !anyNA(origins)
  entries <- function(table) list(table@i, table@p, table@x)
  if (!is_picked || !identical(entries(prepared), entries(take_columns(x, origins)))) {
    stop_not_native("the preprocessing changes the columns of a sparse matrix")
  }
  origins
}

#' A table's columns as plain doubles, with labels coded
#' @param table (`data.frame`, `matrix` or `dgCMatrix`) Prepared columns.
#' @param levels_from (`data.frame`, `matrix` or `dgCMatrix`) The table that gives labels a code.
#' @noRd
traced_values <- function(table, levels_from = table) {
  lapply(seq_len(ncol(table)), function(index) {
    values <- if (is.data.frame(table)) .subset2(table, index) else table[, index]
    if (NCOL(values) != 1) {
      stop_not_native("the preprocessing makes a matrix column")
    }
    if (is.factor(values) || is.character(values)) {
      values <- match(values, .subset2(levels_from, index))
    }
    as.double(values)
  })
}

#' The distance between numbers, where a missing one is infinitely far from any other
#' @param first,second (`numeric`) The numbers.
#' @noRd
gap <- function(first, second) {
  distance <- abs(first - second)
  distance[is.na(distance)] <- 0
  distance[is.na(first) != is.na(second)] <- Inf
  distance
}

#' Refuse to read through a formula that makes one column out of several
#' @inheritParams formula_data
#' @noRd
check_formula_apart <- function(terms, x) {
  for (label in attr(terms, "term.labels")) {
    variables <- as.list(attr(terms, "variables"))[-1][attr(terms, "factors")[, label] > 0]
    if (sum(all.vars(as.expression(variables)) %in% colnames(x)) > 1) {
      stop_not_native(paste0("the formula's term ", label, " mixes columns before the model"))
    }
  }
}
