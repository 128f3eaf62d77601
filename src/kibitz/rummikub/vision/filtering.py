"""Which detections are tiles. Near tiles are one size, never overlap, and mostly lie in rows."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from kibitz.rummikub.vision.detection import (
    Detection,
    Proposal,
    classify,
    propose,
    propose_from_above,
    propose_stretched,
    read,
)
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import BOTTOM, Pose, Pyramid, upright
from kibitz.rummikub.vision.rows import PARTING_GAP, gap, steadied

SURE = 300  # odds
SETTLED = 0.98  # the chance of a rank that needs no second look
FEW = 3  # tiles that it takes to tell how the table lies
SIZE_SPREAD = 0.13  # of the logarithms of neighbours' sizes
SLANT_SPREAD = 0.12
ODD_SIZE = 1 / 3000  # the most that its size and slant do to a detection's odds
# What it does to them to have no sure tile beside it: if others as faint are, if none is, and if it
# lies on a tile's foot, where the maker puts a dot or a heart.
AMONG_FAINT, ALONE, ON_A_FOOT = 1 / 4, 1 / 25, 1 / 500
NEXT_IN_ROW = 0.25  # the chance of a tile that the detector missed, beside one that it found
MOST_STEPS = 3  # along a row, past the last tile found
LOW = 0.13  # the slant from 50° above the table, under which a photo is also searched from above


def detect_tiles(pyramid: Pyramid, networks: Networks) -> list[Detection]:
    """Everything that is more likely a tile than not."""
    detections = classify(pyramid, networks, propose(pyramid, networks))
    tiles = sift(detections)
    if sum(tile.odds > SURE for tile in tiles) < FEW:
        detections += classify(pyramid, networks, propose_stretched(pyramid, networks))
        tiles = sift(detections)
    low = [tile.pose for tile in tiles if abs(tile.pose.slant) > LOW and tile.odds > 10]
    if len(low) >= FEW:
        settled = [
            tile.pose for tile in tiles if tile.odds > SURE and tile.ranks[0].max() > SETTLED
        ]
        proposals = [
            proposal
            for proposal in propose_from_above(pyramid, networks, low)
            if not any(pose.covers(proposal.pose.centre) for pose in settled)
        ]
        detections += classify(pyramid, networks, proposals)
        tiles = sift(detections)
    looked = [tile.pose.centre for tile in tiles]
    for _ in range(MOST_STEPS):
        proposals = []
        for pose in (tile.pose.outer(upright(side, 1)) for tile in tiles for side in (-1.03, 1.03)):
            if all(abs(pose.centre - centre) > 0.55 * pose.size for centre in looked):
                proposals.append(Proposal(NEXT_IN_ROW, pose))
                looked.append(pose.centre)
        if not (more := classify(pyramid, networks, proposals)):
            break
        detections += more
        tiles = sift(detections)
    return _read_again(pyramid, networks, tiles)


def _read_again(pyramid: Pyramid, networks: Networks, tiles: list[Detection]) -> list[Detection]:
    """A row shows how its tiles lie better than any one does, so those in doubt get a new look."""
    poses = steadied([tile.pose for tile in tiles])
    tiles = [tile._replace(pose=pose) for tile, pose in zip(tiles, poses, strict=True)]
    unsure = [index for index, tile in enumerate(tiles) if tile.ranks[0].max() < SETTLED]
    again = read(pyramid, networks, [Proposal(NEXT_IN_ROW, poses[index]) for index in unsure])
    for index, seen in zip(unsure, again, strict=True):
        first = tiles[index]
        tiles[index] = first._replace(
            upright=(first.upright + seen.upright) / 2, ranks=(first.ranks + seen.ranks) / 2
        )
    return tiles


def sift(detections: Sequence[Detection]) -> list[Detection]:
    """Those that are more likely tiles than not, once each is weighed by those around it."""
    likely = _uncovered([seen for seen in detections if seen.odds > 1])
    sure, faint = ([one.pose for one in likely if (one.odds > SURE) == side] for side in (1, 0))
    growth = _growth(sure)
    weighed = [
        seen._replace(
            odds=seen.odds * _fit(seen.pose, sure, growth) * _company(seen.pose, sure, faint)
        )
        for seen in detections
        if seen.odds > 1
    ]
    return _uncovered([seen for seen in weighed if seen.odds > 1])


def _growth(tiles: Sequence[Pose]) -> complex:
    """How much wider the tiles are for each pixel to the right, and for each pixel down."""
    if len(tiles) < 2 * FEW:
        return 0
    centres, widths = np.array([(tile.centre, tile.longer) for tile in tiles]).T
    places = (centres - centres.mean()).view(float).reshape(-1, 2)
    ridge = np.eye(2) * (2 * widths.real.mean()) ** 2  # one row says nothing of what is behind it
    return complex(*np.linalg.solve(places.T @ places + ridge, places.T @ widths.real))


def _fit(pose: Pose, sure: Sequence[Pose], growth: complex) -> float:
    """A factor for its odds, by the sure tiles near it. Print on a box or a pad is any size."""
    others = (other for other in sure if other is not pose)
    if not (near := sorted(others, key=lambda other: abs(other.centre - pose.centre))[:7]):
        return 1
    # A tile on a rack may be like only one of them, since the others are on the table.
    oddnesses = [_oddness(pose, other, growth) for other in near]
    like_one, like_most = (
        max(ODD_SIZE, math.exp(-(odd**2) / 2)) for odd in (min(oddnesses), median(oddnesses))
    )
    return math.pow(like_one, 0.65) * math.pow(like_most, 0.35)


def _oddness(pose: Pose, other: Pose, growth: complex) -> float:
    """How unlike two tiles' sizes and slants are, given that the further one may seem smaller."""
    step = pose.centre - other.centre
    there = max(other.longer + (step * growth.conjugate()).real, other.longer / 4)
    size = min(abs(math.log(pose.longer / width)) for width in (other.longer, there))
    spread = SLANT_SPREAD * (1 + abs(step) / other.longer / 10)
    return math.hypot(size / SIZE_SPREAD, abs(pose.slant - other.slant) / spread)


def _company(pose: Pose, sure: Sequence[Pose], faint: Sequence[Pose]) -> float:
    """Another factor for its odds. Tiles lie side by side, and seldom on each other."""
    close = [other for other in sure if abs(other.centre - pose.centre) < 3 * other.longer]
    if any(gap(pose, other) < PARTING_GAP for other in close):
        return 1
    if any(other.covers(pose.centre) and abs(other.locate(pose.centre)) > 0.4 for other in close):
        return ON_A_FOOT
    return AMONG_FAINT if any(gap(pose, other) < PARTING_GAP for other in faint) else ALONE


def _uncovered(detections: Sequence[Detection]) -> list[Detection]:
    """Of two that share a spot, the likelier."""
    kept: list[Detection] = []
    for seen in sorted(detections, key=lambda seen: -seen.odds):
        if not any(_covers(other.pose, seen) for other in kept):
            kept.append(seen)
    return kept


def _covers(tile: Pose, seen: Detection) -> bool:
    """The next tier of a rack may lie over a tile's foot, but anything else there is its logo."""
    if abs(seen.pose.centre - tile.centre) > 2 * max(tile.width, seen.pose.width):
        return False
    plain = 20 if tile.inner(seen.pose).across.real > 0.8 else 10 * SURE  # if it is upside down
    in_front = seen.odds > plain and seen.pose.size > 0.8 * tile.size
    on_it = tile.covers(seen.pose.centre, 0.45 if in_front else BOTTOM)
    return on_it or abs(seen.pose.locate(tile.centre)) < 0.45
