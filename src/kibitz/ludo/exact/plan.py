"""The rules, tabulated for one player's figures at a time, so that a sweep needs no engine.

group    rows of one stage and equal progress. Rows are numbered by stage, and then from the most
         advanced group to the least, so every move but a bounce leads to a row met before
layer    whose roll it is: first the row's owner's, for each streak, and then the opponent's
line     the chances of one row and layer against a run of the opponent's rows. Its number is
         `layers * row + layer`, and the row after the last stands for having won

The engine lists each row's moves on an empty board. The opponent can only take one away (the
engine's `obstacles`), insist on one (`must_capture`) or be captured, and masks of places say when.
A compulsory move is never taken away: it ends within six squares of the mover's own start.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel, small_work
from kibitz.ludo.exact.lanes import LANES
from kibitz.ludo.exact.rows import (
    Integers,
    Numbering,
    Rows,
    all_rows,
    can_loop,
    code_of,
    stages_of,
    streaks,
)
from kibitz.ludo.rules.board import ABSENT, ROW, YARD, Board, is_exposed, seen_by
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    PASS,
    TURN_ENDS,
    Moves,
    advance,
    has_tries,
    legal_moves,
    next_streak,
    obstacles,
    origin_of,
    rest_of,
    target_of,
)
from kibitz.ludo.rules.position import new_board
from kibitz.ludo.rules.variant import Variant, distinct_rolls, nth_roll

Indices = NDArray[np.uint32]  # unsigned, so that kernels do not test them for counting from the end
# The rolls by row and streak, all their moves, and what each row puts in the other's way.
Listing = tuple[Integers, Integers, Integers]

WAYS, PASS_STREAK, CHOICES = range(3)  # the columns of a listed roll
CODE, STREAK, PATH, LANDING = range(4)  # and of a listed move
SECONDS_A_ROLL = 1e-4  # interpreted


class Rolls(NamedTuple):
    """Each row's rolls and their moves. A roll that has none lists the pass as its move."""

    first_roll: Indices  # by row and streak
    total: Indices  # the sum of those rolls' weights
    weight: Indices  # by roll
    passes_to: Indices  # a line
    first_move: Indices
    leads_to: Indices  # by move: a line
    guarded: bool  # whether the opponent can take a move away or insist on it, as the rest tell
    path: Integers  # by move: the places that it passes or lands on
    landing: Integers
    closed: Integers  # by opponent's row: the mover's places that cannot be landed on
    walls: Integers  # those that cannot be passed
    musts: Integers  # and those where it must be captured


class Captures(NamedTuple):
    """Two rows with figures on one square are no position, but a **clash**."""

    places: Integers  # by row and figure: its place, if it can capture or be captured there, or -1
    left: Integers  # for each of those: the row that a capture there leaves
    holds: Integers  # by row: those places as bits
    targets: Integers  # the same, as the opponent sees them
    first_hit: Indices  # by the capturer's place and the victim's group, into the next two
    hit: Indices  # a row with a figure on that place, counted from its stage's first
    hit_leaves: Indices
    layer: int  # where a capture leads, if the roll itself would end the turn


class Plan(NamedTuple):
    streaks: int
    groups: Integers  # each group's first row, and then the number of rows
    stages: Integers  # each stage's first group, and then the number of groups
    idles: NDArray[np.bool_]  # by group: whether some roll ends the turn unplayed
    bounces: bool
    loops: bool  # as `can_loop` says
    carries: NDArray[np.bool_]  # by row: whether play can go back to it, or stay there
    rolls: Rolls
    captures: Captures


def make_plan(variant: Variant) -> tuple[Rows, Plan]:
    """Every row, in the order of the table, and the plan over them."""
    rows = all_rows(variant)
    rolls, moves, in_the_way = _listed(variant, rows)
    opening = rolls[:, 0]
    idles = ((opening[..., CHOICES] == 0) & (opening[..., PASS_STREAK] == TURN_ENDS)).any(axis=1)
    keys = np.stack([stages_of(variant, rows), -rows.sum(axis=1, dtype=np.int64), idles])
    # Within a group, neighbours share many successors. Of the orders tried, this one, which goes by
    # the front figure first, needs the smallest window.
    order = np.lexsort([*-rows[:, :-1].T[::-1], rows[:, -1], *keys[::-1]])
    rows, keys, number = rows[order], keys[:, order], Numbering(rows[order])
    owners = np.repeat(np.argsort(order), np.maximum(rolls[..., CHOICES], 1).sum(axis=(1, 2)))
    listing = rolls[order], moves[np.argsort(owners, kind="stable")], in_the_way[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
    groups = np.append(starts, len(rows))
    captures = _captures(variant, rows, number, groups)
    return rows, Plan(
        streaks=streaks(variant),
        groups=groups,
        stages=np.searchsorted(keys[0, starts], np.arange(keys[0, -1] + 2)),
        idles=keys[2, starts] == 1,
        bounces=bool(variant.bounce),
        loops=can_loop(variant),
        carries=(rows[:, 0] == YARD) | idles[order] | can_loop(variant),
        rolls=_rolls(variant, listing, number, captures.targets),
        captures=captures,
    )


def _rolls(variant: Variant, listing: Listing, number: Numbering, targets: Integers) -> Rolls:
    rolls, moves, in_the_way = listing
    count = streaks(variant)

    def lines(row: Any, streak: Any) -> Any:
        return 2 * count * row + np.where(streak == TURN_ENDS, count, streak)

    row, streak, _ = np.indices(rolls.shape[:3])
    passes_to, listed = lines(row, rolls[..., PASS_STREAK]), np.maximum(rolls[..., CHOICES], 1)
    # An unplayed roll that is simply rolled again might as well not have fallen.
    counts = (rolls[..., CHOICES] > 0) | (passes_to != lines(row, streak))
    moves = moves[np.repeat(counts, listed.ravel())]
    closed, walls, musts = (
        np.pad(masks, (0, LANES)) for masks in (*in_the_way.T, targets * variant.must_capture)
    )
    guarded = bool(closed.any() or musts.any())
    return Rolls(
        first_roll=_offsets(counts.sum(axis=2).ravel()),
        total=(rolls[..., WAYS] * counts).sum(axis=2).ravel().astype(np.uint32),
        weight=rolls[counts, WAYS].astype(np.uint32),
        passes_to=passes_to[counts].astype(np.uint32),
        first_move=_offsets(listed[counts]),
        leads_to=lines(number(moves[:, CODE]), moves[:, STREAK]).astype(np.uint32),
        guarded=guarded,
        path=moves[: len(moves) * guarded, PATH].copy(),
        landing=moves[: len(moves) * guarded, LANDING].copy(),
        closed=closed,
        walls=walls,
        musts=musts,
    )


def _listed(variant: Variant, rows: Rows) -> Listing:
    rolls = np.empty((len(rows), streaks(variant), distinct_rolls(variant), 3), np.int64)
    moves = np.empty((rolls[..., 0].size * MOST_MOVES, 4), np.int64)
    in_the_way = np.empty((len(rows), 2), np.int64)
    boards = np.array([new_board([])] * 3, np.int8)
    with small_work(rolls[..., 0].size * SECONDS_A_ROLL):
        count = _list(
            variant, rows, boards, np.zeros(MOST_MOVES, np.int64), rolls, moves, in_the_way
        )
    return rolls, moves[:count], in_the_way


@kernel
def _list(
    variant: Variant,
    rows: Rows,
    boards: Board,
    legal: Moves,
    rolls: Integers,
    moves: Integers,
    in_the_way: Integers,
) -> int:
    alone, opposed, after, count = boards[0], boards[1], boards[2, 0], 0
    track = (1 << variant.walk) - 1
    for row in range(len(rows)):
        for figure in range(variant.figures):
            alone[0, figure] = opposed[1, figure] = rows[row, figure]
        closed, walls = obstacles(variant, opposed, 0)
        in_the_way[row, 0], in_the_way[row, 1] = closed & track, walls & track
        tries = has_tries(variant, alone[0])
        for layer in range(rolls.shape[1]):
            # Of three tries only the last is listed. The two before it just change the weights.
            streak, listed, misses = 2 if tries else layer, rolls[row, layer], 0
            for roll in range(len(listed)):
                first, second, ways = nth_roll(variant, roll)
                choices = legal_moves(variant, alone, 0, streak, first, second, legal)
                listed[roll, WAYS], listed[roll, CHOICES] = ways * 36 // 6**variant.dice, choices
                misses += 0 if choices else listed[roll, WAYS]
                for choice in range(-1, max(choices, 1)):
                    move = legal[choice] if 0 <= choice < choices else PASS
                    for figure in range(ROW):
                        after[figure] = alone[0, figure]
                    advance(after, move)
                    then = next_streak(variant, after, streak, first, second, move, 0)
                    if choice < 0:
                        listed[roll, PASS_STREAK] = then
                    else:
                        _describe(moves[count], code_of(variant.figures, after), then, move)
                        count += 1
            for roll in range(len(listed) if tries else 0):
                reached = 36**2 + 36 * misses if listed[roll, CHOICES] else 0
                listed[roll, WAYS] *= reached + misses**2
    return count


@kernel(inline=True)
def _describe(listed: Integers, code: int, streak: int, move: int) -> None:
    listed[CODE], listed[STREAK], listed[PATH], listed[LANDING] = code, streak, 0, 0
    while move:
        listed[PATH] |= max((2 << target_of(move)) - (1 << origin_of(move) + 1), 0)
        listed[LANDING] |= 1 << target_of(move)
        move = rest_of(move)


def _captures(variant: Variant, rows: Rows, number: Numbering, groups: Integers) -> Captures:
    # How the opponent sees each place on which the two can meet; the yard's entry is the last.
    seen = np.full(variant.last + 2, ABSENT)
    for place in range(variant.walk):
        if is_exposed(variant, place):
            seen[place] = seen_by(variant, 0, 1, place)
    meets = (seen[rows] != ABSENT) & (np.diff(rows, prepend=YARD) != 0)
    left = np.stack([np.where(rows == places[:, None], YARD, rows) for places in rows.T], axis=1)
    left = number(code_of(variant.figures, np.sort(left).T.astype(np.int64)).T)
    hit, figure = np.nonzero(meets)
    keys = seen[rows[hit, figure]] * len(rows) + hit
    order, wanted = np.argsort(keys), np.arange(variant.walk)[:, None] * len(rows) + groups
    stages = stages_of(variant, rows)
    base = np.searchsorted(stages, stages[hit])
    return Captures(
        places=np.where(meets, rows, -1).astype(np.int64),
        left=np.ascontiguousarray(left),
        holds=np.sum(1 << rows.astype(np.int64), axis=1, where=meets),
        targets=np.sum(1 << seen[rows], axis=1, where=meets),
        first_hit=np.searchsorted(keys[order], wanted).astype(np.uint32),
        hit=(hit - base)[order].astype(np.uint32),
        hit_leaves=(left[hit, figure] - base)[order].astype(np.uint32),
        layer=0 if variant.bonus_rolls else streaks(variant),
    )


def _offsets(sizes: Integers) -> Indices:
    return np.append(0, np.cumsum(sizes)).astype(np.uint32)
