test_that("a CNN on MNIST needs the centre and not the corners", {
  python <- torch_models()
  mnist <- read_mnist("t10k")
  images <- mnist_images(mnist$x[1:5500, ])
  model <- python$train_cnn(images[1:5000, , , , drop = FALSE], as.integer(mnist$y[1:5000]) - 1L, 3)
  x <- images[5001:5500, , , , drop = FALSE]
  y <- mnist$y[5001:5500]
  result <- seeded_importance(
    model, x, y,
    groups = groups_from_patches(x, 7), metrics = c("accuracy", "log_loss"), times = 2
  )
  expect_true(model$training)
  expect_equal(result$baseline[[1]], mean(max.col(python$run(model, x)) - 1 == y))
  expect_gt(result$baseline[[1]], 0.9)
  for (metric in c("accuracy", "log_loss")) {
    importance <- by_feature(result[result$metric == metric, ])
    expect_gt(min(importance[paste0("patch_", c("2_2", "2_3", "3_2", "3_3"))]), 0.03)
    expect_lt(max(abs(importance[paste0("patch_", c("1_1", "1_4", "4_1", "4_4"))])), 0.015)
  }

  # The first layers make the data, and the rest are the model.
  layers <- reticulate::import_builtins()$slice
  maps <- python$run(model$`__getitem__`(layers(2L)), x)
  inside <- seeded_importance(
    model$`__getitem__`(layers(2L, NULL)), maps, y,
    groups = groups_from_axis(maps, 2), metrics = "log_loss", times = 2
  )
  expect_equal(nrow(inside), 8)
  expect_equal(
    inside$baseline[[1]], result$baseline[result$metric == "log_loss"][[1]],
    tolerance = 1e-5
  )
  expect_gt(inside$importance[[1]], 0.02)
})

test_that("modules get their own dtype, and keep the mode of each layer", {
  python <- torch_models()
  nn <- python$nn
  set.seed(1)
  x <- matrix(rnorm(300), 100)
  linear <- nn$Linear(3L, 1L)$double()
  weights <- as.vector(linear$weight$detach()$numpy())
  bias <- as.vector(linear$bias$detach()$numpy())
  logits <- function(model, data) drop(data %*% weights) + bias
  frozen <- nn$Dropout(0.5)$eval()
  model <- nn$Sequential(nn$Dropout(0.5), frozen, linear)
  y <- logits(NULL, x) + rnorm(100, sd = 0.1)
  same <- function(ours, theirs) expect_equal(ours[1:8], theirs[1:8], ignore_attr = TRUE)
  same(seeded_importance(model, x, y), seeded_importance(NULL, x, y, predict_fn = logits))
  expect_true(model$training)
  expect_false(frozen$training)

  is_high <- y > median(y)
  probability <- function(model, data) plogis(logits(model, data))
  expected <- seeded_importance(NULL, x, is_high, predict_fn = probability)
  same(seeded_importance(model, x, is_high), expected)
  same(seeded_importance(nn$Sequential(linear, nn$Sigmoid()), x, is_high), expected)

  expect_error(permutation_importance(model, x[, 1:2], y), class = "featsift_error_model")
  expect_true(model$training)

  tokens <- matrix(sample(0:9, 400, TRUE), 100)
  text <- nn$Sequential(nn$Embedding(10L, 2L), nn$Flatten(), nn$Linear(8L, 1L))
  expect_setequal(permutation_importance(text, tokens, y)$feature, paste0("V", 1:4))
})
