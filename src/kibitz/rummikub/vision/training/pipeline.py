"""The whole training. Scenes are drawn as it goes, so that each sample is seen only a few times."""

from collections import defaultdict
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import fmean

import torch

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.storage import replacing, write_text
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.runtime.machine import cores
from kibitz.rummikub.vision.dataset import read_labelled
from kibitz.rummikub.vision.networks import SHIPPED
from kibitz.rummikub.vision.synthetic.fonts import TRAINED, find_fonts
from kibitz.rummikub.vision.training.supply import draw_lot
from kibitz.rummikub.vision.training.trainer import NETWORKS, Trainer

STEPS_PER_EPOCH = 330
STEPS_PER_LOT = 10
FIRST_LOTS = 40  # that are drawn before the first step
WARM_UP = 100  # steps


def train(
    photos: Path, fonts: Path, folder: Path, seed: int, epochs: int, start: Path | None = None
) -> None:
    """Leave the weights in `folder` after each epoch. A run that is there goes on.

    It begins from the weights in the folder `start`, or else from nothing.
    """
    check_range("epochs", epochs, 1, 1000)
    supply = partial(draw_lot, photos, find_fonts(TRAINED, fonts), seed)
    read_labelled(photos, "train")  # so that a wrong folder is refused before any work begins
    torch.manual_seed(seed)
    torch.set_num_threads(max(1, cores() * 2 // 3))
    trainers = {name: Trainer(network) for name, network in NETWORKS.items()}
    if start:
        for name, trainer in trainers.items():
            trainer.adopt(start / f"{name}.onnx")
    _claim(folder, f"--seed {seed} --epochs {epochs}")
    done, steps = _restore(folder, trainers), epochs * STEPS_PER_EPOCH
    if done == steps:
        return
    with closing(distribute(supply, count(done), max(1, cores() // 3))) as lots:

        def take_in(number: int) -> None:
            for lot in islice(lots, number):
                for name, samples in lot.items():
                    trainers[name].give(samples)

        with progress.task("Drawing the first scenes", FIRST_LOTS) as advance:
            for _ in range(FIRST_LOTS):
                take_in(1)
                advance(1)
        with progress.task("Training", steps - done) as advance:
            losses = defaultdict[str, list[float]](list)
            for step in range(done + 1, steps + 1):
                take_in(step % STEPS_PER_LOT == 0)
                rate = min(step / WARM_UP, 1 - step / steps)
                for name, trainer in trainers.items():
                    if step % trainer.network.pace == 0:
                        losses[name].append(trainer.step(rate))
                if step % STEPS_PER_EPOCH == 0:
                    _save(folder, trainers, step, late=2 * step > steps)
                    each = ", ".join(f"{name} {fmean(some):.3f}" for name, some in losses.items())
                    progress.note(f"Losses in epoch {step // STEPS_PER_EPOCH}: {each}")
                    losses.clear()
                advance(1)


def _claim(folder: Path, options: str) -> None:
    note = folder / "options.txt"
    if note.exists() and (begun := note.read_text()) != options:
        raise KibitzError(f"{folder} holds a run with {begun}; give those, or another folder")
    write_text(note, options)


def _restore(folder: Path, trainers: dict[str, Trainer]) -> int:
    """The steps that have been taken."""
    if not (checkpoint := folder / "checkpoint.pt").exists():
        return _restore_earlier(folder, trainers)
    saved = torch.load(checkpoint, weights_only=True)
    for name, trainer in trainers.items():
        trainer.restore(saved[name])
    return int(saved["steps"])


def _restore_earlier(folder: Path, trainers: dict[str, Trainer]) -> int:
    """Release ef7c592 kept a checkpoint for each of its two networks, and had no zoner.

    It exported them only at the very end. Unless it has, the last epoch that it finished is done
    again, so that there is always one left, after which they are exported.
    """
    epochs = {"detector": 0, "classifier": 0}
    for name in epochs:
        if (checkpoint := folder / f"{name}.pt").exists():
            saved = torch.load(checkpoint, weights_only=True)
            trainers[name].restore(saved)
            epochs[name] = saved["epoch"] + (folder / f"{name}.onnx").exists()
    if any(epochs.values()):
        trainers["zoner"].adopt(SHIPPED / "zoner.onnx")
    return min(epochs.values()) * STEPS_PER_EPOCH


def _save(folder: Path, trainers: dict[str, Trainer], steps: int, late: bool) -> None:
    """The mean of the `late` epochs' weights owes little to the last few scenes."""
    for name, trainer in trainers.items():
        if late:
            trainer.average()
        trainer.export(folder / f"{name}.onnx")
    states = {name: trainer.state() for name, trainer in trainers.items()}
    with replacing(folder / "checkpoint.pt") as file:
        torch.save({"steps": steps, **states}, file)
