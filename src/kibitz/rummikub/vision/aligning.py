"""The ways in which a photo may lie over those before it, judged by where its tiles then fall.

Both sides are first seen from above, in tile widths, so that they differ by little more than a
turn and a shift. Any tile that both have suggests those, and its neighbours then refine them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.rummikub.vision.planes import Homography
from kibitz.rummikub.vision.poses import Pose, upright

Points = NDArray[np.complex128]

# In tile widths: how far a tile may be from where it is expected, and how much further for each
# width between it and the nearest tile that is already matched.
NEAR, DRIFT = 0.42, 0.07
# How firmly a fit is held to no stretch and to no tilt, beside one tile's pull on it.
STRETCH_RIDGE, TILT_RIDGE = 1.5, 150.0
FIRM = 6  # so many sure pairs fix a fit without the doubtful ones
MOST_SEEDS = 150  # the pairs of like tiles that are tried, the rarest first
# Evidence, in log-odds. Tiles of one meld say less than the first, since melds are often alike.
ANY_OVERLAP = -2.5
SAME_TILE, SAME_ROW, MOST_FOR_A_ROW = 1.0, 2.0, 6.0
ABSENT, ANOTHER_TILE, MOST_AGAINST_A_ROW = -1.8, -3.0, -5.0


class Spot(NamedTuple):
    pose: Pose
    name: str | None  # None for a place that could not be read
    sure: bool
    row: tuple[int, int]  # a photo, and a row in it


class Layer(NamedTuple):
    """Tiles on a plane, and the pictures in which that plane was seen."""

    spots: Sequence[Spot]
    frames: Sequence[Homography]  # each from the plane to a picture, as a square from 0 to 1

    def shows(self, pose: Pose) -> bool:
        """Whether some picture would have shown a tile that lay so."""
        ends = [pose.at(end) for end in (0.45, -0.45, 0.35j, -0.35j)]
        return any(
            all(frame.depth(end) > 0 and _in_square(frame(end)) for end in ends)
            for frame in self.frames
        )


class Alignment(NamedTuple):
    evidence: float  # the log-odds for it, against the photos having no tile in common
    pairs: tuple[tuple[int, int], ...]  # the tiles that are one: an old index and a new
    onto: Homography  # from the new layer to the old


def alignments(old: Layer, new: Layer) -> list[Alignment]:
    """Best first."""
    same = np.array([[bool(a.name) and a.name == b.name for b in new.spots] for a in old.spots])
    found: dict[tuple[tuple[int, int], ...], Alignment] = {}
    tried: set[tuple[int, int]] = set()
    copies = same.sum(axis=0) * same.sum(axis=1)[:, None]
    for a, b in sorted(np.argwhere(same).tolist(), key=lambda pair: copies[*pair])[:MOST_SEEDS]:
        if (a, b) not in tried:
            alignment = _judged(old, new, *_pruned(old, new, _grown(old, new, same, (a, b))))
            found[alignment.pairs] = alignment
            if len(alignment.pairs) > 4:  # any other of its tiles would lead to it again
                tried.update(alignment.pairs)
    return sorted(found.values(), key=lambda alignment: -alignment.evidence)


def _grown(
    old: Layer, new: Layer, same: NDArray[np.bool_], seed: tuple[int, int]
) -> list[tuple[int, int]]:
    there, here = _centres(old), _centres(new)
    pairs = [seed]
    while True:
        onto = _fitted([(old.spots[a].pose, new.spots[b].pose) for a, b in pairs])
        moved = np.array([onto(centre) for centre in here.tolist()])
        reach = np.abs(there[:, None] - there[[a for a, _ in pairs]]).min(axis=1)
        errors = np.abs(there[:, None] - moved) / (NEAR + 2 * DRIFT * reach[:, None])
        errors[~same] = np.inf
        errors[[a for a, _ in pairs]] = errors[:, [b for _, b in pairs]] = np.inf
        if not (more := _closest(errors)):
            return pairs
        nearest = min(reach[a] for a, _ in more)  # those further off wait for a better fit
        pairs += [(a, b) for a, b in more if reach[a] < 2 * nearest + 2]


def _pruned(
    old: Layer, new: Layer, pairs: list[tuple[int, int]]
) -> tuple[list[tuple[int, int]], Homography]:
    """A doubtful name may be a neighbour's, so its pair stays only if the others bear it out."""
    poses = {(a, b): (old.spots[a].pose, new.spots[b].pose) for a, b in pairs}
    sure = [(a, b) for a, b in pairs if old.spots[a].sure and new.spots[b].sure]
    if len(sure) >= FIRM:
        onto = _fitted([poses[pair] for pair in sure])
        gaps = {
            pair: abs(there.centre - onto(here.centre)) for pair, (there, here) in poses.items()
        }
        pairs = [pair for pair in pairs if pair in sure or gaps[pair] < 1.5 * NEAR]
    return pairs, _fitted([poses[pair] for pair in pairs])


def _fitted(matches: Sequence[tuple[Pose, Pose]]) -> Homography:
    """A turn, a shift and a zoom, and then as little stretch and tilt as will fit the tiles."""
    points = np.array(
        [[pose.at(step) for step in (0, 0.4, -0.4) for pose in pair] for pair in matches]
    )
    there, here = points[:, ::2].ravel(), points[:, 1::2].ravel()
    to, origin = complex(there.mean()), complex(here.mean())
    there, here = there - to, here - origin
    turn = complex(np.vdot(here, there) / np.vdot(here, here))
    z = here * turn
    terms = np.stack(
        [z**0, 1j * z**0, z.real, z.imag, 1j * z.real, 1j * z.imag, -z * z.real, -z * z.imag],
        axis=1,
    )
    ridge = np.diag([0, 0, *[STRETCH_RIDGE] * 4, *[TILT_RIDGE] * 2])
    x, y, a, b, c, d, g, h = np.linalg.solve(
        (terms.conj().T @ terms).real + ridge, (terms.conj().T @ (there - z)).real
    )
    bent = Homography([[1 + a, b, x], [c, 1 + d, y], [g, h, 1]])
    return Homography.of(upright(to, 1)) @ bent @ Homography.of(upright(-origin * turn, turn))


def _judged(old: Layer, new: Layer, pairs: list[tuple[int, int]], onto: Homography) -> Alignment:
    """Tiles that fall on each other are one tile, even if one of the two was misread."""
    rows = Counter(new.spots[b].row for _, b in pairs)
    evidence = ANY_OVERLAP + sum(
        min(MOST_FOR_A_ROW, SAME_ROW + SAME_TILE * n) for n in rows.values()
    )
    moved = [onto.pose(spot.pose) for spot in new.spots]
    # The middles of the tiles, which stay where they are if one is read upside down.
    there, here = (
        np.array([pose.at(0.19j) for pose in poses])
        for poses in ([spot.pose for spot in old.spots], moved)
    )
    errors = np.abs(there[:, None] - here) / 0.6
    errors[[a for a, _ in pairs]] = errors[:, [b for _, b in pairs]] = np.inf
    against: defaultdict[tuple[int, int], float] = defaultdict(float)
    for a, b in (overlaid := _closest(errors)):
        if old.spots[a].sure and new.spots[b].sure and old.spots[a].name != new.spots[b].name:
            against[new.spots[b].row] += ANOTHER_TILE
    pairs = sorted(pairs + overlaid)
    back = onto.inverse()
    for side, (layer, other, over) in enumerate([(old, new, back), (new, old, onto)]):
        matched = {pair[side] for pair in pairs}
        centres = _centres(layer)
        for index, spot in enumerate(layer.spots):
            if index not in matched and spot.sure:
                # The further a tile is from those matched, the less sure it is where it falls.
                reach = np.abs(centres[[*matched]] - centres[index]).min()
                if other.shows(over.pose(spot.pose).turned(1 + 4 * DRIFT * reach)):
                    against[spot.row] += ABSENT
    evidence += sum(max(MOST_AGAINST_A_ROW, weight) for weight in against.values())
    return Alignment(evidence, tuple(pairs), onto)


def _closest(errors: NDArray[np.float64]) -> list[tuple[int, int]]:
    """The rows and columns that are each other's best, with an error under 1."""
    columns, rows = errors.argmin(axis=1).tolist(), errors.argmin(axis=0).tolist()
    return [(a, b) for a, b in enumerate(columns) if rows[b] == a and errors[a, b] < 1]


def _centres(layer: Layer) -> Points:
    return np.array([spot.pose.centre for spot in layer.spots])


def _in_square(point: complex) -> bool:
    return 0 < point.real < 1 and 0 < point.imag < 1
