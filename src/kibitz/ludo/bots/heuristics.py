"""How the two rule-of-thumb bots rate a move. Higher is better."""

import numpy as np

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel, portable
from kibitz.ludo.learned.lanes import PLAYERS, at_most, lanes_of, where
from kibitz.ludo.learned.layers import dot, floats_of
from kibitz.ludo.learned.shots import capturable_figures, from_start_of, hitting_ways, seen_from
from kibitz.ludo.rules.board import (
    ROW,
    YARD,
    Board,
    Row,
    all_seen_by,
    are_opponents,
    capturable,
    on_track,
)
from kibitz.ludo.rules.engine import (
    MOST_MOVES,
    Moves,
    advance,
    make_move,
    origin_of,
    rest_of,
    target_of,
    victims,
)
from kibitz.ludo.rules.variant import Variant
from kibitz.ludo.rules.vectors import copy

# What a figure is worth, in squares of progress from the start.
ENTRY = 40.0
LATE_SQUARES = 1.5  # the extra for a square at the end of the track, where more is at stake
SHELTER = 20.0  # for having left the track, and with it all danger
INNER_SQUARE = 0.3
CAUTION = 0.7  # an opponent who can capture may have better things to do


@portable
def in_reach(variant: Variant, board: Board, player: int) -> int:
    """A player's places that an opposing figure on the track could reach with one roll."""
    places = 0
    for seats in range(1, variant.players):
        other = player - seats + variant.players * (player < seats)
        held = on_track(variant, board[other])
        ahead = held << 1 | held << 2 | held << 3
        ahead = (ahead | ahead << 3) & (1 << variant.walk) - 1
        if variant.dice == 2:
            ahead = (ahead | ahead << 6) & (1 << variant.walk) - 1
        places |= all_seen_by(variant, player, other, ahead) * are_opponents(variant, player, other)
    return places


@portable
def priority(variant: Variant, row: Row, reached: int, move: int, captured: int) -> int:
    """Most captures; then entering; then fewest figures in reach; then the leading figure.

    `row` is the mover's after the move, and `reached` is what is then `in_reach`.
    """
    threatened, unharmed = reached & capturable(variant, row), ROW
    for figure in range(ROW):
        unharmed -= threatened >> (row[figure] & 63) & 1
    lead = origin_of(move) * 64 + target_of(move)
    if variant.dice == 2:
        lead = max(lead, origin_of(rest_of(move)) * 64 + target_of(rest_of(move)))
    rank = count(captured) * 2 + (origin_of(move) == YARD)
    return (rank * 8 + unharmed) * 8192 + lead + 64


@kernel(inline=True)
def best_by_priority(variant: Variant, board: Board, mover: int, moves: Moves, trial: Board) -> int:
    """The index of the first move with the highest `priority`."""
    reached, best, captures = in_reach(variant, board, mover), 0, 0
    for index in range(len(moves)):
        move = moves[index]
        captured = victims(variant, board, mover, move)
        copy(board, trial)
        advance(trial[mover], move)
        best = max(best, _ranked(priority(variant, trial[mover], reached, move, captured), index))
        captures += captured != 0
    # A victim reaches nothing any more. That can only decide between two captures, which is rare.
    for index in range(len(moves) if captures > 1 else 0):
        copy(board, trial)
        captured = make_move(variant, trial, mover, moves[index])
        rating = priority(
            variant, trial[mover], in_reach(variant, trial, mover), moves[index], captured
        )
        best = max(best, _ranked(rating, index))
    return MOST_MOVES - (best & 31)


@kernel(inline=True)
def _ranked(rating: int, index: int) -> int:
    """A rating with its move's index in the low bits: the first of equals is the highest."""
    return rating << 5 | MOST_MOVES - index


@portable
def balance(variant: Variant, board: Board, mover: int) -> float:
    """The progress of the mover's side less what it stands to lose, against the opponents'."""
    places, players = lanes_of(board), lanes_of(PLAYERS)
    capturable, spared = capturable_figures(variant, board, places), floats_of(places * 0 + 1)
    for attacker in range(variant.players):
        theirs = seen_from(variant, attacker, from_start_of(variant, attacker, places))
        ways = hitting_ways(variant, board[attacker], theirs)
        spared = spared * (-1 / 36) * floats_of(where(capturable, ways - 36, -36))

    walked = floats_of(at_most(places, variant.walk))
    worth = walked * walked * (LATE_SQUARES / variant.walk) + walked + ENTRY
    inside = floats_of(places - variant.walk) * INNER_SQUARE + SHELTER
    worth = worth + inside * floats_of(where(places < variant.walk, 0, 1))

    # The mover's side counts as much as all of the opponents together.
    sides = 1 if variant.teams else variant.players - 1
    is_out = (places != YARD) & (places <= variant.last) & (players < variant.players)
    shares = where(is_out, where(are_opponents(variant, players, mover), -1, sides), 0)
    return dot(worth * floats_of(shares), spared * CAUTION + (1 - CAUTION))


@kernel(inline=True)
def best_by_balance(variant: Variant, board: Board, mover: int, moves: Moves, trials: Board) -> int:
    """The index of the first move that leaves the highest `balance`."""
    # All the boards are made first: a processor is slow to read what it has just written in parts.
    for index in range(len(moves)):
        copy(board, trials[index])
        make_move(variant, trials[index], mover, moves[index])
    best, chosen = -np.inf, 0
    for index in range(len(moves)):
        rating = balance(variant, trials[index], mover)
        chosen, best = index if rating > best else chosen, max(rating, best)
    return chosen
