"""Weights that were exported as ONNX, taken back into a model to be trained further."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn


@torch.no_grad()  # type: ignore[untyped-decorator]
def adopt(model: nn.Sequential, path: Path, example: Tensor) -> None:
    """Make a chain of layers compute what the file does, for batches like `example`.

    Exporting folds each batch normalisation into the layer before it. Here each is unfolded, as one
    that gives back the very mean and spread that it takes out.
    """
    layers = iter(_affine_layers(path))
    for layer in model.eval():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            weights, bias = next(layers)
            if layer.bias is None:  # the optimiser's rate suits filters of about unit length
                lengths = weights.flatten(1).norm(dim=1) + 1e-9
                weights = (weights.transpose(0, -1) / lengths).transpose(0, -1)
            else:
                layer.bias.copy_(bias)
            layer.weight.copy_(weights)
        elif isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
            variance, mean = torch.var_mean(example.transpose(0, 1).flatten(1), dim=1)
            layer.running_mean.copy_(mean)
            layer.running_var.copy_(variance)
            layer.weight.copy_((variance + layer.eps).sqrt() * lengths)
            layer.bias.copy_(mean * lengths + bias)
        example = layer(example)
    model.train()


def _affine_layers(path: Path) -> list[tuple[Tensor, Tensor]]:
    """The weights and the bias of each, in order."""
    graph = onnx.load(path).graph
    stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    layers = []
    for node in graph.node:
        numbers = [stored[name] for name in node.input if name in stored]
        if node.op_type in ("Conv", "Gemm"):
            layers.append((numbers[0], numbers[1]))
        elif node.op_type == "MatMul":
            matrix = numbers[0].T
        elif node.op_type == "BatchNormalization":  # the one after a product is left unfolded
            scale, shift, mean, variance = numbers
            scale = scale / (variance + 1e-5).sqrt()
            layers.append((matrix * scale[:, None], shift - mean * scale))
    return layers
