# Call the model, and say where it failed.
# * `run`: makes the call. A batch held in a variable here would count as kept, and could not be
#   reused.
call_model <- function(run, name = NULL) {
  withCallingHandlers(run(), error = function(cause) {
    if (inherits(cause, c("featsift_error", "featsift_not_native"))) {
      return()
    }
    stop_featsift("model", parent = cause, if (is.null(name)) {
      c(
        "The model could not predict {.arg x}.",
        i = "{.arg x} needs the columns, types and levels that the model was trained on.",
        i = "For a model of an unusual class, give a {.arg predict_fn} of the model and new data."
      )
    } else {
      "The model failed after {.val {name}} was shuffled."
    })
  })
}
