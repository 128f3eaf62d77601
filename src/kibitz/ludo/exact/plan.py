"""The rules, tabulated for one player's figures at a time, so that a sweep needs no engine.

row      one player's figures, sorted. Both seats see the same board, so a position is two rows
stage    how many of a row's figures have left the track for good; it never falls
group    rows of one stage and equal progress; every move but a bounce leads to a later one
layer    whose roll it is: the row's owner's, with a streak of 0, 1 or 2, or the other's (the last)
slab     the entries of every row against one group of opponent's rows. Keeping those together,
         not whole lines of the square, saves a cache and a page miss at every move

The engine lists each row's moves on an empty board. The opponent can only take one away (the
engine's `obstacles`), insist on one (`must_capture`) or be captured, and masks of places say when.
A compulsory move is never taken away: it ends within six squares of the mover's own start.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, groupby
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.runtime import progress
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.engine import ABSENT, MOST_MOVES, PASS, TURN_ENDS, YARD, Variant
from kibitz.ludo.rules.position import new_board

Row = tuple[int, ...]

TURN = 36**3  # the weights of a row's rolls add up to this: three tries with two dice
WIDEST_READ = 32  # a sweep reads whole vectors, and so this far past a line's end


class Plan(NamedTuple):
    """What a sweep reads. `rolls` index the arrays from `weight` on; `moves`, from `successor`."""

    groups: NDArray[np.int64]  # each group's first row, and then the number of rows
    idles: NDArray[np.bool_]  # by group: whether some roll ends the turn unplayed
    origin: NDArray[np.int64]  # by opponent's row; the entry for a row is origin + row * stride
    stride: NDArray[np.int64]
    rolls: int  # to a row and streak
    weight: NDArray[np.float64]
    pass_layer: NDArray[np.int64]
    first_move: NDArray[np.int64]
    successor: NDArray[np.int64]
    layer: NDArray[np.int64]
    path: NDArray[np.int64]  # the places that a move passes or lands on
    landing: NDArray[np.int64]
    guarded: bool  # whether the next three hold anything
    closed: NDArray[np.int64]  # by opponent's row: the mover's places that cannot be landed on
    walls: NDArray[np.int64]  # and those that cannot be passed
    musts: NDArray[np.int64]  # by opponent's row: the places where it must be captured
    threats: NDArray[np.int64]  # by row: its places where it would capture, then -1
    first_hit: NDArray[np.int64]  # by place and group, into `hits`
    hits: NDArray[np.int64]  # an opponent's row with a figure on that place, and the row left
    capture_layer: int  # where a capture leads, if the roll itself would end the turn


class _Choice(NamedTuple):
    row: Row
    layer: int
    path: int
    landing: int


class _Roll(NamedTuple):
    weight: int
    pass_layer: int
    choices: list[_Choice]


def streaks(variant: Variant) -> int:
    """How many streaks need a layer. Tries need none: they are folded into the weights."""
    return 3 if variant.three_sixes else 1


def count_rows(variant: Variant) -> int:
    places = variant.last + 1
    if variant.stacking:
        return comb(places + variant.figures, variant.figures)
    return sum(comb(places, out) for out in range(variant.figures + 1))


def all_rows(variant: Variant) -> Iterator[Row]:
    choose = combinations_with_replacement if variant.stacking else combinations
    for out in range(variant.figures + 1):
        for places in choose(range(variant.last + 1), out):
            yield (YARD,) * (variant.figures - out) + places


def stage_of(variant: Variant, row: Row) -> int:
    """Finished rows come last, in a stage of their own."""
    if engine.has_finished(variant, row):
        return variant.figures + 1
    return sum(place >= variant.walk for place in row)


def count_positions(variant: Variant, rows: list[Row]) -> int:
    """How many pairs of rows are a game in progress, with no square held by both."""
    playing = [row for row in rows if not engine.has_finished(variant, row)]
    theirs = np.array([_mask(_targets(variant, row)) for row in playing])
    return sum(
        int(np.count_nonzero(theirs & _mask(_threats(variant, row)) == 0)) for row in playing
    )


def make_plan(variant: Variant) -> tuple[list[Row], Plan]:
    """Every row, in the order of the table, and the plan over them."""
    rolls_of = {}
    with progress.task("Listing moves", count_rows(variant)) as advance:
        for row in all_rows(variant):
            rolls_of[row] = [
                r for streak in range(streaks(variant)) for r in _rolls(variant, row, streak)
            ]
            advance(1)

    def group_of(row: Row) -> tuple[int, int, bool]:
        opening = rolls_of[row][: engine.distinct_rolls(variant)]
        idles = any(not roll.choices and roll.pass_layer == streaks(variant) for roll in opening)
        return stage_of(variant, row), sum(row), idles

    rows = sorted(rolls_of, key=lambda row: (group_of(row), row))
    index = {row: number for number, row in enumerate(rows)}
    groups = [(key, len(list(members))) for key, members in groupby(rows, group_of)]
    bounds = _offsets([size for _, size in groups])
    rolls = [roll for row in rows for roll in rolls_of[row]]
    choices = [choice for roll in rolls for choice in roll.choices]
    closed, walls = map(list, zip(*(_obstacles(variant, row) for row in rows), strict=True))
    musts = [_mask(_targets(variant, row)) * variant.must_capture for row in rows]
    hits = sorted(
        (place, index[row], index[_captured(variant, row, place)])
        for row in rows
        for place in _targets(variant, row)
    )
    stride = np.repeat(np.diff(bounds), np.diff(bounds))
    origin = np.repeat(bounds[:-1], np.diff(bounds)) * (len(rows) - 1) + np.arange(len(rows))
    wanted = np.arange(variant.walk)[:, None] * len(rows) + bounds
    return rows, Plan(
        groups=bounds,
        idles=np.array([idles for (_, _, idles), _ in groups]),
        origin=origin,
        stride=stride,
        rolls=engine.distinct_rolls(variant),
        weight=np.array([roll.weight for roll in rolls], np.float64),
        pass_layer=_integers([roll.pass_layer for roll in rolls]),
        first_move=_offsets([len(roll.choices) for roll in rolls]),
        successor=_integers([index[choice.row] for choice in choices]),
        layer=_integers([choice.layer for choice in choices]),
        path=_integers([choice.path for choice in choices]),
        landing=_integers([choice.landing for choice in choices]),
        guarded=any(closed) or any(musts),
        closed=_integers(closed + [0] * WIDEST_READ),
        walls=_integers(walls + [0] * WIDEST_READ),
        musts=_integers(musts + [0] * WIDEST_READ),
        threats=_integers([[*_threats(variant, row), -1, -1, -1, -1][:4] for row in rows]),
        first_hit=np.searchsorted([place * len(rows) + row for place, row, _ in hits], wanted),
        hits=_integers([hit[1:] for hit in hits]),
        capture_layer=0 if variant.bonus_rolls else streaks(variant),
    )


def _rolls(variant: Variant, row: Row, streak: int) -> list[_Roll]:
    board, moves = new_board([row]), [PASS] * MOST_MOVES
    tries = engine.has_tries(variant, board[0])
    if tries:
        streak = 2  # the last try; the two before it only change the weights

    def choice(first: int, second: int, move: int) -> _Choice:
        after = new_board([row])[0]
        engine.advance(after, move)
        then = engine.next_streak(variant, after, streak, first, second, move, 0)
        path = landing = 0
        while move:
            origin, target = engine.origin_of(move), engine.target_of(move)
            path |= max((2 << target) - (1 << origin + 1), 0)
            landing |= 1 << target
            move = engine.rest_of(move)
        layer = streaks(variant) if then == TURN_ENDS else then
        return _Choice(tuple(after[: variant.figures]), layer, path, landing)

    rolls = []
    for number in range(engine.distinct_rolls(variant)):
        first, second, ways = engine.nth_roll(variant, number)
        count = engine.legal_moves(variant, board, 0, streak, first, second, moves)
        choices = [choice(first, second, move) for move in moves[:count]]
        rolls.append(
            _Roll(ways * 36 // 6**variant.dice, choice(first, second, PASS).layer, choices)
        )
    # Out of 36, `misses` lead to another try.
    misses = sum(roll.weight for roll in rolls if not roll.choices)
    played, unplayed = (36**2 + 36 * misses + misses**2, misses**2) if tries else (36**2, 36**2)
    return [r._replace(weight=r.weight * (played if r.choices else unplayed)) for r in rolls]


def _threats(variant: Variant, row: Row) -> set[int]:
    return {place for place in row if engine.is_exposed(variant, place)}


def _targets(variant: Variant, row: Row) -> set[int]:
    """The mover's places where an opponent with this row would be captured."""
    return {engine.seen_by(variant, 0, 1, place) for place in _threats(variant, row)} - {ABSENT}


def _captured(variant: Variant, row: Row, place: int) -> Row:
    """An opponent's row after the mover has landed on a place."""
    board = new_board([(YARD,), row])
    engine.make_move(variant, board, 0, engine.pack(YARD, place))
    return tuple(board[1][: variant.figures])


def _obstacles(variant: Variant, row: Row) -> tuple[int, int]:
    """What an opponent with this row puts in the mover's way."""
    closed, walls = engine.obstacles(variant, new_board([(), row]), 0)
    track = (1 << variant.walk) - 1
    return closed & track, walls & track


def _mask(places: set[int]) -> int:
    return sum(1 << place for place in places)


def _integers(items: list[Any]) -> NDArray[np.int64]:
    return np.array(items, np.int64)


def _offsets(sizes: list[int]) -> NDArray[np.int64]:
    return np.cumsum([0, *sizes], dtype=np.int64)
