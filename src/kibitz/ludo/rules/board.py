"""The board as the engine holds it, and what it tells: who stands where, and who has won.

board    for each of SEATS players, a sorted row of ROW places, with ABSENT for what is not in play;
         and then, from the row RANKS on, each player's rank
place    a figure's progress from its own start square, or YARD
rank     1 for the player who finished first, 2 for the next; 0 for one who has not
slot     a figure's index in the board: ROW * player + its index in the row

A set of places or of slots is the bits of an integer. `place & 63` puts ABSENT and YARD past every
square.
"""

from typing import Any, TypeAlias

from kibitz.core.native.jit import portable
from kibitz.ludo.rules.variant import BY_FIGURES, BY_PLACES, Variant

Board: TypeAlias = Any  # a contiguous int8[BOARD] in a kernel, a list of lists in Python
Row: TypeAlias = Any

YARD = -1
ABSENT = 126  # past every goal, so it sorts last, counts as finished, and never moves
SEATS, ROW = 6, 4  # the most players, and the most figures of each
FRONT_SEATS = 4  # on the usual side of a board
RANKS = SEATS
BOARD = SEATS + 2, ROW
SLOTS = SEATS * ROW
WHOLE_ROW = (1 << ROW) - 1  # a player's slots, as bits
SAFE_SQUARES = sum(1 << start | 1 << start + 8 for start in range(0, 52, 13))


@portable
def seen_by(variant: Variant, other: int, player: int, place: int) -> int:
    """A player's place on the track as another player's place; ABSENT if they never walk it."""
    theirs = place + (player - other) * variant.spacing
    theirs += variant.track if theirs < 0 else 0
    theirs -= variant.track if theirs >= variant.track else 0
    return theirs if theirs < variant.walk else ABSENT


@portable
def all_seen_by(variant: Variant, other: int, player: int, places: int) -> int:
    """`seen_by`, for a set of places on the track."""
    shift = (player - other) * variant.spacing + variant.track * (player < other)
    wrapped = variant.track - shift
    return ((places & (1 << wrapped) - 1) << shift | places >> wrapped) & (1 << variant.walk) - 1


@portable
def seated_slots(variant: Variant) -> int:
    return (1 << ROW * variant.players) - 1


@portable
def are_opponents(variant: Variant, player: Any, other: int) -> Any:
    """Given lanes of players, it answers with flags."""
    return (player != other) & (player != other ^ 2 * variant.teams)


@portable
def exposed(variant: Variant) -> int:
    """The places on the track that are not safe squares."""
    return (1 << variant.walk) - 1 & ~(SAFE_SQUARES * variant.safe_squares)


@portable
def is_exposed(variant: Variant, place: int) -> bool:
    return bool(exposed(variant) >> (place & 63) & 1)


@portable
def places_of(row: Row) -> int:
    return int(1 << (row[0] & 63) | 1 << (row[1] & 63) | 1 << (row[2] & 63) | 1 << (row[3] & 63))


@portable
def on_track(variant: Variant, row: Row) -> int:
    """The places that a player holds on the track."""
    return places_of(row) & (1 << variant.walk) - 1


@portable
def blocks(variant: Variant, row: Row) -> int:
    """The places where a player has a block."""
    pairs = 0
    if variant.stacking and not variant.no_blocks:
        for figure in range(ROW - 1):
            pairs |= (row[figure] == row[figure + 1]) << (row[figure] & 63)
    return pairs & (1 << variant.walk) - 1


@portable
def protected(variant: Variant, row: Row) -> int:
    """The places of a player's on which no opponent may land."""
    return blocks(variant, row) | (places_of(row) & 1 if variant.safe_start else 0)


@portable
def capturable(variant: Variant, row: Row) -> int:
    """The places on which a figure of this row could be captured."""
    return exposed(variant) & ~protected(variant, row)


@portable
def is_capturable(variant: Variant, row: Row, place: int) -> bool:
    return bool(capturable(variant, row) >> (place & 63) & 1)


@portable
def has_finished(variant: Variant, row: Row) -> bool:
    return bool(row[0] >= variant.goal)


@portable
def in_goal(variant: Variant, row: Row) -> int:
    arrived = variant.figures
    for figure in range(ROW):
        arrived -= row[figure] < variant.goal
    return arrived


@portable
def rank_of(board: Board, player: int) -> int:
    return int(board[RANKS + player // ROW][player % ROW])


@portable
def count_finished(board: Board) -> int:
    finished = 0
    for player in range(SEATS):
        finished += rank_of(board, player) != 0
    return finished


@portable
def has_won(variant: Variant, board: Board, player: int) -> bool:
    """A win is a first place, or a pair who have both finished."""
    rank = rank_of(board, player)
    return rank * rank_of(board, player ^ 2) != 0 if variant.teams else rank == 1


@portable
def is_over(variant: Variant, board: Board) -> bool:
    if variant.teams:
        return has_won(variant, board, 0) or has_won(variant, board, 1)
    return count_finished(board) >= (variant.players - 1 if variant.scoring == BY_PLACES else 1)


@portable
def score(variant: Variant, board: Board, player: int) -> float:
    """A player's score, if the game ends here."""
    if variant.scoring == BY_FIGURES:
        return 1.0 * in_goal(variant, board[player])
    rank = rank_of(board, player)
    if variant.scoring == BY_PLACES and rank:
        return (variant.players - rank) / (variant.players - 1)
    return 1.0 * has_won(variant, board, player)
