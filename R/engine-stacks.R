# Predicting whole shuffles, several in one call where they are small.
predict_limits <- list(
  # Small jobs are stacked into one call, up to both of these. Wide ones may take more cells, until
  # their stack is high enough to make up for the fixed cost of a call.
  stack_rows = 2^15, stack_cells = 2^21, wide_stack_cells = 2^23, wide_stack = 16,
  # Where the model builds the batches itself, only the predictions are stacked.
  stack_predictions = 2^22,
  # A larger array goes to the model in batches.
  array_cells = 2^22,
  kept_donors = 2^23,
  exact_predictions = 5e8
)

# How many shuffles go to the model in one call.
stack_size <- function(shared) {
  caller <- shared$caller
  if (shuffles_itself(caller)) {
    return(max(predict_limits$stack_predictions %/% length(shared$baseline), 1))
  }
  cells <- stored_cells(caller$x)
  rows <- min(predict_limits$stack_rows, caller$batch_size)
  wide <- min(predict_limits$wide_stack, predict_limits$wide_stack_cells %/% cells)
  most <- max(predict_limits$stack_cells %/% cells, wide)
  if (caller$by_row) max(min(rows %/% nrow(caller$x), most), 1) else 1
}

# Predict and score every row of every shuffle of some groups.
score_stacks <- function(wanted, shared, groups, scorer, score, report) {
  run_stack <- stack_runner(shared, groups, scorer, score)
  draws <- cpp_scorer_draws(scorer)[wanted]
  group_of <- rep(wanted, draws)
  draw_of <- sequence(draws)
  seed <- shared$sampler$seed
  size <- min(stack_size(shared), length(group_of))
  # A last, shorter stack would have to be built anew.
  size <- Find(function(size) length(group_of) %% size == 0, size:ceiling(0.75 * size)) %||% size
  for (first in seq.int(1, length(group_of), by = size)) {
    stack <- seq.int(first, min(first + size - 1, length(group_of)))
    if (shared$caller$by_row) {
      run_stack(group_of[stack], draw_of[stack])
    } else {
      # The model may be random. Each group gets the same streams, wherever it runs.
      stream <- portable_seed(seed$full + draw_of[[first]], seed$kinds)
      with_seed(stream, run_stack(group_of[stack], draw_of[stack]))
    }
    report(length(stack))
  }
}

# Make a `function(group_of, draw_of)` that predicts and scores some shuffles in one call.
# * `score`, a `function(group_of, draw_of, estimate)`: takes the predictions of some shuffles.
stack_runner <- function(shared, groups, scorer, score) {
  caller <- shared$caller
  count <- nrow(caller$x)
  mix <- new_mixer(caller$x)
  columns <- lapply(groups, `[[`, "columns")
  donors_of <- donor_reader(shared, scorer)
  rows <- NULL
  predict_stack <- function(group_of, donors) {
    name <- groups[[group_of[[1]]]]$name
    if (shuffles_itself(caller)) {
      run <- caller$model$predict_shuffles
      return(call_model(name = name, function() {
        run(caller$object, caller$x, donors, columns[group_of], caller$batch_size)
      }))
    }
    if (length(rows) != length(donors)) {
      rows <<- rep(seq_len(count), length(group_of))
    }
    predict_mix(caller, mix, rows, donors, columns[group_of], name)
  }
  run_stack <- function(group_of, draw_of) {
    donors <- donors_of(group_of, draw_of)
    estimate <- withCallingHandlers(
      conform_predictions(predict_stack(group_of, donors), shared$task, length(donors)),
      # One of the stack's groups is at fault: alone, it fails under its own name.
      featsift_error_model = function(cause) {
        if (any(group_of != group_of[[1]])) Map(run_stack, group_of, draw_of)
      }
    )
    score(group_of, draw_of, estimate)
  }
  run_stack
}

# Make a `function(group_of, draw_of)` that gives each row's donor in some shuffles.
donor_reader <- function(shared, scorer) {
  read <- function(group_of, draw_of) cpp_scorer_donors(scorer, group_of, draw_of)
  times <- shared$sampler$times
  is_kept <- shared$task$rows * as.double(times) <= predict_limits$kept_donors
  if (stack_size(shared) > 1 || !is_kept || isTRUE(shared$sampler$by_group)) {
    return(read)
  }
  # A repeat is the same for every group, and allocating it anew costs as much as a cheap model.
  repeats <- lapply(seq_len(times), read, group_of = 1L)
  function(group_of, draw_of) repeats[[draw_of]]
}
