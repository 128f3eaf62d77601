"""A sequence of tiles, tapped or typed one after another, split into the melds that were meant.

Each way to split it has a cost, and the cheapest is the likeliest. People give a run in order, so
one that is out of order is dear. A way that costs little more than the cheapest is a doubt.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from kibitz.rummikub.rules.rows import UNNAMED, Row, as_meld, write_row
from kibitz.rummikub.rules.tiles import RANKS

ROW = 2  # what each row costs, so that one long run is likelier than two that meet
DOWNWARDS = 1
SHUFFLED = 8
UNFINISHED = 1_000  # for each tile of a last row that more tiles can make a meld
STRAY = 100_000  # for each tile of any other row that is no meld
DOUBTFUL = 3  # how much more than the cheapest a doubt may cost

Places = frozenset[int]  # place n lies before tile n


class Answer(NamedTuple):
    """What a meld in doubt may be, and the `cuts` and `joins` that make `split` take it so."""

    text: str
    cuts: Places
    joins: Places


class Doubt(NamedTuple):
    """A meld that could end elsewhere."""

    row: int
    answers: tuple[Answer, ...]  # the first is the one that was taken

    def __str__(self) -> str:
        taken, other = (answer.text for answer in self.answers[:2])
        return f"Check {taken}: that meld could also be {other}."


class Split(NamedTuple):
    rows: tuple[Row, ...]
    doubts: tuple[Doubt, ...]


def split(tiles: Row, wrap: bool, cuts: Collection[int] = (), joins: Collection[int] = ()) -> Split:
    """The likeliest rows. A row is known to end at each of `cuts`, and at none of `joins`.

    >>> from kibitz.rummikub.rules.reader import read_row
    >>> rows, [doubt] = split(read_row("k6-9 k2-5 r5 b5 o5", False), False)
    >>> [len(row) for row in rows], str(doubt)
    ([4, 3, 4], 'Check k2 k3 k4: that meld could also be k2 k3 k4 k5.')
    """
    # For each place, where a row from there can end, and the least that it and the rest then cost.
    # The cheapest is first; of equals the shortest, so that a tile in doubt starts the later meld.
    last = len(tiles)
    ways, open_end = {last: [(0, last)]}, None if last in cuts else last
    for start in reversed(range(last)):
        ways[start] = sorted(
            (ways[end][0][0] + _cost(tiles[start:end], wrap, end == open_end), end)
            for end in _ends(start, last, cuts, joins)
        )
    places = [0]
    while places[-1] < last:
        places.append(ways[places[-1]][0][1])
    rows = tuple(tiles[start:end] for start, end in pairwise(places))

    # Somebody who gives one run out of order may give any so, and then the order tells little.
    margin = DOUBTFUL + SHUFFLED * any(_disorder(row, wrap) == SHUFFLED for row in rows)
    doubts = []
    for index, start in enumerate(places[:-1]):
        near = [end for cost, end in ways[start] if cost <= ways[start][0][0] + margin]
        if len(near) > 1 and all(as_meld(tiles[start:end], wrap) for end in near):
            doubts.append(Doubt(index, tuple(_answer(tiles, start, end) for end in near)))
    return Split(rows, tuple(doubts))


def _ends(start: int, last: int, cuts: Collection[int], joins: Collection[int]) -> Iterator[int]:
    for end in range(start + 1, last + 1):
        if end == last or end in cuts or end not in joins:
            yield end
            if end in cuts or end - start >= RANKS:
                return


def _cost(row: Row, wrap: bool, open_ended: bool) -> int:
    if as_meld(row, wrap):
        return ROW + _disorder(row, wrap)
    may_grow = open_ended and (len(row) == 1 or as_meld((*row, UNNAMED), wrap))
    return ROW + len(row) * (UNFINISHED if may_grow else STRAY)


def _disorder(row: Row, wrap: bool) -> int:
    meld, given = as_meld(row, wrap), tuple(token.tile for token in row)
    if not meld or not meld.is_run or given == meld.tiles:
        return 0
    return DOWNWARDS if given == meld.tiles[::-1] else SHUFFLED


def _answer(tiles: Row, start: int, end: int) -> Answer:
    """The last row is left open, since more tiles may come."""
    cuts = frozenset({start, end} - {0, len(tiles)})
    return Answer(write_row(tiles[start:end]), cuts, frozenset(range(start + 1, end)))
