"""How the two rule-of-thumb bots rate a move, from the board that it leaves. Higher is better."""

from kibitz.core.native.bits import count
from kibitz.core.native.jit import portable
from kibitz.ludo.exact.attacks import held_by, is_capturable, threat, trail, within
from kibitz.ludo.rules.engine import (
    ABSENT,
    YARD,
    Board,
    Law,
    origin_of,
    rest_of,
    seen_by,
    target_of,
)

# What a figure is worth, in squares of progress from the start.
ENTRY = 40.0
LATE_SQUARES = 1.5  # the extra for a square at the end of the track, where more is at stake
SHELTER = 20.0  # for having left the track, and with it all danger
INNER_SQUARE = 0.3
FEAR = 0.7  # an opponent who can capture may have better things to do


@portable
def priority(law: Law, board: Board, mover: int, move: int, captured: int) -> float:
    """Most captures; then entering; then fewest figures in reach; then the leading figure."""
    lead = max(
        origin_of(move) * 64 + target_of(move),
        origin_of(rest_of(move)) * 64 + target_of(rest_of(move)),
    )
    rank = count(captured) * 2 + (origin_of(move) == YARD)
    return float((rank * 5 + 4 - _in_reach(law, board, mover)) * 8192 + lead)


@portable
def _in_reach(law: Law, board: Board, player: int) -> int:
    """How many of a player's figures an opposing figure on the track could reach with one roll."""
    reached = 0
    for other in range(law.players):
        held = held_by(law, board[other])
        for figure in range(law.figures):
            place = board[player][figure]
            if other != player and is_capturable(law, board[player], place):
                theirs = seen_by(law, other, player, place)
                if theirs != ABSENT and within(trail(held, theirs), 6 * law.dice):
                    reached |= 1 << figure
    return count(reached)


@portable
def balance(law: Law, board: Board, mover: int) -> float:
    """The mover's progress less what they stand to lose, against the opponents' average."""
    total = 0.0
    for player in range(law.players):
        share = 1.0 if player == mover else -1.0 / (law.players - 1)
        for figure in range(law.figures):
            place = board[player][figure]
            if place != YARD:
                kept = 1.0 - FEAR * _danger(law, board, player, place)
                total += share * kept * _worth(law, place)
    return total


@portable
def _worth(law: Law, place: int) -> float:
    walked = min(place, law.walk)
    inside = SHELTER + INNER_SQUARE * (place - law.walk) if place >= law.walk else 0.0
    return ENTRY + walked * (1.0 + LATE_SQUARES * walked / law.walk) + inside


@portable
def _danger(law: Law, board: Board, player: int, place: int) -> float:
    spared = 1.0
    if is_capturable(law, board[player], place):
        for other in range(law.players):
            theirs = seen_by(law, other, player, place)
            if other != player and theirs != ABSENT:
                spared *= 1.0 - threat(law, board[other], held_by(law, board[other]), theirs)
    return 1.0 - spared
