"""An endless supply of samples. It does without PyTorch, so that its workers start quickly."""

import math
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from kibitz.rummikub.vision.synthetic.casts import Casts, casts_of
from kibitz.rummikub.vision.synthetic.paint import log_uniform
from kibitz.rummikub.vision.synthetic.scenes import Kind, Scene, draw_scene
from kibitz.rummikub.vision.synthetic.stage import Eye
from kibitz.rummikub.vision.synthetic.warping import real_scenes, seen_again
from kibitz.rummikub.vision.training.samples import Sample, samples_of

SCENES_PER_LOT = 8
REAL_SHARE = 0.1
CAST_SHARE = 0.22  # of the drawn scenes, whose tiles have the real ones' print
LONGEST_SIDE = 800  # pixels; drawing takes most of the time, and this bounds it
WIDTHS = 18, 80  # of a tile, in pixels


class Framing(NamedTuple):
    share: int  # of the drawn scenes, in hundredths
    tiles_across: tuple[int, int]  # the picture's longer side
    shapes: tuple[float, ...]  # heights, in widths
    asked_for: float  # how often a rack is


PHOTO = 0.56, 0.75, 0.75, 0.75, 1, 1.33
FRAMINGS: dict[Kind, Framing] = {
    "table": Framing(11, (8, 32), PHOTO, 0.2),
    "seat": Framing(23, (9, 32), PHOTO, 0.2),
    "rack": Framing(22, (8, 22), (0.4, 0.56, *PHOTO), 0.9),
    "both": Framing(18, (12, 32), PHOTO, 0.75),
    "screen": Framing(15, (18, 38), (0.46, 0.46, 0.52, 0.56, 0.62, 0.75, 1.78, 2.1), 0.75),
    "heap": Framing(8, (6, 26), PHOTO, 0.4),
    "empty": Framing(3, (8, 20), PHOTO, 0.3),
}


def draw_lot(photos: Path, fonts: list[Path], seed: int, number: int) -> dict[str, Sample]:
    """For each network, the samples of a few scenes, stacked."""
    rng, lot = Random(f"{seed} lot {number}"), dict[str, list[Sample]]()
    for _ in range(SCENES_PER_LOT):
        if rng.random() < REAL_SHARE:
            scene, asked_for = _real(rng, photos)
        else:
            casts = _casts(photos) if rng.random() < CAST_SHARE else None
            scene, asked_for = _drawn(rng, fonts, casts)
        for name, samples in samples_of(rng, scene, rng.random() < asked_for).items():
            lot.setdefault(name, []).extend(samples)
    return {
        name: (np.stack([pixels for pixels, _ in samples]), np.stack([n for _, n in samples]))
        for name, samples in lot.items()
        if samples
    }


def _drawn(rng: Random, fonts: list[Path], casts: Casts | None) -> tuple[Scene, float]:
    [kind] = rng.choices(list(FRAMINGS), [framing.share for framing in FRAMINGS.values()])
    framing = FRAMINGS[kind]
    across, shape = log_uniform(rng, *framing.tiles_across), rng.choice(framing.shapes)
    width = log_uniform(rng, WIDTHS[0], min(WIDTHS[1], LONGEST_SIDE / across))
    wide = across * width / max(1, shape)
    size, jokers = (round(wide), round(wide * shape)), rng.choice((2, 8))
    scene = draw_scene(rng.getrandbits(64), kind, fonts, size, width, jokers=jokers, casts=casts)
    return scene, framing.asked_for


def _real(rng: Random, photos: Path) -> tuple[Scene, float]:
    """A photo as it is, or seen again from elsewhere. One with more tiles is likelier."""
    scenes = _photos(photos)
    [scene] = rng.choices(scenes, [6 + len(scene.labels) for scene in scenes])
    on_rack = any(label.zone == "rack" for label in scene.labels)
    if rng.random() < 0.75:
        degrees, turn = (
            (rng.uniform(65, 90), rng.gauss(0, 0.1))
            if on_rack
            else (rng.triangular(24, 90, 30), rng.choice((0, rng.uniform(0, math.tau))))
        )
        eye = Eye(math.radians(degrees), turn, lens=rng.uniform(1, 2))
        scene = seen_again(rng, scene, eye, log_uniform(rng, 22, 56), relit=rng.random() < 0.7)
    return scene, FRAMINGS["rack" if on_rack else "heap"].asked_for


@cache
def _photos(folder: Path) -> list[Scene]:
    return real_scenes(folder, "train")


@cache
def _casts(folder: Path) -> Casts:
    flat = (scene for scene in _photos(folder) if all(one.zone == "table" for one in scene.labels))
    return casts_of((scene.jpeg, scene.tiles) for scene in flat)
