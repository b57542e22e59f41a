"""The Python side of featsift's PyTorch adapter."""


def forward(module, x, batch_size, to_probabilities, donors=None, columns=None):
    # type: (torch.nn.Module, numpy.ndarray, int, bool, numpy.ndarray, list) -> numpy.ndarray
    """Predict `x` once per shuffle, in evaluation mode and on the module's own device and dtype.

    Shuffle k takes the cells `columns[k]` of row i from row `donors[i, k]`; both count from 1 and
    cells run in R's order. With no shuffles, `x` is predicted as it is. The predictions are stacked
    shuffle after shuffle. A batch is sent to the device once and serves all shuffles.
    """
    import numpy
    import torch

    tensors = [*module.parameters(), *module.buffers()]
    weights = next((tensor for tensor in tensors if tensor.is_floating_point()), torch.empty(0))
    layers = list(module.modules())
    # Integers are token ids to a module that can look them up, and pixels to any other.
    embeds = any(isinstance(layer, (torch.nn.Embedding, torch.nn.EmbeddingBag)) for layer in layers)
    dtype = torch.long if embeds and x.dtype.kind != "f" else weights.dtype

    def to_device(values):
        return torch.from_numpy(values).to(weights.device, dtype)

    shape = x.shape[1:]
    cell_in_torch = numpy.arange(numpy.prod(shape)).reshape(shape).ravel(order="F")
    by_cell = x.T.reshape(-1, len(x))
    cells = [numpy.atleast_1d(members) - 1 for members in columns or []]
    places = [torch.from_numpy(cell_in_torch[members]).to(weights.device) for members in cells]

    # Donors' values are gathered for many batches at once, which reads each cell's column in one go.
    span = batch_size * max(2**23 // (batch_size * max(sum(map(len, cells)), 1)), 1)
    donated = []

    def variants(first):
        batch = to_device(x[first : first + batch_size].copy())
        if not cells:
            yield batch
        if first % span == 0:
            donated.clear()
            for shuffle, members in enumerate(cells):
                rows = donors[first : first + span, shuffle].astype(numpy.intp) - 1
                values = numpy.stack([by_cell[member].take(rows) for member in members])
                donated.append(to_device(values).T.contiguous())
        for where, values in zip(places, donated):
            values = values[first % span : first % span + batch_size]
            # A copy, because a module may change its input in place.
            mixed = batch.clone()
            mixed.view(len(batch), -1).scatter_(1, where.expand_as(values), values)
            yield mixed

    def predict(batch):
        output = module(batch)
        if not isinstance(output, torch.Tensor):
            raise TypeError(f"the module returned a {type(output).__name__}, not a tensor")
        return output.reshape(len(batch), -1)

    result = None
    modes = [layer.training for layer in layers]
    module.eval()
    try:
        with torch.no_grad():
            for first in range(0, len(x), batch_size):
                outputs = torch.stack([predict(batch) for batch in variants(first)])
                outputs = outputs.permute(2, 0, 1).cpu().double()
                if to_probabilities:
                    outputs = outputs.sigmoid() if len(outputs) == 1 else outputs.softmax(0)
                if result is None:
                    result = numpy.empty((*outputs.shape[:2], len(x)))
                result[:, :, first : first + batch_size] = outputs.numpy()
    finally:
        for layer, mode in zip(layers, modes):
            layer.training = mode
    return result.reshape(len(result), -1).T
