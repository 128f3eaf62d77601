"""The rules of a move, written once. Kernels run them on arrays, and Python runs them on lists.

step     one figure's origin and target, packed in an integer
move     one step, two packed together, or PASS
streak   what a turn remembers: tries that failed, or sixes in a row

One roll is `legal_moves`, then `make_move`, then `next_roller`.
"""

from typing import Any, TypeAlias

from kibitz.core.native.bits import lowest
from kibitz.core.native.jit import portable
from kibitz.ludo.rules.board import (
    ABSENT,
    RANKS,
    ROW,
    WHOLE_ROW,
    YARD,
    Board,
    Row,
    all_seen_by,
    are_opponents,
    blocks,
    count_finished,
    has_finished,
    is_exposed,
    is_over,
    on_track,
    places_of,
    protected,
    seated_slots,
)
from kibitz.ludo.rules.variant import Variant
from kibitz.ludo.rules.vectors import relocate, slots_on, standing

Moves: TypeAlias = Any  # room for MOST_MOVES integers
Turn = tuple[int, int, int, int]  # the mover, their streak, and both dice

PASS = 0
OVER = -1  # the mover, once the game has ended
TURN_ENDS = -1  # the streak, when the mover does not roll again
MOST_MOVES = 20  # four sums, twelve splits and two single dice at most


@portable
def pack(origin: int, target: int) -> int:
    return origin + 1 + 64 * (target + 1)


@portable
def join(step: int, other: int) -> int:
    return step | other << 12


@portable
def origin_of(move: int) -> int:
    """Where a move's first step starts."""
    return (move & 63) - 1


@portable
def target_of(move: int) -> int:
    """Where a move's first step ends."""
    return (move >> 6 & 63) - 1


@portable
def rest_of(move: int) -> int:
    """A move without its first step."""
    return move >> 12


@portable
def obstacles(variant: Variant, board: Board, mover: int) -> tuple[int, int]:
    """The places where the mover cannot land, and those which they cannot even pass.

    This and `victims` are all that other players' figures do to a move.
    """
    closed, walls = 0 if variant.stacking else places_of(board[mover]), 0
    if variant.no_goal_jumping:
        walls = closed & -1 << variant.goal
    if variant.stacking | variant.safe_start | variant.teams:
        for other in range(variant.players):
            row = board[other]
            if are_opponents(variant, mover, other):
                places = protected(variant, row)
                if places:
                    closed |= all_seen_by(variant, mover, other, places)
                    if not variant.passable_blocks:
                        walls |= all_seen_by(variant, mover, other, blocks(variant, row))
            elif other != mover and not variant.stacking:
                closed |= all_seen_by(variant, mover, other, on_track(variant, row))
    return closed | -1 << variant.last + 1, walls


@portable
def free_origins(variant: Variant, closed: int, walls: int, pips: int) -> int:
    """The places from which a figure can go `pips` squares, given the `obstacles`."""
    stopped = closed >> pips
    while walls and pips:
        stopped |= walls >> pips
        pips -= 1
    if variant.bounce:
        stopped &= (1 << variant.walk) - 1 | -1 << variant.last
    return ~stopped


@portable
def landing(variant: Variant, origin: int, pips: int) -> int:
    """Where a figure ends that goes `pips` squares."""
    target = origin + pips
    return min(target, 2 * variant.last - target) if variant.bounce else target


@portable
def _landed_on(variant: Variant, board: Board, mover: int, place: int) -> int:
    """The slots of the opposing figures on one of the mover's places, unless it is safe."""
    start, partner = mover * variant.spacing, mover ^ 2 * variant.teams
    opposing = seated_slots(variant) & ~(WHOLE_ROW << ROW * mover | WHOLE_ROW << ROW * partner)
    if variant.safe_squares and not is_exposed(variant, place):
        return 0
    return opposing & slots_on(board, start, place, variant.spacing, variant.track, variant.walk)


@portable
def victims(variant: Variant, board: Board, mover: int, move: int) -> int:
    """The slots of the figures that a legal move captures, as bits."""
    slots = _landed_on(variant, board, mover, target_of(move))
    if variant.dice == 2 and rest_of(move):
        slots |= _landed_on(variant, board, mover, target_of(rest_of(move)))
    return slots


@portable
def _add_steps(variant: Variant, row: Row, free: int, pips: int, moves: Moves, count: int) -> int:
    """Add each way for one figure on a `free` place to go `pips` squares."""
    from_start = pack(0, pips)
    for figure in range(ROW):
        origin = row[figure]
        # Written first and kept after, so that there is no branch to guess.
        moves[count] = from_start + origin * (1 + 64)  # both ends of the step move up
        count += free >> (origin & 63) & 1
        if variant.stacking:  # figures on one place have one move between them
            free &= ~(1 << (origin & 63))
    return count


@portable
def _bounce(variant: Variant, pips: int, moves: Moves, count: int) -> None:
    """Turn back the steps that go past the end."""
    for index in range(count):
        origin = origin_of(moves[index])
        if origin != YARD:
            moves[index] = pack(origin, landing(variant, origin, pips))


@portable
def _add_splits(
    row: Row, takes_first: int, takes_second: int, first: int, second: int, moves: Moves, count: int
) -> int:
    """Add each way for two figures to take a die each, given the `free_origins` of each die.

    A figure that steps to where the other stood gives the same position as its jump by the sum,
    so both targets must be free beforehand, and the order of the steps never matters.
    """
    for one in range(ROW):
        if takes_first >> (row[one] & 63) & 1:
            target = row[one] + first
            for two in range(one + 1 if first == second else 0, ROW):
                origin = row[two]
                if takes_second >> (origin & 63) & 1 and two != one:
                    moves[count] = join(pack(row[one], target), pack(origin, origin + second))
                    count += origin + second != target
    return count


@portable
def _add_last_die(variant: Variant, row: Row, pips: int, moves: Moves, count: int) -> int:
    """Add the use of one die of two, if that brings the last figure to the goal."""
    target = row[0] + pips
    if variant.goal <= target <= variant.last and not standing(row, target):
        moves[count] = pack(row[0], target)
        return count + 1
    return count


@portable
def _keep_captures(variant: Variant, board: Board, mover: int, moves: Moves, count: int) -> int:
    """Keep only the captures, if there are any."""
    kept = 0
    for index in range(count):
        if victims(variant, board, mover, moves[index]):
            moves[kept] = moves[index]
            kept += 1
    return kept if kept else count


@portable
def is_entering_roll(variant: Variant, first: int, second: int) -> bool:
    return (first + second == 6 * variant.dice) | (first * variant.enter_on_one == 1)


@portable
def is_void(variant: Variant, streak: int, first: int) -> bool:
    return variant.three_sixes != 0 and streak == 2 and first == 6


@portable
def legal_moves(
    variant: Variant, board: Board, mover: int, streak: int, first: int, second: int, moves: Moves
) -> int:
    """Write one move for each distinct result of a roll, and return how many.

    If there are none, the first of the `moves` is PASS.
    """
    row = board[mover]
    if is_void(variant, streak, first):
        moves[0] = PASS
        return 0
    held, (closed, walls) = places_of(row), obstacles(variant, board, mover)
    enters = is_entering_roll(variant, first, second) & (row[0] == YARD) & ~closed & 1
    moves[0] = pack(YARD, 0)
    pips = first + second
    free = free_origins(variant, closed, walls, pips)
    count = _add_steps(variant, row, free, pips, moves, enters)
    if variant.bounce:
        _bounce(variant, pips, moves, count)
    if variant.dice == 2:
        takes_first = free_origins(variant, closed, walls, first)
        takes_second = free_origins(variant, closed, walls, second)
        count = _add_splits(row, takes_first, takes_second, first, second, moves, count)
        if row[1] >= variant.goal:
            count = _add_last_die(variant, row, first, moves, count)
            if second != first:
                count = _add_last_die(variant, row, second, moves, count)
    moves[count] = PASS
    # Moves are in order of origin, so if one of these two is compulsory it is the first.
    clears = (row[0] == YARD) & held & free
    count = 1 if enters & variant.must_enter | clears & variant.must_clear_start else count
    if variant.must_capture and count > 1:
        count = _keep_captures(variant, board, mover, moves, count)
    return count


@portable
def advance(row: Row, move: int) -> None:
    """What a move does to the mover's own row, which stays sorted."""
    relocate(row, origin_of(move), target_of(move))
    if rest_of(move):
        relocate(row, origin_of(rest_of(move)), target_of(rest_of(move)))


@portable
def make_move(variant: Variant, board: Board, mover: int, move: int) -> int:
    """Play a legal move in place. Returns its `victims`."""
    captured = waiting = victims(variant, board, mover, move)
    advance(board[mover], move)
    while waiting:
        row = board[lowest(waiting) // ROW]
        relocate(row, row[lowest(waiting) % ROW], YARD)
        waiting &= waiting - 1
    if has_finished(variant, board[mover]):
        board[RANKS + mover // ROW][mover % ROW] = count_finished(board) + 1
    return captured


@portable
def has_tries(variant: Variant, row: Row) -> bool:
    """Whether a player gets three rolls to enter a figure."""
    if not variant.three_tries:
        return bool(variant.yard_tries and row[variant.figures - 1] == YARD)
    stuck = True
    for figure in range(ROW):
        place, packed = row[figure], variant.last - (variant.figures - 1 - figure)
        stuck &= (place == YARD) | (place == packed) | (place == ABSENT)
    return stuck


@portable
def next_streak(
    variant: Variant, row: Row, streak: int, first: int, second: int, move: int, captured: int
) -> int:
    """The streak with which the mover rolls again, or TURN_ENDS. `row` is after the move."""
    if has_finished(variant, row) or is_void(variant, streak, first):
        return TURN_ENDS
    if has_tries(variant, row) and move == PASS and not is_entering_roll(variant, first, second):
        return streak + 1 if streak < 2 else TURN_ENDS
    again = first == (second if variant.dice == 2 else 6)
    streak = (streak + 1) * again * variant.three_sixes
    if variant.entering_ends_turn and move == pack(YARD, 0):
        again = False
    if variant.bonus_rolls and (captured or target_of(move) == variant.last):
        again = True
    return streak if again else TURN_ENDS


@portable
def next_player(variant: Variant, board: Board, mover: int) -> int:
    """Whose turn follows the mover's, or OVER. Those who have finished are skipped."""
    if has_finished(variant, board[mover]) and is_over(variant, board):
        return OVER
    while True:
        mover = mover + 1 if mover + 1 < variant.players else 0
        if not has_finished(variant, board[mover]):
            return mover


@portable
def next_roller(
    variant: Variant, board: Board, turn: Turn, move: int, captured: int
) -> tuple[int, int]:
    """Who rolls next (or OVER), and with what streak. `board` is after the move."""
    mover, streak, first, second = turn
    streak = next_streak(variant, board[mover], streak, first, second, move, captured)
    return (next_player(variant, board, mover), 0) if streak == TURN_ENDS else (mover, streak)
