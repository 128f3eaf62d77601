"""Fit the weights by which a photo's rack is told from its table, and print them.

python scripts/fit_rack_traits.py [--scenes N] [--fonts FOLDER]

The tiles are those of drawn scenes, with errors like the networks'. The weights go into
rummikub/vision/zones/racks.py, and each is held near the one that is there.
"""

import argparse
import io
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from kibitz.core.runtime.executor import distribute
from kibitz.rummikub.rules.tiles import KINDS
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.rows import find_rows
from kibitz.rummikub.vision.synthetic.fonts import HELD_OUT, find_fonts
from kibitz.rummikub.vision.synthetic.paint import scatter
from kibitz.rummikub.vision.synthetic.scenes import draw_scene
from kibitz.rummikub.vision.zones.racks import WEIGHTS, candidates
from kibitz.rummikub.vision.zones.strips import strip_of

SCENES = "rack", "both", "rack", "seat", "both", "table", "rack", "heap"
TILES_ACROSS = {"rack": (12, 20), "both": (18, 30)}


def as_read(rng, label):
    """A tile's pose and looks. The more it is slanted, the worse both are."""
    pose, slant = label.pose, abs(label.pose.slant)
    flat, share = upright(pose.centre, pose.across / pose.width * pose.longer), rng.uniform(0, 0.2)
    pose = Pose(*(a + (b - a) * share for a, b in zip(pose, flat, strict=True)))
    error = partial(scatter, rng, 0.02 * (1 + 4 * slant))
    turn, looks = 1 + error(), np.full(KINDS, 1e-5)
    looks[[label.tile, *rng.sample(range(KINDS), 3 * (rng.random() < 2 * (slant - 0.2)))]] = 1
    return pose.outer(Pose(error(), turn + 0.6 * error(), 1j * turn + error())), looks / looks.sum()


def case(fonts, number):
    """The traits of each candidate for the rack, with none as the first, and which are best."""
    rng, kind = Random(number), SCENES[number % len(SCENES)]
    width, size = (
        640 / rng.uniform(*TILES_ACROSS.get(kind, (12, 28))),
        (640, rng.choice((400, 480))),
    )
    scene = draw_scene(f"traits {number}", kind, fonts, size, width)
    labels = [
        label
        for label in scene.labels
        if label.tile is not None and label.shown > 0.7 and label.pose.size > 8
        if rng.random() > 0.02 + max(0, 2 * (abs(label.pose.slant) - 0.25))
    ]
    if not labels:
        return None
    poses, looks = zip(*(as_read(rng, label) for label in labels), strict=True)
    pyramid, rows = Pyramid(Image.open(io.BytesIO(scene.jpeg))), find_rows(poses)
    strips = [
        strip_of(pyramid, [poses[i] for i in row], np.array(looks)[row], poses) for row in rows
    ]
    asked_for = kind in ("rack", "both") or number % 3 == 0
    groups, traits = zip((frozenset(), {}), *candidates(strips, size, asked_for), strict=True)
    on_rack = [[labels[index].zone == "rack" for index in row] for row in rows]
    errors = np.array(
        [sum(on != (n in group) for n, row in enumerate(on_rack) for on in row) for group in groups]
    )
    if asked_for and kind != "both" and len({on for row in on_rack for on in row}) == 1:
        errors[[len(group) in (0, len(rows)) for group in groups]] = 0  # either keeps every tile
    return np.array(
        [[one.get(name, 0) for name in WEIGHTS] for one in traits]
    ), errors == errors.min()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=700)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    options = parser.parse_args()
    work = partial(case, find_fonts(HELD_OUT, options.fonts))
    cases = list(filter(None, distribute(work, range(options.scenes))))
    start = np.array([*WEIGHTS.values()])
    spread = (abs(start) + 1) / 2

    def loss(weights):
        total, slope = (((weights - start) / spread) ** 2).sum() / 2, (weights - start) / spread**2
        for traits, best in cases:
            scores = traits @ weights
            total += logsumexp(scores) - logsumexp(scores[best])
            slope += softmax(scores) @ traits - softmax(scores[best]) @ traits[best]
        return total, slope

    weights = minimize(loss, start, jac=True).x
    right = sum(best[(traits @ weights).argmax()] for traits, best in cases)
    print(f"The best candidate wins in {right} of these {len(cases)} scenes.")
    print(dict(zip(WEIGHTS, weights.round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
