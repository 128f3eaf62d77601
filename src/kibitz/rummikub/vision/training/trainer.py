"""One network's training, an epoch at a time, from its checkpoint and back to it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kibitz.core.files.storage import replacing
from kibitz.rummikub.vision.networks import CROP_PIXELS, Floats
from kibitz.rummikub.vision.synthetic.scenes import Scene
from kibitz.rummikub.vision.training import models, samples
from kibitz.rummikub.vision.training.shards import load_shard

WARM_UP = 60  # steps
MUON_RATE = 0.012
ADAM_RATE = 0.004
MOMENTUM = 0.9
WEIGHT_DECAY = 0.03


class Network(NamedTuple):
    model: Callable[[], nn.Module]
    batch: Callable[[Random, list[Scene]], tuple[Floats, Floats]]
    loss: Callable[[Tensor, Tensor], Tensor]
    scenes_per_step: int
    free_axes: dict[int, str]


NETWORKS = {
    "detector": Network(
        models.detector,
        samples.detector_batch,
        models.detector_loss,
        28,
        {2: "rows", 3: "columns"},
    ),
    "classifier": Network(
        models.classifier,
        samples.classifier_batch,
        models.classifier_loss,
        20,
        {0: "crops"},
    ),
}


class Epoch(NamedTuple):
    folder: Path
    seed: int
    number: int
    steps: int
    rates: tuple[float, float]  # at its start and its end, as shares of the highest
    real_share: float  # of the scenes shown


def train_epoch(epoch: Epoch, name: str) -> float | None:
    """The mean loss, or None if the checkpoint has had this epoch already."""
    torch.set_num_threads(1)
    torch.manual_seed(epoch.seed)
    network, checkpoint = NETWORKS[name], epoch.folder / f"{name}.pt"
    model = network.model().to(memory_format=torch.channels_last)
    inner = [weights for weights in model.parameters() if weights.ndim > 1][1:-1]
    rest = [weights for weights in model.parameters() if all(weights is not w for w in inner)]
    adam = torch.optim.Adam(rest)
    momenta = [torch.zeros_like(weights) for weights in inner]
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        if saved["epoch"] >= epoch.number:
            return None
        model.load_state_dict(saved["model"])
        adam.load_state_dict(saved["adam"])
        momenta = saved["momenta"]

    drawn = [
        scene for path in sorted(epoch.folder.glob("drawn-*.zip")) for scene in load_shard(path)
    ]
    real = load_shard(epoch.folder / "real.zip") if epoch.real_share else []
    real = [scene for scene in real for _ in range(1 + len(scene.labels) // 6)]
    rng, total = Random(f"{epoch.seed} {name} {epoch.number}"), 0.0
    for step in range(epoch.steps):
        scenes = [
            rng.choice(real if rng.random() < epoch.real_share else drawn)
            for _ in range(network.scenes_per_step)
        ]
        inputs, targets = map(torch.from_numpy, network.batch(rng, scenes))
        loss = network.loss(model(inputs), targets)
        model.zero_grad()
        loss.backward()
        first, last = epoch.rates
        rate = first + (last - first) * step / epoch.steps
        rate *= min(1, (epoch.number * epoch.steps + step + 1) / WARM_UP)
        adam.param_groups[0]["lr"] = ADAM_RATE * rate
        adam.step()
        _muon_step(inner, momenta, MUON_RATE * rate)
        total += loss.item()

    state = {"model": model.state_dict(), "adam": adam.state_dict(), "momenta": momenta}
    with replacing(checkpoint) as file:
        torch.save({"epoch": epoch.number, **state}, file)
    return total / epoch.steps


def export(folder: Path, out: Path) -> None:
    """Write the checkpoints' networks as ONNX."""
    for name, network in NETWORKS.items():
        model = network.model().eval()
        model.load_state_dict(torch.load(folder / f"{name}.pt", weights_only=True)["model"])
        with replacing(out / f"{name}.onnx") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # the new exporter needs onnxscript
            torch.onnx.export(
                model,
                (torch.zeros(1, 3, CROP_PIXELS, CROP_PIXELS),),
                file,
                input_names=["pictures"],
                dynamic_axes={"pictures": network.free_axes},
                opset_version=17,
                dynamo=False,
            )


def _muon_step(layers: list[Tensor], momenta: list[Tensor], rate: float) -> None:
    """Muon (Jordan and others, 2024): step along the momentum, made nearly orthogonal.

    PyTorch's own takes no convolutions, and works in bfloat16, which most processors lack.
    """
    for weights, momentum in zip(layers, momenta, strict=True):
        momentum.lerp_(weights.grad, 1 - MOMENTUM)
        step = weights.grad.lerp(momentum, MOMENTUM).flatten(1)
        step = step / (step.norm() + 1e-9)
        for _ in range(4):  # Newton–Schulz
            gram = step @ step.T
            step = 3.4445 * step + (2.0315 * gram @ gram - 4.775 * gram) @ step
        weights.data.mul_(1 - rate * WEIGHT_DECAY).sub_(step.view(weights.shape), alpha=rate)
