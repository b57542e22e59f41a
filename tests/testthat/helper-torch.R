# PyTorch is used only where RETICULATE_PYTHON names a Python that has it: reticulate would
# otherwise set one up.
torch_models <- function() {
  testthat::skip_if_not_installed("reticulate")
  testthat::skip_if(!nzchar(Sys.getenv("RETICULATE_PYTHON")), "RETICULATE_PYTHON is not set")
  testthat::skip_if_not(reticulate::py_module_available("torch"), "PyTorch is not installed")
  reticulate::py_run_string("
import numpy, torch
from torch import nn
torch.set_num_threads(2)

def train_cnn(images, labels, epochs):
    torch.manual_seed(1)
    model = nn.Sequential(
        nn.Conv2d(1, 8, 5, stride=2), nn.ReLU(), nn.Conv2d(8, 16, 3, stride=2), nn.ReLU(),
        nn.Flatten(), nn.Dropout(0.1), nn.Linear(400, 10))
    x = torch.tensor(numpy.array(images, order='C')).float()
    y = torch.tensor(labels).long()
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(int(epochs)):
        for rows in torch.randperm(len(x)).split(64):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(x[rows]), y[rows]).backward()
            optimiser.step()
    return model

def run(model, batch):
    model.eval()
    with torch.no_grad():
        return model(torch.tensor(numpy.array(batch, order='C')).float()).double().numpy()
")
}

# One channel, rows then columns, scaled to 0 to 1.
mnist_images <- function(pixels) {
  aperm(array(pixels / 255, c(nrow(pixels), 1, 28, 28)), c(1, 2, 4, 3))
}
