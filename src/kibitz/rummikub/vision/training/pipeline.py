"""The whole training: draw scenes, learn from them alone, and then with real photos mixed in."""

from functools import partial
from pathlib import Path
from random import Random

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.storage import write_text
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.rummikub.vision.synthetic.fonts import TRAINED, find_fonts
from kibitz.rummikub.vision.synthetic.paint import log_uniform
from kibitz.rummikub.vision.synthetic.scenes import Kind, draw_scene
from kibitz.rummikub.vision.synthetic.warping import real_scenes
from kibitz.rummikub.vision.training.shards import save_shard
from kibitz.rummikub.vision.training.trainer import NETWORKS, Epoch, export, train_epoch

STEPS_PER_EPOCH = 300
SCENES_PER_EPOCH = 400
KINDS: dict[Kind, int] = {"table": 28, "seat": 18, "rack": 30, "heap": 19, "empty": 5}
REAL_SHARE = 0.18


def train(photos: Path, fonts: Path, folder: Path, seed: int, epochs: int) -> None:
    """Leave weights in `folder`, and in `folder`/drawn those that have seen no real photo.

    Work that is already there is kept, so that a run that was stopped goes on.
    """
    check_range("epochs", epochs, 2, 1000)
    typefaces = find_fonts(TRAINED, fonts)
    _claim(folder, f"--seed {seed} --epochs {epochs}")
    if not (folder / "real.zip").exists():
        save_shard(folder / "real.zip", real_scenes(photos, "train"))
    missing = [number for number in range(epochs) if not _shard(folder, number).exists()]
    with progress.task("Drawing scenes", len(missing)) as advance:
        for _ in distribute(partial(_draw, folder, seed, typefaces), missing):
            advance(1)

    alone = epochs // 2
    stages = (
        ("drawn scenes", range(alone), (1.0, 0.1), 0.0, folder / "drawn"),
        ("drawn scenes and photos", range(alone, epochs), (0.6, 0.0), REAL_SHARE, folder),
    )
    for title, numbers, (high, low), real_share, out in stages:
        if all((out / f"{name}.onnx").exists() for name in NETWORKS):
            continue
        with progress.task(f"Learning from {title}", len(numbers)) as advance:
            fall = (high - low) / len(numbers)
            for done, number in enumerate(numbers):
                rates = high - done * fall, high - (done + 1) * fall
                _run_epoch(Epoch(folder, seed, number, STEPS_PER_EPOCH, rates, real_share))
                advance(1)
        export(folder, out)


def _run_epoch(epoch: Epoch) -> None:
    log = epoch.folder / f"losses-{epoch.number:03}.txt"
    if not log.exists():
        losses = distribute(partial(train_epoch, epoch), NETWORKS, workers=len(NETWORKS))
        write_text(log, f"{dict(zip(NETWORKS, losses, strict=True))}\n")


def _claim(folder: Path, options: str) -> None:
    note = folder / "options.txt"
    if note.exists() and (begun := note.read_text()) != options:
        raise KibitzError(f"{folder} holds a run with {begun}; give those, or another folder")
    write_text(note, options)


def _draw(folder: Path, seed: int, fonts: list[Path], number: int) -> None:
    rng, scenes = Random(f"{seed} scenes {number}"), []
    for kind in rng.choices(list(KINDS), list(KINDS.values()), k=SCENES_PER_EPOCH):
        width = log_uniform(rng, 18, 72)
        size = round(width * 9), round(width * (5 if kind == "rack" else 7))
        scenes.append(draw_scene(rng.getrandbits(64), kind, fonts, size, width, jokers=8))
    save_shard(_shard(folder, number), scenes)


def _shard(folder: Path, number: int) -> Path:
    return folder / f"drawn-{number:03}.zip"
