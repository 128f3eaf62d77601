"""Expectimax over the value function.

Every roll is tried, and each player answers it with the move that the value function likes best
for them. Only that move is searched further, so a roll deeper costs up to 6 or 21 times as much.

At the root, more work goes to the moves that are close to the best, as by the move filters of
backgammon programs; but not with two dice, where nearly every call is close. A close call is
searched one roll deeper, or else given a glance.

glance   what each later opponent's roll would change if it came at once. With three players or
         more, this sees more than a second roll of search does, at a third of the cost.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct
from kibitz.ludo.learned.layers import Floats
from kibitz.ludo.learned.network import MEMO_BITS, Network, evaluate
from kibitz.ludo.learned.values import SCORE, VALUES, blend
from kibitz.ludo.rules.board import BOARD, Board
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    OVER,
    PASS,
    Turn,
    legal_moves,
    make_move,
    next_player,
    next_roller,
    next_streak,
)
from kibitz.ludo.rules.variant import BY_FIGURES, Variant, distinct_rolls, nth_roll
from kibitz.ludo.rules.vectors import checksum, copy, same

Integers = NDArray[np.int64]

DEEPEST = 4  # rolls of look-ahead
MOST_ROLLS = 21
TRIAL, ROOT = DEEPEST + 1, DEEPEST + 2
# Margins in log-odds, each divided by a player's figures: with more of them, moves differ less.
CLOSE_CALL, WORTH_A_GLANCE = 0.024, 0.044
CONTENDER, CONTENDER_AMONG_BLOCKS = 0.088, 0.6  # the network alone overlooks more among blocks
GLANCE_WEIGHT = 0.6  # the rolls between may change what a glance finds


class Search(Struct):
    """Room for a search. One thread uses one."""

    moves: Annotated[Integers, np.int64, MOST_MOVES]
    values: Annotated[Floats, np.float32, MOST_MOVES, *VALUES]  # after each of the moves
    root_moves: Annotated[Integers, np.int64, MOST_MOVES]
    root_values: Annotated[Floats, np.float32, MOST_MOVES, *VALUES]
    # What a closer look adds to the values of each move, and room for one more set of values.
    corrections: Annotated[Floats, np.float32, MOST_MOVES, *VALUES]
    spare: Annotated[Floats, np.float32, *VALUES]
    # The line that the search is in, a board for each roll ahead; and then two to try moves on.
    boards: Annotated[NDArray[np.int8], np.int8, ROOT + 1, *BOARD]
    turns: Annotated[Integers, np.int64, DEEPEST, 4]  # mover, streak, next roll, ways to get here
    ways: Annotated[Integers, np.int64, DEEPEST, MOST_ROLLS]
    passes: Annotated[Integers, np.int64, 4]  # the first unplayable roll, by the streak it leaves


@kernel(inline=True)
def play_into(variant: Variant, board: Board, turn: Turn, move: int, to: Board) -> tuple[int, int]:
    """Write the board that a move leaves, and return who rolls next, with their streak."""
    copy(board, to)
    return next_roller(variant, to, turn, move, make_move(variant, to, turn[0], move))


@kernel
def _evaluate(
    variant: Variant, network: Network, board: Board, mover: int, streak: int, values: Floats
) -> None:
    """`evaluate`, from the memo if it can. That knows only of players who are all careful."""
    memo, turn, may_recall = network.memo, 1 + mover - OVER + 8 * streak, network.memo.is_on
    for player in range(variant.players):
        may_recall &= network.epsilons[player] == 0
    slot = (checksum(board) >> 16 - MEMO_BITS) ^ turn
    if may_recall and memo.turns[slot] == turn and same(memo.boards[slot], board):
        blend(values, 0.0, memo.values[slot], 1.0)
        return
    evaluate(variant, network, board, mover, streak, values)
    if may_recall:
        memo.turns[slot] = turn
        copy(board, memo.boards[slot])
        blend(memo.values[slot], 0.0, values, 1.0)


@kernel
def evaluate_moves(
    variant: Variant, network: Network, board: Board, turn: Turn, search: Search
) -> tuple[int, int]:
    """Write a roll's `moves`, or the pass, with their `values` by the network alone.

    Returns how many there are, and the index of the first that is best for the mover.
    """
    mover, streak, first, second = turn
    count = max(legal_moves(variant, board, mover, streak, first, second, search.moves), 1)
    scores, after, best = search.values[:, SCORE, mover], search.boards[TRIAL], 0
    for index in range(count):
        roller, then = play_into(variant, board, turn, search.moves[index], after)
        _evaluate(variant, network, after, roller, then, search.values[index])
        best = index if scores[index] > scores[best] else best
    return count, best


@kernel
def _count_ways(variant: Variant, search: Search, level: int) -> None:
    """Rolls that cannot be played, and that have the same sequel, count as the first of them."""
    board, mover, streak = search.boards[level], search.turns[level, 0], search.turns[level, 1]
    ways, passes = search.ways[level], search.passes
    passes[0] = passes[1] = passes[2] = passes[3] = MOST_ROLLS
    for roll in range(distinct_rolls(variant)):
        first, second, own_ways = nth_roll(variant, roll)
        ways[roll], counts_as = 0, roll
        if legal_moves(variant, board, mover, streak, first, second, search.moves) == 0:
            then = next_streak(variant, board[mover], streak, first, second, PASS, 0)
            counts_as = passes[then] = min(passes[then], roll)
        ways[counts_as] += own_ways


@kernel
def look_ahead(
    variant: Variant,
    network: Network,
    board: Board,
    mover: int,
    streak: int,
    depth: int,
    search: Search,
    values: Floats,
) -> None:
    """The values just before `mover` rolls, averaged over the next `depth` rolls."""
    if depth == 0 or mover == OVER:
        _evaluate(variant, network, board, mover, streak, values)
        return
    boards, turns, sides = search.boards, search.turns, 6 if variant.dice == 1 else 36
    copy(board, boards[0])
    turns[0, 0], turns[0, 1], turns[0, 2], turns[0, 3] = mover, streak, 0, 1
    blend(values, 0.0, values, 0.0)
    level = 0
    while level >= 0:  # a stack in `search`, in place of recursion
        mover, streak, roll = turns[level, 0], turns[level, 1], turns[level, 2]
        if roll == distinct_rolls(variant):
            level -= 1
            continue
        if roll == 0:
            _count_ways(variant, search, level)
        turns[level, 2] += 1
        ways = turns[level, 3] * search.ways[level, roll]
        if ways == 0:
            continue
        first, second, _ = nth_roll(variant, roll)
        turn, chance = (mover, streak, first, second), ways / sides ** (level + 1)
        count, best = evaluate_moves(variant, network, boards[level], turn, search)
        roller, then = OVER, 0
        if level + 1 < depth:
            move = search.moves[best]
            roller, then = play_into(variant, boards[level], turn, move, boards[level + 1])
        # What a move at random costs is judged here, however deep the search goes.
        at_random = chance * np.float64(network.epsilons[mover])
        for index in range(count if at_random else 0):
            blend(values, 1.0, search.values[index], at_random / count)
        stops = roller == OVER
        blend(values, 1.0, search.values[best], chance * stops - at_random)
        if not stops:
            level += 1
            turns[level, 0], turns[level, 1] = roller, then
            turns[level, 2], turns[level, 3] = 0, ways


@kernel(inline=True)
def _first_best(scores: Floats, moves: int) -> int:
    """`moves` is a set of indices, as bits."""
    best = lowest(moves)
    while moves:
        best = lowest(moves) if scores[lowest(moves)] > scores[best] else best
        moves &= moves - 1
    return best


@kernel(inline=True)
def _near_best(variant: Variant, scores: Floats, moves: int, margin: float) -> int:
    """The best of some moves, and those within a margin of it."""
    top, best = variant.figures if variant.scoring == BY_FIGURES else 1, _first_best(scores, moves)
    most, near = np.float64(scores[best]), 1 << best
    least = most * (1 - margin / variant.figures * (1 - most / top))
    while moves:
        near |= (1 if scores[lowest(moves)] > least else 0) << lowest(moves)
        moves &= moves - 1
    return near


@kernel
def _search_moves(
    variant: Variant,
    network: Network,
    board: Board,
    turn: Turn,
    moves: int,
    depth: int,
    search: Search,
) -> None:
    """Write the `root_values` of some moves."""
    after = search.boards[ROOT]
    while moves:
        index, moves = lowest(moves), moves & moves - 1
        roller, streak = play_into(variant, board, turn, search.root_moves[index], after)
        look_ahead(
            variant, network, after, roller, streak, depth, search, search.root_values[index]
        )


@kernel(inline=True)
def _glances(variant: Variant, depth: int) -> int:
    """At how many opponents a search glances."""
    return variant.players - 2 if variant.dice == 1 and depth == 1 else 0


@kernel(inline=True)
def _look_closer(
    variant: Variant,
    network: Network,
    board: Board,
    turn: Turn,
    index: int,
    depth: int,
    search: Search,
) -> bool:
    """Write one move's `corrections`. False if its values are exact, because it ends the game."""
    after, correction, found = search.boards[ROOT], search.corrections[index], search.spare
    roller, streak = play_into(variant, board, turn, search.root_moves[index], after)
    if roller == OVER:
        return False
    if not _glances(variant, depth):
        look_ahead(variant, network, after, roller, streak, depth + 1, search, correction)
        blend(correction, 1.0, search.root_values[index], -1.0)
        return True
    blend(correction, 0.0, correction, 0.0)
    for _ in range(_glances(variant, depth)):
        roller = next_player(variant, after, roller)
        for rolls in range(2):
            look_ahead(variant, network, after, roller, 0, rolls, search, found)
            blend(correction, 1.0, found, GLANCE_WEIGHT if rolls else -GLANCE_WEIGHT)
    return True


@kernel
def best_move(
    variant: Variant,
    network: Network,
    board: Board,
    turn: Turn,
    depth: int,
    each: bool,
    search: Search,
) -> int:
    """The index of the best move.

    With `each`, every move's `root_values` are written, or those of the pass. Without it, a search
    that glances passes over the moves that the network alone finds plainly worse.
    """
    mover, streak, first, second = turn
    count = legal_moves(variant, board, mover, streak, first, second, search.root_moves)
    values, scores = search.root_values, search.root_values[:, SCORE, mover]
    moves = (1 << max(count, 1)) - 1
    if _glances(variant, depth) and not each:
        _search_moves(variant, network, board, turn, moves, depth - 1, search)
        margin = CONTENDER_AMONG_BLOCKS if variant.stacking else CONTENDER
        moves = _near_best(variant, scores, moves, margin)
        if not moves & moves - 1:
            return lowest(moves)
    _search_moves(variant, network, board, turn, moves, depth, search)

    best = _first_best(scores, moves)
    margin = WORTH_A_GLANCE if _glances(variant, depth) else CLOSE_CALL
    rivals = _near_best(variant, scores, moves, margin) & ~(1 << best)
    if not rivals or variant.dice == 2 or not 0 < depth < DEEPEST:
        return best
    # Only the differences are taken from the closer look, so that all values stay on a par.
    if _look_closer(variant, network, board, turn, best, depth, search):
        while rivals:
            rival, rivals = lowest(rivals), rivals & rivals - 1
            if _look_closer(variant, network, board, turn, rival, depth, search):
                blend(search.corrections[rival], 1.0, search.corrections[best], -1.0)
                blend(values[rival], 1.0, search.corrections[rival], 1.0)
    return _first_best(scores, moves)
