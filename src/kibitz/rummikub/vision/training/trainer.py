"""One network in training: its weights, its optimisers, and the samples that it has been given."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from kibitz.core.errors import KibitzError
from kibitz.core.files.storage import replacing, reporting
from kibitz.rummikub.vision.training import models, variations
from kibitz.rummikub.vision.training.samples import Sample

MUON_RATE = 0.0045
ADAM_RATE = 0.0015
MOMENTUM = 0.9
WEIGHT_DECAY = 0.03
MEMORY = 1.1e9  # bytes, for the samples of all the networks
BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)  # without that it is slower


class Network(NamedTuple):
    model: Callable[[], nn.Module]
    varied: Callable[[Tensor, Tensor], variations.Batch]
    loss: Callable[[Tensor, Tensor], Tensor]
    batch: int
    pace: int  # it takes one step in so many
    memory: float  # its share of it
    free_axes: dict[str, dict[int, str]]  # of each input


NETWORKS = {
    "detector": Network(
        models.detector,
        variations.for_detector,
        models.detector_loss,
        14,
        1,
        0.3,
        {"pictures": {2: "rows", 3: "columns"}},
    ),
    "classifier": Network(
        models.classifier,
        variations.for_classifier,
        models.classifier_loss,
        144,
        1,
        0.42,
        {"pictures": {0: "crops"}},
    ),
    "zoner": Network(
        models.Zoner,
        variations.for_zoner,
        models.zoner_loss,
        56,
        2,
        0.28,
        {"facts": {1: "tiles"}, "pictures": {1: "tiles"}},
    ),
}


class Trainer:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.model = network.model().to(memory_format=torch.channels_last)
        self._mean = AveragedModel(self.model, use_buffers=True)
        self._memory, self._kept, self._given = MEMORY * network.memory, list[Tensor](), 0
        inner = [weights for weights in self.model.parameters() if weights.ndim > 1][1:-1]
        rest = [one for one in self.model.parameters() if all(one is not other for other in inner)]
        self._adam = torch.optim.Adam(rest)
        # Layers of one shape take their steps together.
        shapes = dict.fromkeys(weights.shape for weights in inner)
        self._alike = [[one for one in inner if one.shape == shape] for shape in shapes]
        self._momenta = [torch.zeros_like(torch.stack(one).flatten(2)) for one in self._alike]

    def give(self, samples: Sample) -> None:
        """Once its memory is full, new samples take the places of the oldest."""
        if not self._kept:
            room = int(self._memory / sum(part[0].nbytes for part in samples))
            self._kept = [
                torch.from_numpy(part).new_empty((room, *part.shape[1:])) for part in samples
            ]
        places = torch.arange(self._given, self._given + len(samples[0]))
        for kept, part in zip(self._kept, samples, strict=True):
            kept[places % len(kept)] = torch.from_numpy(part)
        self._given += len(places)

    def step(self, rate: float) -> float:
        """Learn from one batch, at a share of the highest rate, and give its loss."""
        inputs, targets = self._batch(self.network.batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16):
            outputs = self.model(*inputs)
        loss = self.network.loss(outputs.float(), targets)
        self.model.zero_grad()
        loss.backward()
        self._adam.param_groups[0]["lr"] = ADAM_RATE * rate
        self._adam.step()
        for layers, momentum in zip(self._alike, self._momenta, strict=True):
            _muon_step(layers, momentum, MUON_RATE * rate)
        return float(loss.item())

    def adopt(self, path: Path) -> None:
        """Start from weights that were exported."""
        with reporting("read", path):
            tensors = onnx.load(path).graph.initializer
        stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in tensors}
        if not all(name in stored for name, _ in self.model.named_parameters()):
            raise KibitzError(
                f"{path} is from an earlier release, which left out what training needs; "
                "to go on with that run, give its folder as --out"
            )
        self.model.load_state_dict(stored, strict=False)

    def average(self) -> None:
        """Take the weights into their mean, which is what is exported from then on."""
        self._mean.update_parameters(self.model)

    def state(self) -> dict[str, Any]:
        parts = {"model": self.model, "adam": self._adam, "mean": self._mean}
        return {name: part.state_dict() for name, part in parts.items()}

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self._adam.load_state_dict(state["adam"])
        if "mean" in state:  # release ef7c592 kept none
            self._mean.load_state_dict(state["mean"])

    def export(self, path: Path) -> None:
        """Write the network as ONNX, with its layers unfolded, so that it can be adopted."""
        model = deepcopy(self._mean.module if self._mean.n_averaged else self.model)
        model = model.to(memory_format=torch.contiguous_format).eval()
        example = tuple(part[:1] for part in self._batch(self.network.batch)[0])
        with replacing(path) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # the new exporter needs onnxscript
            torch.onnx.export(
                model,
                example,
                file,
                input_names=list(self.network.free_axes),
                dynamic_axes=self.network.free_axes,
                opset_version=17,
                do_constant_folding=False,
                dynamo=False,
            )

    def _batch(self, size: int) -> variations.Batch:
        chosen = torch.randint(min(self._given, len(self._kept[0])), (size,))
        return self.network.varied(*(kept[chosen] for kept in self._kept))


@torch.no_grad()  # type: ignore[untyped-decorator]
def _muon_step(layers: list[Tensor], momentum: Tensor, rate: float) -> None:
    """Muon (Jordan and others, 2024): step along the momentum, made nearly orthogonal.

    PyTorch's own takes no convolutions, and works in bfloat16 even where the processor lacks it.
    """
    slopes = torch.stack([weights.grad for weights in layers]).flatten(2)
    steps = slopes.lerp(momentum.lerp_(slopes, 1 - MOMENTUM), MOMENTUM)
    steps /= steps.norm(dim=(1, 2), keepdim=True) + 1e-9
    steps = steps.bfloat16() if BFLOAT16 else steps
    for _ in range(4):  # Newton–Schulz
        gram = steps @ steps.mT
        steps = steps.baddbmm(
            gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), steps, beta=3.4445
        )
    for weights, step in zip(layers, steps, strict=True):
        weights.mul_(1 - rate * WEIGHT_DECAY).sub_(step.view(weights.shape), alpha=rate)
