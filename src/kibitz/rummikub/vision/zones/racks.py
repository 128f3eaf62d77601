"""The rack in a photo: up to three parallel tiers of like tiles, unlike those on the table."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from kibitz.rummikub.vision.planes import from_above
from kibitz.rummikub.vision.zones.strips import Strip, count, ground_contrast, mean

# In tile widths: how far apart two tiers are at most, the first and the last, and a tier's ends.
NEXT_TIER, DEEPEST, LONGEST = 3.8, 5.2, 14
LINKS = -1, -0.5, 0.3, 1.2, 2.5, 4.5  # how unlike two neighbours on a rack may be, tried in turn

# What each trait of a set of strips adds to the evidence that it is the rack. They are fitted to
# drawn scenes by scripts/fit_rack_traits.py.
WEIGHTS = {
    "any": -12.1,
    "asked for": 4.6,
    "tiles": 5.9,
    "no melds": 6.3,
    "illegible": -3.5,
    "sideways": -5.4,
    "upside down": -12.0,
    "low in the picture": 2.0,
    "slant": -7.6,
    "weakest link": -1.5,
    "uneven": -2.6,
    "patchy ground": -1.9,
    "odd ground": -2.0,
    "depth": -1.3,
    "crooked": -12.8,
    "everything": 7.9,
    "other plane": 1.7,
    "off the table": 8.6,
    "share of the view": 0.3,
    "other ground": 11.7,
    "in front": 3.6,
    "larger": 2.8,
    "less slant": 4.7,
    "no melds elsewhere": -1.1,
    "likeness left out": -0.4,
    "ground left out": -0.1,
}
Traits = dict[str, float]
CAUTION = 1.5  # it is worse to leave out a tile that belongs than to take one that does not


def racks(
    strips: Sequence[Strip], size: tuple[int, int], asked_for: bool, suggested: frozenset[int]
) -> Iterator[tuple[frozenset[int], float]]:
    """Each set of strips that might be the rack, with the evidence for it."""
    for group, traits in candidates(strips, size, asked_for, suggested):
        evidence = sum(WEIGHTS[name] * value for name, value in traits.items())
        if asked_for:
            yield group, evidence + CAUTION * traits["everything"]
        else:
            yield group, evidence - CAUTION * (4 - 3 * traits["no melds"])


def candidates(
    strips: Sequence[Strip],
    size: tuple[int, int],
    asked_for: bool,
    suggested: frozenset[int] = frozenset(),
) -> Iterator[tuple[frozenset[int], Traits]]:
    """The sets that chains of like strips make, and last any other that the zoner `suggested`."""
    unlike = np.array([[_unlike(a, b, max(size)) for b in strips] for a in strips])
    beside = np.array([[_beside(a, b) for b in strips] for a in strips])
    links, found = np.where(beside | beside.T, unlike, np.inf), set[frozenset[int]]()
    np.fill_diagonal(links, -np.inf)
    for most in LINKS:
        groups = {part for group in _groups(links < most) for part in _parts(group, strips)}
        if suggested and most == LINKS[-1]:
            groups.add(suggested)
        for group in sorted(groups - found, key=sorted):
            found.add(group)
            inside, outside = [*group], [i for i in range(len(strips)) if i not in group]
            rack, table = ([strips[i] for i in part] for part in (inside, outside))
            main = max(rack, key=lambda strip: len(strip.poses))
            traits = {
                "any": 1,
                "asked for": asked_for,
                "weakest link": most,
                "everything": not table,
            }
            among = unlike[inside][:, inside].clip(0)
            traits["uneven"] = mean((mean(row, rack) for row in among), rack)
            traits |= _own_traits(rack, main, size[1])
            if table:
                apart, joins = (part[outside][:, inside] for part in (unlike, links))
                traits["other plane"] = mean((mean(row, rack) for row in apart), table)
                traits |= _contrasts(rack, main, table) | _left_out(rack, table, joins.min(axis=1))
            yield group, traits


def _parts(group: frozenset[int], strips: Sequence[Strip]) -> Iterator[frozenset[int]]:
    """Each run of its tiers, since a meld just behind a rack or before it may be much like it."""
    frame = max((strips[index] for index in group), key=lambda strip: len(strip.poses)).frame
    levels = {index: frame.locate(strips[index].frame.centre).imag for index in group}
    order = sorted(group, key=lambda index: -levels[index])
    steps = (n for n, (a, b) in enumerate(pairwise(order), 1) if levels[a] - levels[b] > 0.3)
    cuts = [0, *steps, len(order)]
    for start, end in product(cuts[:2], cuts):
        if start < end and levels[order[start]] - levels[order[end - 1]] < DEEPEST:
            yield frozenset(order[start:end])


def _own_traits(rack: list[Strip], main: Strip, height: int) -> Traits:
    """A rack faces the camera, low in the picture, and holds a handful of tiles but few melds."""
    turns = [pose.across / main.frame.across for strip in rack for pose in strip.poses]
    levels = [main.frame.locate(strip.frame.centre).imag for strip in rack]
    level = mean((strip.frame.centre.imag for strip in rack), rack) / height
    lines = (abs(cmath.phase((strip.frame.across / main.frame.across) ** 2)) / 2 for strip in rack)
    return {
        "tiles": math.log(min(count(rack), 20) / 3),
        "no melds": mean((not strip.meld for strip in rack), rack),
        "illegible": mean((not strip.legible for strip in rack), rack),
        "sideways": abs(cmath.phase(main.frame.across)) > 0.7,
        "upside down": sum(turn.real < 0 for turn in turns) / len(turns),
        "low in the picture": min(0.3, level - 0.5),
        "slant": mean((strip.slant.real for strip in rack), rack),
        "patchy ground": mean((min(0.5, ground_contrast([strip], rack)) for strip in rack), rack),
        "odd ground": max(min(0.6, ground_contrast([strip], rack)) for strip in rack),
        "depth": max(0, np.ptp(levels) - 1.8),
        "crooked": mean(lines, rack),
    }


def _contrasts(rack: list[Strip], main: Strip, table: list[Strip]) -> Traits:
    """It stands before the table, nearer and less squashed."""

    def area(strips: list[Strip]) -> float:
        return sum(pose.size**2 for strip in strips for pose in strip.poses)

    return {
        "off the table": _off_the_plane(rack, table),
        "share of the view": math.log(area(rack) / (area(rack) + area(table))),
        "other ground": min(0.5, ground_contrast(rack, table)) - 0.15,
        "in front": mean((main.frame.locate(s.frame.centre).imag < 0 for s in table), table) - 0.7,
        "larger": min(0.3, mean((math.log(main.size / strip.size) for strip in table), table)),
        "less slant": min(
            0.2, mean((abs(strip.slant) for strip in table), table) - abs(main.slant)
        ),
        "no melds elsewhere": math.log1p(count(s for s in table if s.legible and not s.meld)),
    }


def _off_the_plane(rack: list[Strip], table: list[Strip]) -> float:
    """Near tiles are larger and less squashed even on the table. Are these more so than that?"""
    if count(table) < 6:
        return 0
    above = from_above([pose for strip in table for pose in strip.poses[::2]])
    seen = [above.pose(strip.frame) for strip in rack]
    return (
        min(0.5, mean((abs(math.log(pose.size)) + abs(pose.slant) for pose in seen), rack)) - 0.25
    )


def _left_out(rack: list[Strip], table: list[Strip], links: NDArray[np.float64]) -> Traits:
    """A row that could be on the rack, and is left off it, counts against it."""
    near = [strip for strip, link in zip(table, links, strict=True) if link < LINKS[-1]]
    alike = sum(max(0, 1 - ground_contrast([strip], rack) / 0.35) for strip in near)
    return {
        "likeness left out": math.sqrt(np.maximum(0, 3 - links).sum()),
        "ground left out": math.sqrt(alike),
    }


def _unlike(a: Strip, b: Strip, side: int) -> float:
    """The evidence that two rows lie on different planes, by their sizes and their slants."""
    ends = ((one, other) for one in a.poses for other in b.poses)
    one, other = min(ends, key=lambda pair: abs(pair[0].centre - pair[1].centre))
    angle = abs(one.centre - other.centre) / side  # of the view; perspective grows with it
    noise, slant = 1 + 0.6 / min(len(a.poses), len(b.poses)), min(abs(a.slant), abs(b.slant))
    sizes = math.log(one.longer / other.longer * a.size / b.size) / 2
    spreads = (
        sizes / (0.045 * noise + (0.25 + slant) * angle),
        abs(a.slant - b.slant) / (0.03 * noise + 0.2 * slant + 0.15 * angle),
    )
    return sum(min(4, spread**2 / 2 - 0.7) for spread in spreads)


def _beside(a: Strip, b: Strip) -> bool:
    """Whether the second is parallel to the first, and on its tier or the next."""
    centre, across, _ = a.frame.inner(b.frame)
    askew = 0.2 + 0.15 / min(len(a.poses), len(b.poses))
    return (
        abs(cmath.phase(across**2)) < 2 * askew
        and abs(centre.imag) < NEXT_TIER
        and abs(centre.real) < LONGEST
    )


def _groups(linked: NDArray[np.bool_]) -> set[frozenset[int]]:
    """The sets that chains of links make."""
    while ((further := linked @ linked) != linked).any():
        linked = further
    return {frozenset(np.flatnonzero(row).tolist()) for row in linked}
