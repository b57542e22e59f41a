# Offsets and exposures, which many `predict()` methods leave out.

# The expressions of a formula's `offset()` terms.
formula_offsets <- function(terms) {
  as.list(attr(terms, "variables"))[1 + attr(terms, "offset")]
}

# The sum of some offsets for each row; 0 if there are none.
offset_values <- function(expressions, terms, x) {
  data <- as_model_frame(x)
  Reduce(`+`, init = 0, lapply(expressions, function(expression) {
    if (length(expression_sources(expression, data)) == 0) {
      stop_featsift("model_columns", c(
        "The model's offset {.code {rlang::as_label(expression)}} uses no column of {.arg x}.",
        i = "Write it with bare column names, and keep those columns in {.arg x}."
      ))
    }
    eval(expression, data, environment(terms) %||% globalenv())
  }))
}

# Call a model whose `predict()` ignores the `offset` argument that it was fitted with.
# * `predict`, a `function(type)`: predicts `x` on the scale `"link"` or `"response"`.
predict_with_offset <- function(predict, offset, family, terms, x) {
  if (is.null(offset)) {
    return(predict("response"))
  }
  family$linkinv(predict("link") + offset_values(list(offset), terms, x))
}

# Refuse a model whose offset was a vector, which new rows do not have.
stop_unknown_offset <- function(argument) {
  stop_featsift("model", c(
    "The model was fitted with an offset, which its predictions for {.arg x} would lack.",
    i = "Give a {.arg predict_fn} that computes {.arg {argument}} from the rows and applies it."
  ))
}
