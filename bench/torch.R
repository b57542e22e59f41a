# A CNN on 10,000 MNIST images and 49 regions, against the same forward passes with no R involved.
# Needs RETICULATE_PYTHON to name a Python with PyTorch.
source("bench/common.R")
source("tests/testthat/helper-torch.R")

python <- torch_models()
reticulate::py_run_string("
def forward_passes(model, images, count, batch_size):
    model.eval()
    with torch.no_grad():
        for _ in range(count):
            for batch in images.split(batch_size):
                model(batch)
")
train <- read_mnist("train")
test <- read_mnist("t10k")
model <- python$train_cnn(mnist_images(train$x[1:20000, ]), as.integer(train$y[1:20000]) - 1L, 1)
x <- mnist_images(test$x)
regions <- groups_from_patches(x, 4)

times <- as.integer(Sys.getenv("TIMES", "10"))
ours <- time_call(function() {
  result <<- permutation_importance(
    model, x, test$y,
    groups = regions, times = times, metrics = c("accuracy", "log_loss")
  )
})
tensor <- python$torch$tensor(x)$float()$contiguous()
passes <- time_call(function() python$forward_passes(model, tensor, 49L * times + 1L, 256L))
cat(sprintf(
  "Whole call %.2f s, forward passes %.2f s: %.2f times (at most 1.15). Accuracy %.3f.\n",
  ours, passes, ours / passes, result$baseline[[1]]
))
