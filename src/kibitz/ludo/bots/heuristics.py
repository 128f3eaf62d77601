"""How the two rule-of-thumb bots rate a move, from the board that it leaves. Higher is better."""

from kibitz.core.native.bits import count
from kibitz.core.native.jit import portable
from kibitz.ludo.learned.shots import hit_chance, trail, within
from kibitz.ludo.rules.engine import (
    ABSENT,
    YARD,
    Board,
    Variant,
    are_opponents,
    is_capturable,
    on_track,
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
CAUTION = 0.7  # an opponent who can capture may have better things to do


@portable
def priority(variant: Variant, board: Board, mover: int, move: int, captured: int) -> float:
    """Most captures; then entering; then fewest figures in reach; then the leading figure."""
    lead = max(
        origin_of(move) * 64 + target_of(move),
        origin_of(rest_of(move)) * 64 + target_of(rest_of(move)),
    )
    rank = count(captured) * 2 + (origin_of(move) == YARD)
    return float((rank * 5 + 4 - _in_reach(variant, board, mover)) * 8192 + lead)


@portable
def _in_reach(variant: Variant, board: Board, player: int) -> int:
    """How many of a player's figures an opposing figure on the track could reach with one roll."""
    reached = 0
    for other in range(variant.players):
        held = on_track(variant, board[other])
        for figure in range(variant.figures):
            place = board[player][figure]
            if are_opponents(variant, player, other) and is_capturable(
                variant, board[player], place
            ):
                theirs = seen_by(variant, other, player, place)
                if theirs != ABSENT and within(trail(held, theirs), 6 * variant.dice):
                    reached |= 1 << figure
    return count(reached)


@portable
def balance(variant: Variant, board: Board, mover: int) -> float:
    """The progress of the mover's side less what it stands to lose, against the opponents'."""
    total, against = 0.0, -1.0 if variant.teams else -1.0 / (variant.players - 1)
    for player in range(variant.players):
        share = against if are_opponents(variant, mover, player) else 1.0
        for figure in range(variant.figures):
            place = board[player][figure]
            if place != YARD:
                kept = 1.0 - CAUTION * _risk(variant, board, player, place)
                total += share * kept * _worth(variant, place)
    return total


@portable
def _worth(variant: Variant, place: int) -> float:
    walked = min(place, variant.walk)
    inside = SHELTER + INNER_SQUARE * (place - variant.walk) if place >= variant.walk else 0.0
    return ENTRY + walked * (1.0 + LATE_SQUARES * walked / variant.walk) + inside


@portable
def _risk(variant: Variant, board: Board, player: int, place: int) -> float:
    spared = 1.0
    if is_capturable(variant, board[player], place):
        for other in range(variant.players):
            theirs = seen_by(variant, other, player, place)
            if are_opponents(variant, player, other) and theirs != ABSENT:
                spared *= 1.0 - hit_chance(
                    variant, board[other], on_track(variant, board[other]), theirs
                )
    return 1.0 - spared
