# The oracle has the layer's values as one more input, and runs the rest of the network by hand.
by_hand <- function(python, rest, values, inputs, y, groups, ...) {
  predict <- function(model, x) do.call(python$run, c(list(rest), unname(x)))
  x <- c(list(values = values), inputs)
  seeded_importance(NULL, x, y, predict_fn = predict, groups = groups, times = 3, ...)
}

test_that("attention heads are scored as by hand, and one that is cut off scores exactly 0", {
  python <- torch_models()
  x <- token_inputs()
  attention <- list(output = "score", layer = "encoder.layers.0.self_attn")
  cases <- list(
    list(python$Encoder(TRUE), attention, "head_2"),
    list(python$Encoder(FALSE), attention, "head_2"),
    list(python$Bert(), list(layer = "attention.self"), "head_3"),
    list(python$Bert(), list(layer = "attention.dense", heads = 4), "head_3")
  )
  for (case in cases) {
    module <- case[[1]]$eval()
    before <- python$state(module)
    heads <- python$run(module$heads, x$ids, x$mask)
    y <- drop(python$run(module$from_heads, heads, x$ids, x$mask)) + rnorm(40, sd = 0.1)
    model <- do.call(torch_model, c(list(module), case[[2]]))
    result <- seeded_importance(model, x, y, times = 3, batch_size = 16)
    expect_equal(names(which(by_feature(result) == 0)), case[[3]])
    expect_same_figures(
      result, by_hand(python, module$from_heads, heads, x, y, groups_from_axis(heads, 3)), 1e-3
    )
    expect_identical(python$state(module), before)
  }
})

test_that("positions and dimensions of an embedding are scored as by hand", {
  python <- torch_models()
  x <- token_inputs()
  module <- python$Encoder()$eval()
  vectors <- python$run(module$embed, x$ids)
  y <- drop(python$run(module$from_embedding, vectors, x$mask)) + rnorm(40, sd = 0.1)
  for (axis in 2:3) {
    groups <- function(values) {
      expect_equal(values, vectors, ignore_attr = TRUE)
      groups_from_axis(values, axis)
    }
    model <- torch_model(module, output = "score", layer = "embed")
    expect_same_figures(
      seeded_importance(model, x, y, groups = groups, times = 3),
      by_hand(python, module$from_embedding, vectors, x["mask"], y, groups(vectors))
    )
  }
})

test_that("changes in place, side effects, strata and a lack of memory leave the result right", {
  python <- torch_models()
  set.seed(1)
  x <- matrix(rnorm(150), 50)
  strata <- rep(1:2, 25)
  for (module in list(python$Residual(), python$Stateful())) {
    values <- python$run(module$middle_values, x)
    y <- replace(drop(python$run(module, x)) + rnorm(50, sd = 0.01), 7, NA)
    expected <- suppressMessages(by_hand(
      python, module$from_middle, values, list(x = x), y, groups_from_axis(values, 2),
      strata = strata
    ))
    for (memory in c(1024, 1000 / 2^20, 0)) {
      expect_message(result <- seeded_importance(
        torch_model(module, layer = "middle", memory = memory), data.frame(x, y), "y",
        strata = strata, times = 3, batch_size = 16
      ), "1 row")
      expect_same_figures(result, expected)
      expect_setequal(result$feature, paste0("unit_", 1:4))
    }
  }
})

test_that("the part before the layer does not run once per shuffle", {
  python <- torch_models()
  set.seed(1)
  x <- matrix(rnorm(900), 300)
  passes <- function(times, memory = 1024) {
    module <- python$Residual()
    y <- drop(python$run(module, x))
    model <- torch_model(module, layer = "middle", memory = memory)
    permutation_importance(model, x, y, times = times, batch_size = 10)
    module$first$rows / 300
  }
  expect_lt(passes(20), 7)
  expect_equal(passes(20), passes(2))
  # The values of all rows take 4,800 bytes. With less, each repeat computes its donors' again.
  expect_equal(passes(20, 4000 / 2^20) - passes(2, 4000 / 2^20), 18)
})

test_that("a layer's values are mixed for any rows and segments", {
  python <- torch_models()
  set.seed(1)
  x <- matrix(rnorm(30), 10)
  module <- python$Residual()
  model <- torch_model(module, layer = "middle")
  layer <- slice_rows(layer_data(model, sift_data(x, x[, 1]))$x, 10:1)
  plan <- list(c(1L, 1L, 4L, 9L), c(2L, 3L, 5L, 1L), c(1L, 3L), list(2L, c(1L, 4L)))
  values <- do.call(new_mixer(python$run(module$middle_values, x[10:1, ])), plan)
  expect_equal(
    as_sift_model(model, x = layer)$predict(model, do.call(new_mixer(layer), plan)),
    python$run(module$from_middle, values, x[10:1, ][plan[[1]], ]),
    tolerance = 1e-6
  )
})

test_that("a layer that cannot be shuffled is refused with the reason", {
  python <- torch_models()
  x <- matrix(rnorm(30), 10)
  refused <- function(module, why, ...) {
    expect_error(
      permutation_importance(torch_model(module, ...), x, x[, 1]), why,
      class = "featsift_error_layer"
    )
  }
  refused(python$Residual(), "first, middle, last, relu, idle", layer = "{centre}")
  refused(python$Residual(), "called 2 times", layer = "relu")
  refused(python$Residual(), "never called", layer = "idle")
  refused(python$Residual(), "3 heads", layer = "last", heads = 3)
  refused(python$Recurrent(), "do not depend on the first", layer = "lstm")
  nn <- python$nn
  refused(nn$Sequential(nn$Flatten(0L), nn$Unflatten(0L, c(-1L, 3L))), "no axis", layer = "0")
  model <- torch_model(python$Residual(), layer = "middle")
  expect_error(permutation_importance(model, x, x[, 1], predict_fn = python$run), "not both")
  expect_error(cv_importance(function(x, y) model, x, rowSums(x)), class = "featsift_error_layer")
})
