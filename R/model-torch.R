#' Call a PyTorch module that reticulate holds
#' @inheritParams model_adapter
#' @noRd
adapter_torch <- function(object, threads) {
  path <- system.file("python", "forward.py", package = "featsift", mustWork = TRUE)
  forward <- reticulate::py_run_file(path, local = TRUE)$forward
  predict <- function(object, new_data) {
    forward(object, if (is.array(new_data)) new_data else as.matrix(new_data))
  }
  c(new_adapter(predict, packages = "reticulate", batch_size = 256L), may_give_logits = TRUE)
}
