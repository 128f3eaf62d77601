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
DOWNWARDS = 2
SHUFFLED = 8
UNFINISHED = 1_000  # for each tile of a last row that more tiles can make a meld
STRAY = 100_000  # for each tile of any other row that is no meld
DOUBTFUL = 3  # how much more than the cheapest a doubt may cost

Places = frozenset[int]  # place n lies before tile n


class Answer(NamedTuple):
    """One way to read the tiles in doubt, and the `cuts` and `joins` that make `split` take it."""

    text: str
    cuts: Places
    joins: Places


class Doubt(NamedTuple):
    row: int
    text: str  # the question
    answers: tuple[Answer, ...]  # the first is the way that was taken

    def __str__(self) -> str:
        taken, other = (answer.text for answer in self.answers[:2])
        return f"Check {taken}: that could also be {other}."


class Split(NamedTuple):
    rows: tuple[Row, ...]
    doubts: tuple[Doubt, ...]


class _Way(NamedTuple):
    """Of two that cost the same, the lesser gives a tile in doubt to the later meld."""

    cost: int
    places: tuple[int, ...]  # where its rows start and end


def split(tiles: Row, wrap: bool, cuts: Collection[int] = (), joins: Collection[int] = ()) -> Split:
    """The likeliest rows. A row is known to end at each of `cuts`, and at none of `joins`.

    >>> from kibitz.rummikub.rules.reader import read_row
    >>> rows, [doubt] = split(read_row("k6-9 k2-5 r5 b5 o5", False), False)
    >>> [answer.text for answer in doubt.answers]
    ['k2 k3 k4, k5 r5 b5 o5', 'k2 k3 k4 k5, r5 b5 o5']
    """
    best, *others = _ways(tiles, wrap, cuts, joins)
    rows = tuple(tiles[start:end] for start, end in pairwise(best.places))
    # Somebody who gives one run out of order may give any so, and then the order tells little.
    careless = any(_disorder(row, wrap) == SHUFFLED for row in rows)
    rivals: dict[int, list[Places]] = {}  # by row, the places where each differs from the best
    for way in others:
        if way.cost > best.cost + DOUBTFUL + careless * SHUFFLED:
            break
        differing = set(pairwise(way.places)) ^ set(pairwise(best.places))
        if all(as_meld(tiles[start:end], wrap) for start, end in differing):
            disputed = frozenset(way.places) ^ frozenset(best.places)
            row = sum(place <= min(disputed) for place in best.places) - 1
            rivals.setdefault(row, []).append(disputed)
    doubts = (_doubt(tiles, frozenset(best.places), *pair) for pair in sorted(rivals.items()))
    return Split(rows, tuple(doubts))


def _ways(tiles: Row, wrap: bool, cuts: Collection[int], joins: Collection[int]) -> list[_Way]:
    """For each stretch of the tiles, the cheapest way that has it as a row; the cheapest first."""
    stretches = list(_stretches(tiles, wrap, cuts, joins))
    up_to, onwards = {0: _Way(0, (0,))}, {len(tiles): _Way(0, (len(tiles),))}
    for start, end, cost in stretches:
        way = _Way(up_to[start].cost + cost, (*up_to[start].places, end))
        up_to[end] = min(way, up_to.get(end, way))
    for start, end, cost in reversed(stretches):
        way = _Way(cost + onwards[end].cost, (start, *onwards[end].places))
        onwards[start] = min(way, onwards.get(start, way))
    through = (
        _Way(
            up_to[start].cost + cost + onwards[end].cost, up_to[start].places + onwards[end].places
        )
        for start, end, cost in stretches
    )
    return sorted({onwards[0], *through})


def _stretches(
    tiles: Row, wrap: bool, cuts: Collection[int], joins: Collection[int]
) -> Iterator[tuple[int, int, int]]:
    """Where each possible row starts and ends, and its cost, in the order of their starts."""
    places = [0, *(n for n in range(1, len(tiles)) if n in cuts or n not in joins), len(tiles)]
    for index, start in enumerate(places if tiles else ()):
        for end in places[index + 1 :]:
            open_ended = end == len(tiles) and end not in cuts
            yield start, end, ROW + _cost(tiles[start:end], wrap, open_ended)
            if end in cuts or end - start >= RANKS:
                break


def _cost(row: Row, wrap: bool, open_ended: bool) -> int:
    if as_meld(row, wrap):
        return _disorder(row, wrap)
    may_grow = open_ended and (len(row) == 1 or as_meld((*row, UNNAMED), wrap))
    return len(row) * (UNFINISHED if may_grow else STRAY)


def _disorder(row: Row, wrap: bool) -> int:
    meld, given = as_meld(row, wrap), tuple(token.tile for token in row)
    if not meld or not meld.is_run or given == meld.tiles:
        return 0
    return DOWNWARDS if given == meld.tiles[::-1] else SHUFFLED


def _doubt(tiles: Row, best: Places, row: int, rivals: list[Places]) -> Doubt:
    disputed = frozenset().union(*rivals)
    first = max(place for place in best if place < min(disputed))
    last = min(place for place in best if place > max(disputed))

    def answer(places: Places, settled: Places) -> Answer:
        ends = sorted(place for place in places if first <= place <= last)
        text = ", ".join(write_row(tiles[start:end]) for start, end in pairwise(ends))
        return Answer(text, settled & places, settled - places)

    answers = answer(best, disputed), *(answer(best ^ rival, rival) for rival in rivals)
    return Doubt(row, f"Which melds are {write_row(tiles[first:last])}?", answers)
