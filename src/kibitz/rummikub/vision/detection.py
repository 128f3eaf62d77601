"""Every tile in a picture, and what it looks like by itself."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from kibitz.rummikub.vision.networks import NO_TILE, TYPICAL_WIDTH, Floats, Networks
from kibitz.rummikub.vision.planes import Homography, from_above, warped
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright

WORTH_A_LOOK = 0.15  # the detector's chance of a numeral
MOST_LOOKS = 400
SMALLEST_LEVEL = 40  # pixels
BEYOND = 9  # tile widths past the tiles first found, that are searched from above
MOST_WARPED = 1_500_000  # pixels
NARROWEST = 6  # pixels to a tile
# Slightly different views, whose mean is steadier than any one.
VIEWS = upright(0, 1), upright(0.03j, 0.9 + 0.04j), upright(-0.03j, 1.1 - 0.04j)


class Proposal(NamedTuple):
    chance: float
    pose: Pose


class Detection(NamedTuple):
    pose: Pose
    odds: float  # that it is a tile
    upright: float  # the chance that `pose` has it the right way up
    ranks: Floats  # their chances if it has, and in a second row if it has not
    colours: Floats

    @property
    def presence(self) -> float:
        return self.odds / (1 + self.odds)


def propose(pyramid: Pyramid, networks: Networks) -> list[Proposal]:
    """The detector's proposals at every size, likeliest first."""
    proposals, halvings = [], 0
    while min((level := pyramid.level(halvings)).size) >= SMALLEST_LEVEL:
        for chance, pose in networks.detect(np.asarray(level), WORTH_A_LOOK):
            proposals.append(Proposal(chance, Pose(*(part * 2**halvings for part in pose))))
        halvings += 1
    proposals.sort(key=lambda proposal: -proposal.chance)
    return _distinct(proposals[: 20 * MOST_LOOKS])[:MOST_LOOKS]


def propose_stretched(pyramid: Pyramid, networks: Networks) -> list[Proposal]:
    """The proposals once the picture is made taller, as one taken from very low needs."""
    whole = pyramid.level(0)
    size = max(1, round(whole.width / 1.4)), whole.height * 2
    back = Pose(0, whole.width / size[0], 0.5j)
    stretched = Pyramid(whole.resize(size, Image.Resampling.BILINEAR))
    return [Proposal(chance, back.outer(pose)) for chance, pose in propose(stretched, networks)]


def propose_from_above(
    pyramid: Pyramid, networks: Networks, tiles: Sequence[Pose]
) -> list[Proposal]:
    """The proposals on the plane of some tiles, once the picture is warped to look straight at it.

    Tiles that were far away and squashed are then as large and as square as the others.
    """
    above = from_above(tiles)
    centres = np.array([above(tile.centre) for tile in tiles])
    low = complex(centres.real.min(), centres.imag.min()) - BEYOND * (1 + 1j)
    span = complex(np.ptp(centres.real), np.ptp(centres.imag)) + 2 * BEYOND * (1 + 1j)
    pixels = min(TYPICAL_WIDTH, math.sqrt(MOST_WARPED / (span.real * span.imag)))
    source = above.inverse() @ Homography.of(upright(low, 1 / pixels))
    halvings = int(min(tile.size for tile in tiles) / pixels / 1.3).bit_length()
    shrunk = Homography.of(upright(0, 0.5**halvings)) @ source
    size = round(span.real * pixels), round(span.imag * pixels)
    found = networks.detect(np.asarray(warped(pyramid.level(halvings), shrunk, size)), WORTH_A_LOOK)
    found.sort(key=lambda pair: -pair[0])
    proposals = _distinct([Proposal(*pair) for pair in found[: 20 * MOST_LOOKS]])[:MOST_LOOKS]
    return [
        Proposal(chance, source.pose(pose))
        for chance, pose in proposals
        if source.depth(pose.centre) > 0
    ]


def classify(
    pyramid: Pyramid, networks: Networks, proposals: Sequence[Proposal]
) -> list[Detection]:
    """What the classifier makes of each proposal, but for those that plainly hold no tile."""
    return read(pyramid, networks, proposals and _set_upright(pyramid, networks, proposals))


def read(pyramid: Pyramid, networks: Networks, proposals: Sequence[Proposal]) -> list[Detection]:
    """The same, for proposals whose poses are about right."""
    if not proposals:
        return []
    poses = [proposal.pose for proposal in proposals]
    views = [networks.classify(pyramid, [pose.outer(view) for pose in poses]) for view in VIEWS]
    turned = networks.classify(pyramid, [pose.turned(-1) for pose in poses])
    orientations = np.mean([view.orientations for view in views], axis=0)
    ranks = np.mean([view.ranks for view in views], axis=0)
    colours = np.mean([view.colours for view in views], axis=0)
    right = np.sqrt(orientations[:, 0] * turned.orientations[:, 2])
    wrong = np.sqrt(orientations[:, 2] * turned.orientations[:, 0])
    # A real tile may be either of two ranks; what looks a little like many is something else.
    named = (1 - orientations[:, NO_TILE]) * np.sort(ranks)[:, -2:].sum(axis=1)
    return [
        Detection(
            pose=Pose(*np.mean([view.poses[index] for view in views], axis=0).tolist()),
            odds=_odds(float(named[index])) * _odds(proposal.chance),
            upright=float(right[index] / (right[index] + wrong[index])),
            ranks=np.stack([ranks[index], turned.ranks[index]]),
            colours=colours[index],
        )
        for index, proposal in enumerate(proposals)
    ]


def _distinct(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Those that do not lie on an earlier one of about their size."""
    centres = np.array([proposal.pose.centre for proposal in proposals])
    widths = np.array([proposal.pose.width for proposal in proposals])
    free, kept = np.ones(len(proposals), bool), []
    for index, proposal in enumerate(proposals):
        if free[index]:
            kept.append(proposal)
            on_it = np.abs(centres - centres[index]) < 0.45 * widths[index]
            free &= ~(on_it & (np.abs(np.log(widths / widths[index])) < 0.35))
    return kept


def _set_upright(
    pyramid: Pyramid, networks: Networks, proposals: Sequence[Proposal]
) -> list[Proposal]:
    ahead = networks.classify(pyramid, [proposal.pose for proposal in proposals]).orientations
    behind = networks.classify(
        pyramid, [proposal.pose.turned(-1) for proposal in proposals]
    ).orientations
    turns = (ahead[:, :NO_TILE] + np.roll(behind[:, :NO_TILE], 2, axis=1)).argmax(axis=1).tolist()
    turned = [
        proposal.pose.turned(1j**turn) for proposal, turn in zip(proposals, turns, strict=True)
    ]
    empty = np.minimum(ahead[:, NO_TILE], behind[:, NO_TILE]) > 0.95
    return [
        Proposal(proposals[index].chance, pose)
        for index, pose in enumerate(networks.classify(pyramid, turned).poses)
        if not empty[index] and pose.width >= NARROWEST
    ]


def _odds(chance: float) -> float:
    return chance / (1.002 - chance)  # neither network is ever quite sure
