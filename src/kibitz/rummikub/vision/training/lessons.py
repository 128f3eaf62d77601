"""One network's training, a round at a time, from its checkpoint and back to it."""

import pickle
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kibitz.core.files.storage import replacing
from kibitz.rummikub.vision.drawn.scenes import Scene
from kibitz.rummikub.vision.networks import CROP_PIXELS, Floats
from kibitz.rummikub.vision.training import examples, models

WARM_UP = 60  # steps
MUON_RATE = 0.012
ADAM_RATE = 0.004
MOMENTUM = 0.9
WEIGHT_DECAY = 0.03


class Subject(NamedTuple):
    model: Callable[[], nn.Module]
    batch: Callable[[Random, list[Scene]], tuple[Floats, Floats]]
    loss: Callable[[Tensor, Tensor], Tensor]
    scenes_per_step: int
    free_axes: dict[int, str]


SUBJECTS = {
    "finder": Subject(
        models.finder, examples.finder_batch, models.finder_loss, 28, {2: "rows", 3: "columns"}
    ),
    "namer": Subject(models.namer, examples.namer_batch, models.namer_loss, 20, {0: "crops"}),
}


class Round(NamedTuple):
    folder: Path
    seed: int
    number: int
    steps: int
    rates: tuple[float, float]  # at its start and its end, as shares of the highest
    real_share: float  # of the scenes shown


def practise(round_: Round, name: str) -> float | None:
    """The mean loss, or None if the checkpoint has had this round already."""
    torch.set_num_threads(1)
    torch.manual_seed(round_.seed)
    subject, checkpoint = SUBJECTS[name], round_.folder / f"{name}.pt"
    model = subject.model().to(memory_format=torch.channels_last)
    inner = [weights for weights in model.parameters() if weights.ndim > 1][1:-1]
    rest = [weights for weights in model.parameters() if all(weights is not w for w in inner)]
    adam = torch.optim.Adam(rest)
    momenta = [torch.zeros_like(weights) for weights in inner]
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        if saved["round"] >= round_.number:
            return None
        model.load_state_dict(saved["model"])
        adam.load_state_dict(saved["adam"])
        momenta = saved["momenta"]

    drawn = [
        scene for path in sorted(round_.folder.glob("drawn-*.pickle")) for scene in _load(path)
    ]
    real = _load(round_.folder / "real.pickle") if round_.real_share else []
    real = [scene for scene in real for _ in range(1 + len(scene.rows) // 6)]
    rng, total = Random(f"{round_.seed} {name} {round_.number}"), 0.0
    for step in range(round_.steps):
        scenes = [
            rng.choice(real if rng.random() < round_.real_share else drawn)
            for _ in range(subject.scenes_per_step)
        ]
        inputs, targets = map(torch.from_numpy, subject.batch(rng, scenes))
        loss = subject.loss(model(inputs), targets)
        model.zero_grad()
        loss.backward()
        first, last = round_.rates
        rate = first + (last - first) * step / round_.steps
        rate *= min(1, (round_.number * round_.steps + step + 1) / WARM_UP)
        adam.param_groups[0]["lr"] = ADAM_RATE * rate
        adam.step()
        _muon_step(inner, momenta, MUON_RATE * rate)
        total += loss.item()

    state = {"model": model.state_dict(), "adam": adam.state_dict(), "momenta": momenta}
    with replacing(checkpoint) as file:
        torch.save({"round": round_.number, **state}, file)
    return total / round_.steps


def export(folder: Path, out: Path) -> None:
    """Write the checkpoints' networks as ONNX."""
    for name, subject in SUBJECTS.items():
        model = subject.model().eval()
        model.load_state_dict(torch.load(folder / f"{name}.pt")["model"])
        with replacing(out / f"{name}.onnx") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # the new exporter needs onnxscript
            torch.onnx.export(
                model,
                (torch.zeros(1, 3, CROP_PIXELS, CROP_PIXELS),),
                file,
                input_names=["pictures"],
                dynamic_axes={"pictures": subject.free_axes},
                opset_version=17,
                dynamo=False,
            )


def _load(path: Path) -> list[Scene]:
    scenes: list[Scene] = pickle.loads(path.read_bytes())
    return scenes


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
