"""Which detections are tiles. Tiles are all one size, never overlap, and mostly lie in rows."""

import math
from collections.abc import Sequence
from statistics import median

from kibitz.rummikub.vision.detection import Detection, Proposal, classify, propose
from kibitz.rummikub.vision.networks import Networks
from kibitz.rummikub.vision.poses import BOTTOM, Pose, Pyramid, upright
from kibitz.rummikub.vision.rows import PARTING_GAP, gap

SURE = 300  # odds
SIZE_SPREAD = 0.13  # of the logarithms of neighbours' sizes
ALONE = 1 / 25  # what it does to a detection's odds to have no sure tile beside it
NEXT_IN_ROW = 0.2  # the chance of a tile that the detector missed, beside one that it found
MOST_STEPS = 3  # along a row, past the last tile found


def detect_tiles(pyramid: Pyramid, networks: Networks) -> list[Detection]:
    """Everything that is more likely a tile than not."""
    detections = classify(pyramid, networks, propose(pyramid, networks))
    tiles = _filter(detections)
    looked = [tile.pose.centre for tile in tiles]
    for _ in range(MOST_STEPS):
        proposals = []
        for pose in (tile.pose.outer(upright(side, 1)) for tile in tiles for side in (-1.03, 1.03)):
            if all(abs(pose.centre - centre) > 0.6 * pose.width for centre in looked):
                proposals.append(Proposal(NEXT_IN_ROW, pose))
                looked.append(pose.centre)
        if not (more := classify(pyramid, networks, proposals)):
            break
        detections += more
        tiles = _filter(detections)
    return tiles


def _filter(detections: Sequence[Detection]) -> list[Detection]:
    sure = [seen.pose for seen in _uncovered(detections) if seen.odds > SURE]
    weighed = [seen._replace(odds=seen.odds * _belonging(seen.pose, sure)) for seen in detections]
    return _uncovered([seen for seen in weighed if seen.odds > 1])


def _belonging(pose: Pose, sure: Sequence[Pose]) -> float:
    """A factor for its odds, by the sure tiles near it. Print on a box or a pad is any size."""
    near = sorted(sure, key=lambda other: abs(other.centre - pose.centre))[:7]
    if not near:
        return ALONE
    oddness = math.log(_size(pose) / median(map(_size, near))) / SIZE_SPREAD
    in_row = any(gap(pose, other) < PARTING_GAP for other in near if other is not pose)
    return math.exp(-max(0, oddness**2 - 1) / 2) * (1 if in_row else ALONE)


def _size(pose: Pose) -> float:
    """A slant shortens one side or the other."""
    return max(pose.width, abs(pose.down))


def _uncovered(detections: Sequence[Detection]) -> list[Detection]:
    """Of two that share a spot, the likelier."""
    kept: list[Detection] = []
    for seen in sorted(detections, key=lambda seen: -seen.odds):
        if not any(_covers(other.pose, seen) for other in kept):
            kept.append(seen)
    return kept


def _covers(tile: Pose, seen: Detection) -> bool:
    """A rack's next tier may lie over a tile's foot, but anything else there is its logo."""
    if abs(seen.pose.centre - tile.centre) > 2 * max(tile.width, seen.pose.width):
        return False
    at = tile.locate(seen.pose.centre)
    turn = seen.pose.across / tile.across
    next_tier = seen.odds > 20 and min(abs(turn - 1), abs(turn + 1)) < 0.25
    on_it = abs(at.real) < 0.58 and -0.45 < at.imag < (0.45 if next_tier else BOTTOM)
    return on_it or abs(seen.pose.locate(tile.centre)) < 0.45
