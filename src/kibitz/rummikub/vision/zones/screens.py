"""The rack in an app's screenshot: the last lines of tiles, or seldom the first."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from kibitz.rummikub.vision.zones.strips import Strip, count, ground_contrast, mean

ANY_RACK = -8.0
ASKED_FOR = 5.5
ON_TOP = -3.0  # few apps put the rack over the table
MOST_TIERS = 3
ONE_WHITE = 0.011  # how little the logarithms of the tiles' whites differ on a screen


def is_screen(strips: Sequence[Strip]) -> bool:
    """On a screen all rows are level, square and of one white, as no hand and no lamp make them."""
    usual = _usual_size(strips)
    if not (rows := [row for row in strips if len(row.poses) > 1 and row.size > 0.68 * usual]):
        return False
    exact = (
        abs(cmath.phase(row.frame.across)) < 0.008 + 0.04 / len(row.poses)
        and abs(row.slant.imag) < 0.03
        and abs(row.slant.real) < 0.1
        for row in rows
    )
    whites = np.concatenate([row.whites for row in rows])
    shades = np.abs(whites - np.median(whites, axis=0)).mean(axis=1)
    return mean(exact, rows) > 0.65 and bool(np.percentile(shades, 40) < ONE_WHITE)


def buttons(strips: Sequence[Strip]) -> list[int]:
    """The strips that are unlike the rows, as an app's counters and buttons are."""
    usual = _usual_size(strips)
    longest = max(strips, key=lambda strip: len(strip.poses))

    def is_like_tiles(strip: Strip) -> bool:
        return strip.legible and strip.size > 0.85 * usual and _tint(strip, longest) < 0.06

    def is_real(strip: Strip) -> bool:
        """Three small tiles, such as 7 8 9, are a button that sorts the rack."""
        if len(strip.poses) == 3:
            return strip.legible and (strip.size > 0.68 * usual or _has_company(strip, strips))
        if len(strip.poses) > 3:
            return strip.legible or strip.size < 1.15 * usual
        twins = (other for other in strips if _matches(other, strip) and _in_line(other, strip))
        return is_like_tiles(strip) and count(twins) > 1

    real = [*filter(is_real, strips)]
    if all(strip.meld for strip in real):  # the rack may be down to its last tile
        lowest = max(map(_level, real), default=0)
        last = [
            strip for strip in strips if is_like_tiles(strip) and _level(strip) > lowest + usual
        ]
        real += sorted(
            (strip for strip in last if ground_contrast([strip], real) > 0.2),
            key=lambda strip: abs(strip.slant),
        )[:1]
    return [
        index
        for index, strip in enumerate(strips)
        if not any(strip is other or _goes_with(strip, other) for other in real)
    ]


def racks(
    strips: Sequence[Strip], buttons: frozenset[int], size: tuple[int, int], asked_for: bool
) -> Iterator[tuple[frozenset[int], float]]:
    """Each set of strips that might be the rack, with the evidence for it."""
    lines: list[list[int]] = []
    for index in sorted(set(range(len(strips))) - buttons, key=lambda i: _level(strips[i])):
        if (
            not lines
            or _level(strips[index]) - _level(strips[lines[-1][0]]) > 0.5 * strips[index].size
        ):
            lines.append([])
        lines[-1].append(index)
    for from_edge, edge in (lines[::-1], size[1]), (lines, 0):
        ordered = [[strips[index] for index in line] for line in from_edge]
        for tiers in range(1, min(MOST_TIERS, len(lines)) + 1):
            if edge or tiers < len(lines):
                evidence = _evidence(ordered[:tiers], ordered[tiers:]) + ON_TOP * (not edge)
                from_the_edge = abs(_level(ordered[tiers - 1][0]) - edge) / size[1]
                evidence += min(2.5, 14 * (0.5 - from_the_edge))
                yield frozenset(chain(*from_edge[:tiers])), evidence + ASKED_FOR * asked_for


def _evidence(tiers: list[list[Strip]], lines: list[list[Strip]]) -> float:
    """A rack's tiers are alike, and the table's first line is not like them."""
    rack, table = [*chain(*tiers)], [*chain(*lines)]
    total = ANY_RACK + 2.5 * any(not strip.meld for strip in rack)
    total -= sum(max(0, _change(a, b) - 1.5) for a, b in pairwise(tiers))
    total -= sum(min(2.5, len(strip.poses)) for strip in table if strip.legible and not strip.meld)
    if not lines:
        return total + 3.5
    change = _change(tiers[-1], lines[0]) + min(2, 8 * ground_contrast(rack, table))
    return total + change - 1 - 4 * max(0, 1.5 - change)  # an app always sets the rack apart


def _change(a: list[Strip], b: list[Strip]) -> float:
    """The evidence that two lines, one after the other, are in different parts of the screen."""
    sizes = [mean((strip.size for strip in line), line) for line in (a, b)]
    space = abs(_level(a[0]) - _level(b[0])) / max(sizes)
    return (
        min(5, max(0, 40 * abs(math.log(sizes[0] / sizes[1])) - 1.5))
        + min(3, 9 * ground_contrast(a, b))
        + min(4, max(0, 3 * (space - 1.8)))
    )


def _has_company(strip: Strip, strips: Sequence[Strip]) -> bool:
    """Whether many tiles have its size, as when an app shrinks a full table."""
    return count(other for other in strips if abs(math.log(other.size / strip.size)) < 0.06) > 9


def _goes_with(strip: Strip, real: Strip) -> bool:
    """A lone tile is like those of some row, and is in line with it or on the same ground."""
    near = abs(_level(strip) - _level(real)) < 2.2 * real.size
    beside = _in_line(strip, real) or (near and ground_contrast([strip], [real]) < 0.12)
    return beside and _matches(strip, real)


def _in_line(a: Strip, b: Strip) -> bool:
    return abs(_level(a) - _level(b)) < 0.12 * b.size


def _matches(strip: Strip, real: Strip) -> bool:
    """An app draws all its tiles of one size alike."""
    seen = real.frame.inner(strip.frame)
    return abs(seen.across - 1) < 0.16 and abs(seen.slant) < 0.08 and _tint(strip, real) < 0.12


def _tint(a: Strip, b: Strip) -> float:
    return float(np.abs(np.median(a.whites, axis=0) - np.median(b.whites, axis=0)).max())


def _usual_size(strips: Sequence[Strip]) -> float:
    """A tile counts for its area, so that small buttons count for little."""
    rows = [strip for strip in strips if len(strip.poses) > 1] or strips
    sizes = [strip.size for strip in rows for _ in strip.poses]
    return float(np.quantile(sizes, 0.4, weights=np.square(sizes), method="inverted_cdf"))


def _level(strip: Strip) -> float:
    return strip.frame.centre.imag
