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

  inside <- seeded_importance(
    torch_model(model, layer = "1"), x, y,
    groups = function(maps) groups_from_axis(maps, 2), metrics = "log_loss", times = 2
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
  linear <- python$linear(cbind(c(2, -1, 0.5)), 0.3)
  logits <- function(model, data) drop(data %*% c(2, -1, 0.5)) + 0.3
  frozen <- nn$Dropout(0.5)$eval()
  model <- nn$Sequential(nn$Dropout(0.5), frozen, linear)
  y <- logits(NULL, x) + rnorm(100, sd = 0.1)
  same <- function(ours, theirs) expect_same_figures(ours, theirs, 1e-7)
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

  python$torch$manual_seed(1L)
  tokens <- matrix(sample(0:9, 400, TRUE), 100)
  text <- nn$Sequential(nn$Embedding(10L, 2L), nn$Flatten(), nn$Linear(8L, 1L))
  expect_setequal(permutation_importance(text, tokens, y)$feature, paste0("V", 1:4))
})

test_that("several inputs reach a module by name, by position or as one dict, each in its type", {
  python <- torch_models()
  set.seed(1)
  x <- list(a = matrix(rnorm(60), 30), b = matrix(rpois(60, 3), 30), c = runif(30) < 0.5)
  total <- function(model, x) rowSums(x$a) + 2 * rowSums(x$b) + 4 * x$c
  y <- total(NULL, x) + rnorm(30)
  expected <- seeded_importance(NULL, x, y, predict_fn = total)
  module <- python$Types()
  expect_same_figures(seeded_importance(module, x[3:1], y), expected)
  expect_equal(module$seen, c("torch.float32", "torch.int64", "torch.bool"))
  expect_same_figures(seeded_importance(module, setNames(x, c("p", "q", "r")), y), expected)
  expect_same_figures(seeded_importance(python$OneDict(), x[3:1], y), expected)
  expect_same_figures(seeded_importance(python$nn$DataParallel(module), x[3:1], y), expected)
  x$a <- as.data.frame(x$a)
  expect_same_figures(seeded_importance(module, x, y, batch_size = 29), expected)

  misplaced <- setNames(x, c("b", "q", "r"))
  expect_error(permutation_importance(module, misplaced, y), "takes a, b, c")
  x$b[[1]] <- NA
  expect_error(permutation_importance(module, x, y), "`b` has missing values")
  expect_error(permutation_importance(module, iris, iris[[1]]), "cannot get from \"Species\"")
})

test_that("a token and its mask move together", {
  python <- torch_models()
  x <- token_inputs()
  model <- python$Bert()
  plain <- function(model, x) {
    python$run(model$from_heads, python$run(model$heads, x$ids, x$mask), x$ids, x$mask)
  }
  y <- drop(plain(model, x)) + rnorm(40, sd = 0.1)
  groups <- groups_from_axis(x, 2)
  expect_same_figures(
    seeded_importance(model, x, y, groups = groups, batch_size = 16),
    seeded_importance(model, x, y, groups = groups, predict_fn = plain)
  )
})

test_that("`output` picks from a tuple by position or name, and a doubt lists the choices", {
  python <- torch_models()
  x <- cbind(a = c(1, 3, 2, 5, 4), b = c(2, 9, 4, 1, 7))
  unused <- function(is_named, output) {
    model <- torch_model(python$Several(is_named), output = output)
    names(which(by_feature(seeded_importance(model, x, rowSums(x))) == 0))
  }
  expect_equal(c(unused(FALSE, 1), unused(FALSE, 2), unused(TRUE, "high")), c("b", "a", "a"))
  expect_error(unused(TRUE, NULL), "'low', 'high'", class = "featsift_error_argument")
  expect_error(unused(FALSE, 3), class = "featsift_error_argument")
  single <- torch_model(python$nn$Linear(2L, 1L), output = "logits")
  expect_error(permutation_importance(single, x, rowSums(x)), "returns one tensor")
})

test_that("torch_model() checks its arguments, and prints them", {
  expect_error(torch_model(lm(mpg ~ wt, mtcars)), "module", class = "featsift_error_argument")
  module <- torch_models()$nn$Linear(2L, 1L)
  wrong <- list(
    list(output = 0), list(activation = "relu"), list(layer = 1), list(heads = 2),
    list(memory = -1), list(layers = "0")
  )
  for (argument in wrong) {
    expect_error(do.call(torch_model, c(list(module), argument)), class = "featsift_error_argument")
  }
  expect_output(print(torch_model(module, activation = "none")), "Linear>\nactivation: none")
})

test_that("a module is left as it was, also after an error or an interrupt", {
  python <- torch_models()
  builtins <- reticulate::import_builtins()
  set.seed(1)
  x <- matrix(rnorm(60), 20)
  module <- python$Moody()
  module$last$eval()
  before <- python$state(module)
  for (layer in list(NULL, "middle")) {
    for (failure in list(NULL, builtins$ValueError, builtins$KeyboardInterrupt)) {
      module$failure <- failure
      module$calls_left <- if (is.null(failure)) -1L else 20L
      finished <- tryCatch(
        is.data.frame(permutation_importance(torch_model(module, layer = layer), x, x[, 1])),
        error = function(cause) FALSE, interrupt = function(cause) FALSE
      )
      expect_equal(finished, is.null(failure))
      expect_identical(python$state(module), before)
      expect_false(module$is_merged)
    }
  }
})

test_that("a module that changes its input in place gets a fresh one for every shuffle", {
  python <- torch_models()
  set.seed(1)
  x <- matrix(rnorm(90), 30)
  module <- python$Residual()
  y <- drop(python$run(module, x))
  expect_same_figures(
    seeded_importance(module, x, y), seeded_importance(module, x, y, predict_fn = python$run)
  )
})
