"""Which tiles lie side by side."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, combinations, pairwise
from statistics import median

import numpy as np

from kibitz.rummikub.vision.poses import BOTTOM, TOP, Pose

# In tile widths.
PARTING_GAP = 0.42  # as likely to part two rows as to lie within one
LOOSER = 0.2  # than the usual gap of a photo, for a gap to part rows
WIDEST_GAP = 1.1
MOST_OUT_OF_LINE = 0.55
MOST_ASKEW = math.radians(35)
SURENESS = 14  # the log-odds that a gap parts rows, for each width past PARTING_GAP
TOUCHING = 3.8  # the log-odds against it, at most: melds do get pushed together

Cost = Callable[[list[int]], float]


def find_rows(poses: Sequence[Pose], cost: Cost | None = None) -> list[list[int]]:
    """Rows from the top of the picture down, each from left to right as its tiles stand.

    On a table, a row's `cost`, in log-odds against it, settles the gaps that could be read either
    way. Some people lay all their tiles loosely there, and it then takes more to part two rows.
    """
    lines = find_lines(poses)
    gaps = [[gap(poses[a], poses[b]) for a, b in pairwise(line)] for line in lines]
    parting = PARTING_GAP
    if cost and any(gaps):
        parting = max(parting, median(chain(*gaps)) + LOOSER)
    rows = [
        row
        for line, widths in zip(lines, gaps, strict=True)
        for row in _parted(line, [_cut(width, parting) for width in widths], cost or (lambda _: 0))
    ]
    return _reading_order([_left_to_right(row, poses) for row in rows], poses)


def gap(a: Pose, b: Pose) -> float:
    """The space between two tiles, and more if they are out of line; infinite if not beside."""
    if abs(a.centre - b.centre) > 3 * max(a.width, b.width):
        return math.inf
    there, turn, _ = seen = a.inner(b)
    back = b.locate(a.centre)
    along = (abs(there.real) + abs(back.real)) / 2
    if turn.real > 0:
        out_of_line = abs(there.imag - back.imag) / 2
    else:  # one is upside down, so its numeral lies towards the other's foot
        shift = (there.imag + back.imag) / 2
        out_of_line = max(0, -shift, shift - (TOP + BOTTOM) - 0.1)
    askew = math.atan2(abs(turn.imag), abs(turn.real))
    if along < 0.6 or out_of_line > MOST_OUT_OF_LINE or askew > MOST_ASKEW:
        return math.inf
    crooked = max(out_of_line / 4, out_of_line - 0.15) + max(0, askew - 0.2)
    return along - 1 + 6 * _unlikeness(seen) + crooked


def _unlikeness(seen: Pose) -> float:
    """A tile on the table may seem to be beside one on a rack, but it has another size or slant.

    The one is given as it is `seen` from the other.
    """
    return max(0, abs(math.log(seen.size)) - 0.2) + max(0, abs(seen.slant) - 0.2)


def steadied(poses: Sequence[Pose]) -> list[Pose]:
    """Each pose with the size and the slant of those beside it, whose errors mostly cancel."""
    steady = list(poses)
    for line in find_lines(poses):
        for place, index in enumerate(line):
            own = poses[index]
            near = (own.inner(poses[other]) for other in line[max(0, place - 2) : place + 3])
            if len(seen := [pose for pose in near if not _unlikeness(pose)]) > 2:
                ways = np.sign([pose.across.real for pose in seen])
                _, across, down = (ways @ np.array(seen) / len(seen)).tolist()
                steady[index] = own.outer(Pose(0, across, down))
    return steady


def find_lines(poses: Sequence[Pose]) -> list[list[int]]:
    """Chains of tiles that might be rows. The closest pairs join first, one to a side."""
    gaps = [(gap(poses[a], poses[b]), a, b) for a, b in combinations(range(len(poses)), 2)]
    lines = {index: [index] for index in range(len(poses))}
    taken: set[tuple[int, bool]] = set()
    for _, a, b in sorted(pair for pair in gaps if pair[0] < WIDEST_GAP):
        sides = {(i, poses[i].locate(poses[j].centre).real > 0) for i, j in ((a, b), (b, a))}
        if lines[a] is not lines[b] and not sides & taken:
            taken |= sides
            joined = lines[a][:: 1 if lines[a][-1] == a else -1]
            joined += lines[b][:: 1 if lines[b][0] == b else -1]
            lines.update(dict.fromkeys(joined, joined))
    return [line for index, line in lines.items() if line[0] == index]


def _cut(width: float, parting: float) -> float:
    """The log-odds against a gap parting two rows. Even of slight gaps, the wider is likelier."""
    return min(TOUCHING - 3 * width, (parting - width) * SURENESS)


def _parted(line: list[int], between: list[float], cost: Cost) -> list[list[int]]:
    """The likeliest way to cut a line into rows, given the cost of a cut `between` each two."""
    cuts = [0, *between]
    best: list[tuple[float, list[list[int]]]] = [(0, [])]
    for end in range(1, len(line) + 1):
        ways = (
            (so_far + cuts[start] + cost(line[start:end]), [*rows, line[start:end]])
            for start, (so_far, rows) in enumerate(best)
        )
        best.append(min(ways))
    return best[-1][1]


def _left_to_right(row: list[int], poses: Sequence[Pose]) -> list[int]:
    span = poses[row[-1]].centre - poses[row[0]].centre
    votes = sum(math.copysign(1, (span / poses[index].across).real) for index in row)
    return row if (votes or span.real) >= 0 else row[::-1]


def _reading_order(rows: list[list[int]], poses: Sequence[Pose]) -> list[list[int]]:
    def middle(row: list[int]) -> complex:
        return (poses[row[0]].centre + poses[row[-1]].centre) / 2

    keyed, band = [], -math.inf
    for row in sorted(rows, key=lambda row: middle(row).imag):
        if middle(row).imag > band + 0.6 * abs(poses[row[0]].down):
            band = middle(row).imag
        keyed.append((band, middle(row).real, row))
    return [row for _, _, row in sorted(keyed)]
