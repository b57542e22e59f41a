# Data that reticulate holds, and the way into the package's Python code.

# Call a function in inst/python/featsift_py, and raise what it refuses as an error of ours.
call_python <- function(file, name, ...) {
  path <- system.file("python", package = "featsift", mustWork = TRUE)
  result <- reticulate::import_from_path(paste0("featsift_py.", file), path)[[name]](...)
  refusal <- result$refusal
  if (!is.null(refusal)) {
    stop_featsift(refusal[[1]], c("{refusal[[2]]}", i = "{refusal[[3]]}"))
  }
  result$value
}

# Whether an object is a PyTorch data loader or data set.
is_loader <- function(x) {
  inherits(x, c("torch.utils.data.dataloader.DataLoader", "torch.utils.data.dataset.Dataset"))
}

# Bring a Python object into R, also each one in a list; anything else is returned as it is. A
# tensor of whole numbers or truth values keeps the name of its type in the attribute `dtype`.
from_python <- function(x, arg = "x") {
  if (inherits(x, c("torch.Tensor", "numpy.ndarray"))) {
    read <- call_python("arrays", "read_array", x, arg)
    values <- if (length(dim(read$values)) == 1) as.vector(read$values) else read$values
    return(if (is.null(read$dtype)) values else structure(values, dtype = read$dtype))
  }
  if (inherits(x, c("python.builtin.dict", "collections.abc.Mapping"))) {
    x <- call_python("arrays", "read_mapping", x)
  } else if (inherits(x, "python.builtin.object")) {
    x <- reticulate::py_to_r(x)
  }
  if (rlang::is_bare_list(x)) {
    x[] <- Map(from_python, x, if (rlang::is_named(x)) names(x) else rep(arg, length(x)))
  }
  x
}

# All rows of a data loader: its inputs `x`, its labels `y` or `NULL`, and whether they are
# `in_order`, that of its data set.
read_loader <- function(loader) {
  read <- call_python("arrays", "read_loader", loader)
  x <- from_python(read$x)
  if (rlang::is_bare_list(x) && is.null(names(x))) {
    names(x) <- numbered_inputs(length(x))
  }
  list(x = x, y = from_python(read$y, "y"), in_order = read$in_order)
}

# The names of inputs that came with none.
numbered_inputs <- function(count) {
  paste0("input", seq_len(count))
}
