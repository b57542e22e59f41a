bag_of <- function(fit) as_sift_model(fit)$bag(fit)

# The mean of each tree's prediction over the trees that did not draw the row.
out_of_bag_mean <- function(by_tree, counts) rowSums(by_tree * (counts == 0)) / rowSums(counts == 0)

test_that("ranger's bag has its counts, and predictions in the form of predict", {
  skip_if_not_installed("ranger")
  grow <- function(...) ranger::ranger(..., num.trees = 40, num.threads = 1, seed = 1)
  fit <- grow(x = mtcars[1:3], y = 1 - mtcars$am, probability = TRUE, keep.inbag = TRUE)
  bag <- bag_of(fit)
  by_tree <- predict(fit, mtcars, predict.all = TRUE, num.threads = 1)$predictions
  expected <- out_of_bag_mean(by_tree[, fit$forest$class.values == 1, ], do.call(cbind, bag$counts))
  expect_equal(bag$predictions[, "1"], expected)
  expect_null(bag_of(grow(mpg ~ ., mtcars))$counts)
  expect_null(bag_of(grow(mpg ~ ., mtcars, oob.error = FALSE))$predictions)
  expect_setequal(bag_of(grow(Species ~ ., iris))$predictions, levels(iris$Species))
})

test_that("randomForest's bag has shares of votes, also inside parsnip", {
  skip_if_not_installed("randomForest")
  skip_if_not_installed("parsnip")
  withr::local_seed(1)
  spec <- parsnip::rand_forest("classification", trees = 40)
  spec <- parsnip::set_engine(spec, "randomForest", keep.inbag = TRUE, norm.votes = FALSE)
  fit <- parsnip::fit(spec, Species ~ ., iris)
  bag <- bag_of(fit)
  by_tree <- unname(predict(fit$fit, iris, predict.all = TRUE)$individual)
  expect_equal(bag$predictions[, "virginica"], out_of_bag_mean(by_tree == "virginica", bag$counts),
               ignore_attr = TRUE)
})
