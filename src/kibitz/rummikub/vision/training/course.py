"""The whole training: draw scenes, learn from them alone, and then with real photos mixed in."""

import pickle
from functools import partial
from pathlib import Path
from random import Random

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.storage import replacing, write_text
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.rummikub.vision.drawn.fonts import TRAINED, find_fonts
from kibitz.rummikub.vision.drawn.paint import log_uniform
from kibitz.rummikub.vision.drawn.scenes import Kind, Scene, draw_scene
from kibitz.rummikub.vision.training.lessons import SUBJECTS, Round, export, practise
from kibitz.rummikub.vision.training.photos import real_scenes

STEPS_PER_ROUND = 300
SCENES_PER_ROUND = 400
KINDS: dict[Kind, int] = {"table": 45, "rack": 27, "heap": 22, "empty": 6}
REAL_SHARE = 0.18


def train(photos: Path, fonts: Path, folder: Path, seed: int, rounds: int) -> None:
    """Leave weights in `folder`, and in `folder`/drawn those that have seen no real photo.

    Work that is already there is kept, so that a run that was stopped goes on.
    """
    check_range("rounds", rounds, 2, 1000)
    typefaces = find_fonts(TRAINED, fonts)
    _claim(folder, f"--seed {seed} --rounds {rounds}")
    if not (folder / "real.pickle").exists():
        _save(folder / "real.pickle", real_scenes(photos))
    missing = [number for number in range(rounds) if not _shard(folder, number).exists()]
    with progress.task("Drawing scenes", len(missing)) as advance:
        for _ in distribute(partial(_draw, folder, seed, typefaces), missing):
            advance(1)

    alone = rounds // 2
    stages = (
        ("drawn scenes", range(alone), (1.0, 0.1), 0.0, folder / "drawn"),
        ("drawn scenes and photos", range(alone, rounds), (0.6, 0.0), REAL_SHARE, folder),
    )
    for title, numbers, (high, low), real_share, out in stages:
        if all((out / f"{name}.onnx").exists() for name in SUBJECTS):
            continue
        with progress.task(f"Learning from {title}", len(numbers)) as advance:
            fall = (high - low) / len(numbers)
            for done, number in enumerate(numbers):
                rates = high - done * fall, high - (done + 1) * fall
                _play(Round(folder, seed, number, STEPS_PER_ROUND, rates, real_share))
                advance(1)
        export(folder, out)


def _play(round_: Round) -> None:
    log = round_.folder / f"losses-{round_.number:03}.txt"
    if not log.exists():
        losses = distribute(partial(practise, round_), SUBJECTS, workers=len(SUBJECTS))
        write_text(log, f"{dict(zip(SUBJECTS, losses, strict=True))}\n")


def _claim(folder: Path, options: str) -> None:
    note = folder / "options.txt"
    if note.exists() and (begun := note.read_text()) != options:
        raise KibitzError(f"{folder} holds a run with {begun}; give those, or another folder")
    write_text(note, options)


def _draw(folder: Path, seed: int, fonts: list[Path], number: int) -> None:
    rng, scenes = Random(f"{seed} scenes {number}"), []
    for kind in rng.choices(list(KINDS), list(KINDS.values()), k=SCENES_PER_ROUND):
        width = log_uniform(rng, 18, 72)
        size = round(width * 9), round(width * (5 if kind == "rack" else 7))
        scenes.append(
            draw_scene(rng.getrandbits(64), kind, fonts, size, width, jokers=8, margin=-0.8)
        )
    _save(_shard(folder, number), scenes)


def _shard(folder: Path, number: int) -> Path:
    return folder / f"drawn-{number:03}.pickle"


def _save(path: Path, scenes: list[Scene]) -> None:
    with replacing(path) as file:
        pickle.dump(scenes, file)
