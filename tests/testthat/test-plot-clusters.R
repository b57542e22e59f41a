test_that("the dendrogram joins features at their correlation, and shows the cut", {
  x <- mtcars[c("wt", "qsec", "disp")]
  plot <- autoplot(cluster_features(x, threshold = 0.8, method = "pearson"))
  joins <- plot$data[plot$data$y != plot$data$yend, ]
  expect_equal(joins$x, abs(stats::cor(x))[c(1, 1), c(3, 2)][c(1, 3)])
  expect_equal(joins$colour, unname(plot_colours[c("main", "muted")]))
  expect_equal(abs(ggplot2::layer_data(plot, 2)$xintercept), 0.8)
})

test_that("it draws with two features, with many, and after edits", {
  withr::local_seed(1)
  edited <- cluster_features(mtcars)
  edited$qsec <- NULL
  many <- cluster_features(matrix(stats::rnorm(2000), 10))
  for (groups in list(cluster_features(mtcars[c("wt", "qsec")]), many, edited)) {
    expect_draws(plot(groups))
  }
  expect_error(autoplot(cluster_features(mtcars[1])), class = "featsift_error_argument")
})

test_that("with too many features to name, the groups are named, the largest first", {
  withr::local_seed(2)
  sizes <- c(50, 20, 1, 1, 1)
  x <- matrix(stats::rnorm(500), 100)[, rep(1:5, sizes)] + stats::rnorm(7300, sd = 0.1)
  tree <- attr(cluster_features(x), "tree")
  labels <- dendrogram_labels(tree, 68, 60)
  expect_equal(labels$text[1:2], c("V1 + 49 more", "V51 + 19 more"))
  expect_equal(labels$place[[1]], mean(which(tree$order <= 50)))
})
