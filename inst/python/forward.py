"""The Python side of featsift's PyTorch adapter."""


def forward(module: "torch.nn.Module", batch: "numpy.ndarray") -> "numpy.ndarray":
    """Run one batch in evaluation mode, on the module's own device and dtype."""
    import numpy
    import torch

    tensors = [*module.parameters(), *module.buffers()]
    weights = next((tensor for tensor in tensors if tensor.is_floating_point()), torch.empty(0))
    values = torch.from_numpy(numpy.array(batch, order="C"))
    layers = list(module.modules())
    # Whole numbers are token ids to a module that can look them up, and pixels to any other.
    embeds = any(isinstance(layer, (torch.nn.Embedding, torch.nn.EmbeddingBag)) for layer in layers)
    are_ids = embeds and not values.is_floating_point()
    values = values.to(weights.device, torch.long if are_ids else weights.dtype)

    modes = [layer.training for layer in layers]
    module.eval()
    try:
        with torch.no_grad():
            output = module(values)
    finally:
        for layer, mode in zip(layers, modes):
            layer.training = mode
    if not isinstance(output, torch.Tensor):
        raise TypeError(f"the module returned a {type(output).__name__}, not a tensor")
    return output.reshape(len(batch), -1).cpu().double().numpy()
