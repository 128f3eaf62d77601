"""Colours as they are measured in a picture, and which ink each tile has, beside the others.

A hue is the proportions of red, green and blue that an ink takes out of its tile's own white. The
light's tint cancels in that, and blur and glare, which only mix some white in, leave it alone.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.rummikub.vision.decoding import Chances, normalised
from kibitz.rummikub.vision.networks import crops_at
from kibitz.rummikub.vision.poses import Pose, Pyramid, pairs

BLACK, BLUE, ORANGE, RED = range(4)
TRUST = 0.7  # the power of the classifier's chances, which are too sure in a strange light
SAME_INK = 0.1  # about how far apart the hues of one ink are in one photo
TWINS = 0.07  # and how far apart they are if the tiles are lit alike too
BY_ITSELF = 0.7  # the weight of the classifier's own chances, for a tile with no such twin
TWO_INKS = 0.4  # hues so far apart are hardly of one
USUAL_HUES = np.array(
    [[0.58, 0.58, 0.58], [0.83, 0.5, 0.25], [0.03, 0.5, 0.86], [0.15, 0.72, 0.68]]
)
USUAL_SPREAD = 0.25  # and how far those of all editions are from the usual


class Pair(NamedTuple):
    """Two inks that overlap over editions and lights. A ratio within the hue tells them apart."""

    colours: list[int]  # the one with the lower ratio first
    channels: tuple[int, int]  # of the ratio
    usual: tuple[tuple[float, float], ...]  # for each ink, the ratio's mean and spread over photos
    say: float  # the weight of the ratio, beside that of the classifier


PAIRS = (
    Pair([ORANGE, RED], (1, 2), ((0.55, 0.15), (1.02, 0.085)), say=1),
    Pair([BLUE, BLACK], (2, 0), ((0.42, 0.19), (1.0, 0.085)), say=0.35),
)
BOTH_INKS = 0.7  # the least that it is, if the photo plainly has both
LEAST_APART = 0.15  # the ratios of one edition's two inks
NOISES = np.array([[0.025], [0.05], [0.09], [0.15]])  # of a ratio, from a clear photo to a poor one


def colours_at(pyramid: Pyramid, pose: Pose, points: Sequence[complex]) -> Chances:
    """Red, green and blue at some points of a tile, each averaged over about a tenth of it."""
    halvings = int(pose.size / 12).bit_length()
    level, spots = pyramid.level(halvings), pairs([pose.at(at) / 2**halvings for at in points])
    inside = [
        (int(x), int(y)) if 0 <= x < level.width and 0 <= y < level.height else None
        for x, y in spots
    ]
    colours: Chances = (
        np.array([level.getpixel(spot) if spot else (0, 0, 0) for spot in inside], float) + 8
    )
    return colours


def white_of(pyramid: Pyramid, pose: Pose) -> Chances:
    """The mean of the palest parts of a tile, but for any glints."""
    crop = np.asarray(pyramid.crop(pose, 0.9, 24), float).reshape(-1, 3)
    white: Chances = (
        crop[np.argsort(crop.min(axis=1) + crop.mean(axis=1))[-130:-30]].mean(axis=0) + 8
    )
    return white


def hues_of(pyramid: Pyramid, poses: Sequence[Pose]) -> Chances:
    crops = crops_at(pyramid, poses, 0.8, 24)
    pixels = crops.reshape(len(poses), -1, 3) + 2.0
    palest = np.argsort(pixels.min(axis=2) / 2 + pixels.mean(axis=2), axis=1)[:, -200:-30]
    white = np.take_along_axis(pixels, palest[..., None], axis=1).mean(axis=1, keepdims=True)
    numerals = crops[:, 3:-3, 2:-2].reshape(len(poses), -1, 3)
    taken = np.clip(1 - (numerals + 2.0) / white, 0.01, 1)
    taken[numerals.max(axis=2) == 0] = 0.01  # what is past the photo's edge comes out black
    inks = (taken * taken.max(axis=2, keepdims=True) ** 4).sum(axis=1)
    hues: Chances = inks / np.linalg.norm(inks, axis=1, keepdims=True)
    return hues


def inks_among(hues: Chances, alone: Chances, numbered: Chances) -> Chances:
    """The chances of each tile's colour, from those that it has `alone` and from the others' hues.

    `numbered` is the chance that each is a tile and no joker, whose ink says nothing.
    """
    others = _likeness(hues, hues, SAME_INK) * numbered
    np.fill_diagonal(others, 0)
    usual = _likeness(hues, USUAL_HUES, USUAL_SPREAD)
    fits = (others @ alone + usual) / (numbered @ alone - numbered[:, None] * alone + 1)
    inks = normalised(alone**TRUST * fits)
    for pair in PAIRS:
        either, (low, high) = inks[:, pair.colours].sum(axis=1), inks[:, pair.colours].T
        higher = _is_higher(pair, hues, np.log(high / low), either * numbered)
        # The ratio says more when the photo has several tiles of each ink to compare.
        fewer = min(higher @ (either * numbered), (1 - higher) @ (either * numbered))
        say = max(pair.say, BOTH_INKS * (fewer > 2.5))
        higher = say * higher + (1 - say) * high / either
        inks[:, pair.colours] = np.stack([either * (1 - higher), either * higher], axis=1)
    # The others say little of a tile whose hue is like none of theirs, as under a glare.
    twins = (_likeness(hues, hues, TWINS) * TWINS**2 - np.eye(len(hues))) @ numbered
    inks += (BY_ITSELF / (1 + twins**2))[:, None] * (alone - inks)
    return inks + 0.3 * _second_ink(hues, inks, numbered)[:, None] * (0.25 - inks)


def _second_ink(hues: Chances, inks: Chances, numbered: Chances) -> NDArray[np.bool_]:
    """The tiles that share their colour's name with several of quite another, more usual hue.

    That is so when a set has green beside blue, or when a lamp makes many blacks brown.
    """
    names, apart = inks.argmax(axis=1), np.linalg.norm(hues[:, None] - hues, axis=2)
    oddness = np.linalg.norm(hues - USUAL_HUES[names], axis=1)
    rivals = (names[:, None] == names) & (apart > TWO_INKS) & (oddness < oddness[:, None])
    second: NDArray[np.bool_] = rivals @ numbered > 2.5
    return second


def _likeness(hues: Chances, others: Chances, spread: float) -> Chances:
    """A density with long tails, since glare can put a tile's hue far from that of its ink."""
    distances = ((hues[:, None] - others) ** 2).sum(axis=2) / spread**2
    likeness: Chances = (1 + distances) ** -2.5 / spread**2
    return likeness


def _is_higher(pair: Pair, hues: Chances, log_odds: Chances, counted: Chances) -> Chances:
    """The chance that each tile has the second ink of a pair: of two warm inks, the redder is red.

    Every two inks that the photo might have are weighed by how well they explain its tiles. If
    those all have one ink that could be either, both stay likely.
    """
    ratios, grid = hues[:, pair.channels[0]] / hues[:, pair.channels[1]], np.arange(0, 1.4, 0.03)
    means = np.array([two for two in product(grid, grid) if two[1] - two[0] > LEAST_APART]).T
    errors = (ratios - means[..., None, None]) / NOISES
    # The classifier errs alike on all the tiles of one ink, so together they count for few.
    lean = np.exp(np.clip(log_odds, -8, 8) * max(0.15, 1 / (1 + counted.sum())))
    if_low, if_high = (1 + errors**2 / 5) ** -3 / NOISES / (1 + lean)
    if_high *= lean
    evidence = np.log(if_low + if_high) @ counted
    for ink, (mean, spread) in zip(means, pair.usual, strict=True):
        evidence -= ((ink[:, None] - mean) / spread) ** 2 / 2
    weights = np.exp(evidence - evidence.max())
    higher: Chances = np.tensordot(weights / weights.sum(), if_high / (if_low + if_high), 2)
    return np.clip(higher, 1e-4, 1 - 1e-4)
