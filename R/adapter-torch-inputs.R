# Handing a PyTorch module its inputs, or putting a hidden layer in their place.

# What a `groups` function sees of a layer.
layer_sample <- list(rows = 1000, cells = 2^22)

# The Python object that holds a module's inputs as tensors.
# * `x`: one table or array, or a named list of inputs.
torch_inputs <- function(object, x) {
  is_several <- rlang::is_bare_list(model_data(x))
  inputs <- if (is_several) model_data(x) else list(x = x)
  arrays <- Map(torch_array, inputs, names(inputs))
  dtypes <- Map(function(input, values) {
    own <- if (is.logical(values)) "bool" else "int64"
    if (is.double(values)) {
      "number"
    } else {
      attr(input, "dtype") %||% if (is_several) own else "ids or number"
    }
  }, inputs, arrays)
  has_names <- is_several && !identical(names(inputs), numbered_inputs(length(inputs)))
  call_python(
    "shuffles", "open_inputs", object$module, unname(arrays), unname(dtypes),
    if (has_names) as.list(names(inputs)), object$output
  )
}

# One input as an array of numbers or logicals.
torch_array <- function(input, name) {
  values <- if (is.data.frame(input)) {
    columns <- as_model_frame(input)
    check_numeric_columns(Filter(Negate(is.matrix), columns))
    as.matrix(columns)
  } else if (is_sparse(input)) {
    as.matrix(input)
  } else {
    plain_values(input)
  }
  if (!is.numeric(values) && !is.logical(values)) {
    stop_featsift("model_columns", c(
      "A PyTorch module takes numbers, which it cannot get from {.val {name}}.",
      i = "Give {.arg x} coded as in training."
    ))
  }
  if (!is.double(values) && anyNA(values)) {
    stop_featsift("model_columns", c(
      "{.arg {name}} has missing values, which a tensor of whole numbers cannot hold.",
      i = "Fill them in as in training, or leave those rows out."
    ))
  }
  as.array(unclass(values))
}

# Make a `function(x)` like `torch_inputs()` that converts the same `x` only once.
torch_source_cache <- function(object) {
  last <- NULL
  function(x) {
    if (!identical(x, last$x)) {
      last <<- list(x = x, source = torch_inputs(object, x))
    }
    last$source
  }
}

# A data set whose features are a hidden layer's values, if the model names a layer.
layer_data <- function(object, data) {
  if (!inherits(object, "featsift_torch_model") || is.null(object$layer)) {
    return(data)
  }
  inputs <- data_features(replace(data, "rows", list(seq_len(data$row_count))))
  opened <- call_model(function() {
    network <- torch_inputs(object, inputs)$network
    call_python("layer", "open_layer", network, object$layer, object$heads, object$memory * 2^20)
  })
  check_limit(prod(opened$shape), "columns", "layer")
  values <- function() {
    fitting <- max(layer_sample$cells %/% prod(opened$shape), 2)
    count <- as.integer(min(data$row_count, layer_sample$rows, fitting))
    sample <- call_model(function() call_python("layer", "first_values", opened$source, count))
    structure(sample, dimnames = dimnames(x))
  }
  x <- new_layer(opened$source, data$row_count, opened$shape, opened$has_heads, values)
  names <- feature_names(x)
  replace(data, c("x", "names", "columns", "may_repeat"), list(x, names, seq_along(names), FALSE))
}
