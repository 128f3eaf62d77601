"""Which detections are tiles. Near tiles are one size, never overlap, and mostly lie in rows."""

import math
from collections.abc import Sequence
from itertools import product
from statistics import median

import numpy as np

from kibitz.rummikub.vision.colours import colours_at, white_of
from kibitz.rummikub.vision.detection import (
    Detection,
    Proposal,
    classify,
    propose,
    propose_from_above,
    propose_stretched,
)
from kibitz.rummikub.vision.networks import NO_TILE, Networks
from kibitz.rummikub.vision.poses import BOTTOM, Pose, Pyramid, upright
from kibitz.rummikub.vision.rows import PARTING_GAP, gap

SURE = 300  # odds
FEW = 3  # tiles that it takes to tell how the table lies
SIZE_SPREAD = 0.13  # of the logarithms of neighbours' sizes
ODD_SIZE = 1 / 3000  # the most that its size does to a detection's odds
ALONE = 1 / 25  # what it does to a detection's odds to have no sure tile beside it
NEXT_IN_ROW = 0.25  # the chance of a tile that the detector missed, beside one that it found
MOST_STEPS = 3  # along a row, past the last tile found
LOW = 0.13  # the slant from 50° above the table, under which a photo is also searched from above
SOMETHING = 0.75  # a place in a row is marked as unread if it is so likely to hold a tile
SAME_PLASTIC = 0.16  # the most that the logarithms of two tiles' red, green and blue differ
BODY = [complex(x, y) for x in (-0.3, -0.1, 0.1, 0.3) for y in (-0.3, -0.1, 0.1, 0.3, 0.5)]
ABOVE, BELOW = ([complex(x, y) for x in (-0.3, 0, 0.3)] for y in (-0.9, 1.4))


def detect_tiles(pyramid: Pyramid, networks: Networks) -> list[Detection]:
    """Everything that is more likely a tile than not."""
    detections = classify(pyramid, networks, propose(pyramid, networks))
    tiles = _filter(detections)
    if sum(tile.odds > SURE for tile in tiles) < FEW:
        detections += classify(pyramid, networks, propose_stretched(pyramid, networks))
        tiles = _filter(detections)
    low = [tile.pose for tile in tiles if abs(tile.pose.slant) > LOW and tile.odds > 10]
    if len(low) >= FEW:
        settled = [tile.pose for tile in tiles if tile.odds > SURE and tile.ranks[0].max() > 0.98]
        proposals = [
            proposal
            for proposal in propose_from_above(pyramid, networks, low)
            if not any(pose.covers(proposal.pose.centre) for pose in settled)
        ]
        detections += classify(pyramid, networks, proposals)
        tiles = _filter(detections)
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
        tiles = _filter(detections)
    return tiles


def _filter(detections: Sequence[Detection]) -> list[Detection]:
    sure = [seen.pose for seen in _uncovered([seen for seen in detections if seen.odds > SURE])]
    weighed = [seen._replace(odds=seen.odds * _belonging(seen.pose, sure)) for seen in detections]
    return _uncovered([seen for seen in weighed if seen.odds > 1])


def unread_places(
    pyramid: Pyramid, networks: Networks, tiles: Sequence[Pose], on_screen: bool
) -> list[Pose]:
    """Places beside a tile that the classifier takes for a tile, or that are of its plastic.

    On a screen only the plastic counts, since the classifier takes an app's empty slots for tiles.
    """
    bare: list[tuple[Pose, bool]] = []
    for tile, side in product(tiles, (-1.03, 1.03)):
        place, others = tile.outer(upright(side, 1)), (*tiles, *(place for place, _ in bare))
        near = [other for other in others if abs(other.centre - place.centre) < 3 * tile.longer]
        spots = [place.at(step) for step in (0, 0.3j, 0.15 * side)]
        if not any(other.covers(spot) for other in near for spot in spots):
            beside = [other for other in near if other in tiles]
            bare.append((place, _is_plastic(pyramid, place, tile, beside)))
    if not bare:
        return []
    empty = networks.classify(pyramid, [place for place, _ in bare]).orientations[:, NO_TILE]
    return [
        place
        for (place, plastic), chance in zip(bare, empty, strict=True)
        if plastic or (1 - chance > SOMETHING and not on_screen)
    ]


def _is_plastic(pyramid: Pyramid, place: Pose, tile: Pose, near: Sequence[Pose]) -> bool:
    """Whether a place has the colour of the tile beside it, and is no part of some pale surface."""
    white = white_of(pyramid, tile)

    def share(points: Sequence[complex]) -> float:
        bare = [at for at in points if not any(other.covers(place.at(at)) for other in near)]
        shades = np.log(colours_at(pyramid, place, bare).reshape(-1, 3) / white)
        return float((np.abs(shades).max(axis=1) < SAME_PLASTIC).sum() / max(len(bare), 2))

    further = [at + 1.6 * place.locate(2 * place.centre - tile.centre).real for at in BODY]
    return share(BODY) > 0.5 and max(share(ABOVE), share(BELOW), share(further)) < 0.4


def _belonging(pose: Pose, sure: Sequence[Pose]) -> float:
    """A factor for its odds, by the sure tiles near it. Print on a box or a pad is any size."""
    others = (other for other in sure if other is not pose)
    near = sorted(others, key=lambda other: abs(other.centre - pose.centre))[:7]
    if not near:
        return ALONE
    # A tile on a rack may be like only one of them, since the others are on the table.
    oddnesses = [_oddness(pose, other) for other in near]
    like_one, like_most = (
        max(ODD_SIZE, math.exp(-(odd**2) / 2)) for odd in (min(oddnesses), median(oddnesses))
    )
    in_row = any(gap(pose, other) < PARTING_GAP for other in near)
    return math.pow(like_one, 0.65) * math.pow(like_most, 0.35) * (1 if in_row else ALONE)


def _oddness(a: Pose, b: Pose) -> float:
    return abs(math.log(a.longer / b.longer)) / SIZE_SPREAD


def _uncovered(detections: Sequence[Detection]) -> list[Detection]:
    """Of two that share a spot, the likelier."""
    kept: list[Detection] = []
    for seen in sorted(detections, key=lambda seen: -seen.odds):
        if not any(_covers(other.pose, seen) for other in kept):
            kept.append(seen)
    return kept


def _covers(tile: Pose, seen: Detection) -> bool:
    """Another tile may lie over a tile's foot, but anything else there is its logo."""
    if abs(seen.pose.centre - tile.centre) > 2 * max(tile.width, seen.pose.width):
        return False
    in_front = seen.odds > 20 and seen.pose.size > 0.8 * tile.size
    on_it = tile.covers(seen.pose.centre, 0.45 if in_front else BOTTOM)
    return on_it or abs(seen.pose.locate(tile.centre)) < 0.45
