"""What a photo's other tiles say of each one: which way up it is, and which ink it has."""

from collections.abc import Sequence

import numpy as np

from kibitz.rummikub.rules.tiles import RANKS
from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.networks import CROP_PIXELS, crops_at, whitened
from kibitz.rummikub.vision.poses import Pyramid

NEAR = 3.5  # tile widths
SAME_WAY_UP = 2.0  # the most log-odds that a tile stands as those around it do
SAME_INK = 0.07  # how far apart two tiles' hues are, if they have one ink
STRANGE_INK = 0.15  # the votes that every colour starts with


def stood_alike(detections: Sequence[Detection]) -> list[Detection]:
    """Tiles mostly stand as their neighbours do. That tells 6 from 9 when a rack hides the foot."""
    centres = np.array([seen.pose.centre for seen in detections])
    across = np.array([seen.pose.across for seen in detections])
    upright = np.array([seen.upright for seen in detections])
    alike = np.cos(np.angle(across / across[:, None]))
    near = (np.abs((centres - centres[:, None]) / across[:, None]) < NEAR) & (np.abs(alike) > 0.95)
    np.fill_diagonal(near, False)
    votes = (near * alike) @ (2 * upright - 1)
    odds = upright * np.exp(SAME_WAY_UP * votes / (near.sum(axis=1) + 1))
    return [
        seen._replace(upright=chance)
        if chance >= 0.5
        else seen._replace(pose=seen.pose.turned(-1), upright=1 - chance, ranks=seen.ranks[::-1])
        for seen, chance in zip(detections, (odds / (odds + 1 - upright)).tolist(), strict=True)
    ]


def inked_alike(pyramid: Pyramid, detections: Sequence[Detection]) -> Chances:
    """The chances of the colours. Editions' reds and oranges overlap, but one photo's do not."""
    colours = np.array([seen.colours for seen in detections], float)
    hues = _hues(pyramid, detections)
    alike = np.exp(-((hues - hues[:, None]) ** 2).sum(axis=2) / (2 * SAME_INK**2))
    alike *= [seen.presence * (1 - seen.ranks[0, RANKS]) for seen in detections]  # but not jokers
    np.fill_diagonal(alike, 0)
    return normalised(colours * (alike @ colours + STRANGE_INK))


def _hues(pyramid: Pyramid, detections: Sequence[Detection]) -> Chances:
    """The proportions of red, green and blue that each ink takes out, which glare leaves alone."""
    edge = CROP_PIXELS // 3
    crops = whitened(crops_at(pyramid, [seen.pose for seen in detections]))
    taken = np.clip(1 - crops[:, edge:-edge, edge:-edge].reshape(len(crops), -1, 3), 0.01, 1)
    inks = (taken * taken.max(axis=2, keepdims=True) ** 4).sum(axis=1, dtype=float)
    hues: Chances = inks / np.linalg.norm(inks, axis=1, keepdims=True)
    return hues
